package inres

import (
	"testing"
)

// inresAdapter connects the state machine "inres" to the implementation.
// This file is yours to edit: metamorph wrote it once, and will leave it alone.
//
// Each input has a method, which returns the outputs. If its last result is an
// error, that must be set just when the model refuses the call. A method such as
// "InSending() error" is called on each arrival in that state, if you add it.
type inresAdapter struct {
	impl *Initiator
}

// newInresAdapter is called afresh for each sequence.
func newInresAdapter(*testing.T) *inresAdapter {
	return &inresAdapter{new(Initiator)}
}

func (a *inresAdapter) Connect() (Message, error) { return a.impl.Connect() }

func (a *inresAdapter) Disconnect() Message { return a.impl.Disconnect() }

func (a *inresAdapter) Confirm() (Message, error) { return a.impl.Confirm() }

func (a *inresAdapter) Tick() (Message, error) { return a.impl.Tick() }

func (a *inresAdapter) Send(sdu int) (Message, error) { return a.impl.Send(sdu) }

func (a *inresAdapter) Ack(n int) (Message, error) { return a.impl.Ack(n) }
