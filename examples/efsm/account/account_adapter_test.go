package account

import (
	"testing"
)

// accountAdapter connects the state machine "account" to the implementation.
// This file is yours to edit: metamorph wrote it once, and will leave it alone.
//
// Each input has a method, which returns the outputs. If its last result is an
// error, that must be set just when the model refuses the call. A method such as
// "InOverdrawn() error" is called on each arrival in that state, if you add it.
type accountAdapter struct {
	impl *Account
}

// newAccountAdapter is called afresh for each sequence.
func newAccountAdapter(*testing.T) *accountAdapter {
	return &accountAdapter{new(Account)}
}

func (a *accountAdapter) Balance() int { return a.impl.Balance() }

func (a *accountAdapter) ChangeLimit(x int) error { return a.impl.ChangeLimit(x) }

func (a *accountAdapter) Deposit(x int) { a.impl.Deposit(x) }

func (a *accountAdapter) Withdraw(x int) (int, error) { return a.impl.Withdraw(x) }
