// Package transport is one end of a connection with flow control, tested against transport.yaml.
package transport

import "errors"

//go:generate go run ../../../cmd/metamorph efsm generate --write . transport.yaml

// ErrRefused is returned for a request that cannot be met now.
var ErrRefused = errors.New("refused")

const modulus = 128

type phase int

const (
	idle phase = iota
	calling
	ringing
	open
	closing
)

// A Conn starts idle.
type Conn struct {
	phase        phase
	size, credit int
	// These count segments from the opening, and never wrap.
	sent, acked, received, allowed int
}

// Connect proposes a segment size to the peer.
func (c *Conn) Connect(proposed int) (int, error) {
	if c.phase != idle {
		return 0, ErrRefused
	}
	*c = Conn{phase: calling, size: proposed}
	return c.size, nil
}

// Incoming takes the peer's proposal.
func (c *Conn) Incoming(proposed, granted int) (int, error) {
	if c.phase != idle {
		return 0, ErrRefused
	}
	*c = Conn{phase: ringing, size: proposed, credit: granted}
	return c.size, nil
}

// sound closes the connection unless the peer keeps to the protocol.
func (c *Conn) sound(ok bool) bool {
	if !ok {
		c.phase = closing
	}
	return ok
}

func (c *Conn) open(size int) { c.phase, c.size, c.allowed = open, size, 4 }

// Confirm takes the peer's answer, and reports whether it is sound.
func (c *Conn) Confirm(agreed, granted int) (bool, error) {
	if c.phase != calling {
		return false, ErrRefused
	}
	fits := agreed <= c.size
	c.open(agreed)
	c.credit = granted
	return c.sound(fits), nil
}

// Accept answers the peer's proposal.
func (c *Conn) Accept(agreed int) error {
	if c.phase != ringing || agreed > c.size {
		return ErrRefused
	}
	c.open(agreed)
	return nil
}

// Send transmits a segment, and returns its number.
func (c *Conn) Send(length int) (int, error) {
	if c.phase != open || length > c.size || c.sent >= c.acked+c.credit {
		return 0, ErrRefused
	}
	number := c.sent % modulus
	c.sent++
	return number, nil
}

// Ack takes the number that the peer expects next and its new credit, and reports whether they are sound.
func (c *Conn) Ack(next, granted int) (bool, error) {
	if c.phase != open {
		return false, ErrRefused
	}
	c.acked += (next - c.acked) & (modulus - 1)
	c.credit = granted
	return c.sound(c.acked <= c.sent), nil
}

// Receive takes a segment, and reports whether it is the next and was allowed.
func (c *Conn) Receive(number int) (bool, error) {
	if c.phase != open {
		return false, ErrRefused
	}
	inOrder := number == c.received%modulus
	c.received++
	return c.sound(inOrder && c.received <= c.allowed), nil
}

// Grant allows the peer more segments, and returns the acknowledgement to send it.
func (c *Conn) Grant(more int) (next, window int, err error) {
	window = c.allowed + more - c.received
	if c.phase != open || window > 15 {
		return 0, 0, ErrRefused
	}
	c.allowed += more
	return c.received % modulus, window, nil
}

// Close declines a call, or ends a connection whose segments have all been acknowledged.
func (c *Conn) Close() error {
	if c.phase != ringing && (c.phase != open || c.acked != c.sent) {
		return ErrRefused
	}
	c.phase = closing
	return nil
}

// PeerClose takes the peer's farewell.
func (c *Conn) PeerClose() error {
	if c.phase == idle || c.phase == ringing {
		return ErrRefused
	}
	c.phase = idle
	return nil
}
