package lift

import (
	"testing"
)

// liftAdapter connects the state machine "lift" to the implementation.
// This file is yours to edit: metamorph wrote it once, and will leave it alone.
//
// Each input has a method, which returns the outputs. If its last result is an
// error, that must be set just when the model refuses the call. A method such as
// "InMoving() error" is called on each arrival in that state, if you add it.
type liftAdapter struct {
	impl *Lift
}

// newLiftAdapter is called afresh for each sequence.
func newLiftAdapter(*testing.T) *liftAdapter {
	return &liftAdapter{new(Lift)}
}

func (a *liftAdapter) Weigh(kg float64) (string, error) { return a.impl.Weigh(kg) }

func (a *liftAdapter) CloseDoor() (string, error) { return a.impl.CloseDoor() }

func (a *liftAdapter) Request(to int) (float64, error) { return a.impl.Request(to) }

func (a *liftAdapter) Tick() (int, error) { return a.impl.Tick() }

func (a *liftAdapter) Sense(celsius float64) (bool, error) { return a.impl.Sense(celsius) }

func (a *liftAdapter) Service(code int) (int, error) { return a.impl.Service(code) }
