// Package inres is the initiator of a small protocol, tested against inres.yaml.
package inres

import "errors"

//go:generate go run ../../../cmd/metamorph efsm generate --write . inres.yaml

// ErrPhase is returned for an event that the present phase does not expect.
var ErrPhase = errors.New("unexpected in this phase")

// A Message goes to the peer or to the user. Only DT has a number and data.
type Message struct {
	Kind         string
	Number, Data int
}

type phase int

const (
	disconnected phase = iota
	waiting
	connected
	sending
)

// An Initiator starts disconnected.
type Initiator struct {
	phase          phase
	pending        Message // awaits its answer
	repeats, ticks int     // that are left
	number         int
}

func (p *Initiator) transmit(m Message, next phase) Message {
	p.phase, p.pending, p.repeats, p.ticks = next, m, 3, 5
	return m
}

func (p *Initiator) repeat() Message {
	if p.repeats == 0 {
		return p.Disconnect()
	}
	p.repeats--
	p.ticks = 5
	return p.pending
}

// Connect asks the peer for a connection.
func (p *Initiator) Connect() (Message, error) {
	if p.phase != disconnected {
		return Message{}, ErrPhase
	}
	return p.transmit(Message{Kind: "CR"}, waiting), nil
}

// Confirm takes the peer's consent.
func (p *Initiator) Confirm() (Message, error) {
	if p.phase != waiting {
		return Message{}, ErrPhase
	}
	p.phase, p.number = connected, 1
	return Message{Kind: "ICONconf"}, nil
}

// Disconnect takes the peer's refusal or farewell.
func (p *Initiator) Disconnect() Message {
	p.phase = disconnected
	return Message{Kind: "IDISind"}
}

// Send transmits data.
func (p *Initiator) Send(sdu int) (Message, error) {
	if p.phase != connected {
		return Message{}, ErrPhase
	}
	return p.transmit(Message{"DT", p.number, sdu}, sending), nil
}

// Ack takes an acknowledgement.
func (p *Initiator) Ack(n int) (Message, error) {
	if p.phase != sending {
		return Message{}, ErrPhase
	}
	if n != p.number {
		return p.repeat(), nil
	}
	p.phase = connected
	p.number ^= 1
	return Message{Kind: "none"}, nil
}

// Tick lets time pass while an answer is awaited.
func (p *Initiator) Tick() (Message, error) {
	if p.phase != waiting && p.phase != sending {
		return Message{}, ErrPhase
	}
	p.ticks--
	if p.ticks > 0 {
		return Message{Kind: "none"}, nil
	}
	return p.repeat(), nil
}
