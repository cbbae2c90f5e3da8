package transport

import (
	"testing"
)

// transportAdapter connects the state machine "transport" to the implementation.
// This file is yours to edit: metamorph wrote it once, and will leave it alone.
//
// Each input has a method, which returns the outputs. If its last result is an
// error, that must be set just when the model refuses the call. A method such as
// "InClosing() error" is called on each arrival in that state, if you add it.
type transportAdapter struct {
	impl *Conn
}

// newTransportAdapter is called afresh for each sequence.
func newTransportAdapter(*testing.T) *transportAdapter {
	return &transportAdapter{new(Conn)}
}

func (a *transportAdapter) Connect(proposed int) (int, error) { return a.impl.Connect(proposed) }

func (a *transportAdapter) Incoming(proposed int, granted int) (int, error) {
	return a.impl.Incoming(proposed, granted)
}

func (a *transportAdapter) Confirm(agreed int, granted int) (bool, error) {
	return a.impl.Confirm(agreed, granted)
}

func (a *transportAdapter) PeerClose() error { return a.impl.PeerClose() }

func (a *transportAdapter) Accept(agreed int) error { return a.impl.Accept(agreed) }

func (a *transportAdapter) Close() error { return a.impl.Close() }

func (a *transportAdapter) Send(length int) (int, error) { return a.impl.Send(length) }

func (a *transportAdapter) Ack(next int, granted int) (bool, error) { return a.impl.Ack(next, granted) }

func (a *transportAdapter) Receive(number int) (bool, error) { return a.impl.Receive(number) }

func (a *transportAdapter) Grant(more int) (int, int, error) { return a.impl.Grant(more) }
