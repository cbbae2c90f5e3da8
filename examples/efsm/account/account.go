// Package account is a bank account with an overdraft, tested against account.yaml.
package account

import "errors"

//go:generate go run ../../../cmd/metamorph efsm generate --write . account.yaml

// ErrLimit is returned for what would take the debt past the overdraft limit.
var ErrLimit = errors.New("beyond the overdraft limit")

// An Account starts empty, with no overdraft.
type Account struct{ balance, limit int }

// Balance returns the balance, which is negative when the account is overdrawn.
func (a *Account) Balance() int { return a.balance }

// ChangeLimit sets the overdraft limit, which must cover the present debt.
func (a *Account) ChangeLimit(limit int) error {
	if a.balance < -limit {
		return ErrLimit
	}
	a.limit = limit
	return nil
}

// Deposit pays money in.
func (a *Account) Deposit(amount int) { a.balance += amount }

// Withdraw pays money out, and returns the amount.
func (a *Account) Withdraw(amount int) (int, error) {
	if a.balance-amount < -a.limit {
		return 0, ErrLimit
	}
	a.balance -= amount
	return amount, nil
}
