package atm

import (
	"testing"
)

// atmAdapter connects the state machine "atm" to the implementation.
// This file is yours to edit: metamorph wrote it once, and will leave it alone.
//
// Each input has a method, which returns the outputs. If its last result is an
// error, that must be set just when the model refuses the call. A method such as
// "InOnSavings() error" is called on each arrival in that state, if you add it.
type atmAdapter struct {
	impl *ATM
}

// newAtmAdapter is called afresh for each sequence.
func newAtmAdapter(*testing.T) *atmAdapter {
	return &atmAdapter{New()}
}

func (a *atmAdapter) InsertCard() error { return a.impl.InsertCard() }

func (a *atmAdapter) Midnight() error { return a.impl.Midnight() }

func (a *atmAdapter) EnterPIN(p int) (string, error) { return a.impl.EnterPIN(p) }

func (a *atmAdapter) Eject() error { return a.impl.Eject() }

func (a *atmAdapter) Service(key int) error { return a.impl.Service(key) }

func (a *atmAdapter) ChangePIN(fresh int, again int) error { return a.impl.ChangePIN(fresh, again) }

func (a *atmAdapter) Open(saving bool) (int, error) { return a.impl.Open(saving) }

func (a *atmAdapter) Deposit(amount int) (int, error) { return a.impl.Deposit(amount) }

func (a *atmAdapter) Withdraw(amount int) (int, error) { return a.impl.Withdraw(amount) }

func (a *atmAdapter) Transfer(amount int) (int, error) { return a.impl.Transfer(amount) }

func (a *atmAdapter) Back() error { return a.impl.Back() }
