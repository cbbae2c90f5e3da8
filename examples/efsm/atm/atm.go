// Package atm is a cash machine, tested against atm.yaml.
package atm

import "errors"

//go:generate go run ../../../cmd/metamorph efsm generate --write . atm.yaml

// The reasons for a refusal.
var (
	ErrScreen = errors.New("not offered on this screen")
	ErrDenied = errors.New("denied")
)

type screen int

const (
	idle screen = iota
	asking
	retained
	menu
	account
)

// An ATM serves one card, which has a checking and a savings account.
type ATM struct {
	screen            screen
	pin, triesLeft    int
	checking, savings int
	onSavings         bool
	paidToday         int
}

// New returns an idle machine.
func New() *ATM { return &ATM{pin: 4711, triesLeft: 3, checking: 1500} }

func (m *ATM) move(from, to screen) error {
	if m.screen != from {
		return ErrScreen
	}
	m.screen = to
	return nil
}

// InsertCard begins a visit.
func (m *ATM) InsertCard() error { return m.move(idle, asking) }

// Back returns from an account to the menu.
func (m *ATM) Back() error { return m.move(account, menu) }

// Eject ends a visit.
func (m *ATM) Eject() error {
	if m.screen == asking {
		return m.move(asking, idle)
	}
	return m.move(menu, idle)
}

// Midnight renews the daily limit.
func (m *ATM) Midnight() error {
	if m.screen != idle {
		return ErrScreen
	}
	m.paidToday = 0
	return nil
}

// EnterPIN returns the message on the screen.
func (m *ATM) EnterPIN(pin int) (string, error) {
	if m.screen != asking {
		return "", ErrScreen
	}
	if pin == m.pin {
		m.screen, m.triesLeft = menu, 3
		return "welcome", nil
	}
	m.triesLeft--
	if m.triesLeft > 0 {
		return "try again", nil
	}
	m.screen = retained
	return "card kept", nil
}

// Service gives back a card that was kept.
func (m *ATM) Service(key int) error {
	if m.screen != retained {
		return ErrScreen
	}
	if key != 37*m.pin+1009 {
		return ErrDenied
	}
	m.screen, m.triesLeft = idle, 3
	return nil
}

// ChangePIN sets a new PIN of four digits, typed twice.
func (m *ATM) ChangePIN(fresh, again int) error {
	if m.screen != menu {
		return ErrScreen
	}
	if fresh != again || fresh == m.pin || fresh < 1000 {
		return ErrDenied
	}
	m.pin = fresh
	return nil
}

func (m *ATM) accounts() (open, other *int) {
	if m.onSavings {
		return &m.savings, &m.checking
	}
	return &m.checking, &m.savings
}

// Open chooses an account, and returns its balance.
func (m *ATM) Open(savings bool) (int, error) {
	if err := m.move(menu, account); err != nil {
		return 0, err
	}
	m.onSavings = savings
	balance, _ := m.accounts()
	return *balance, nil
}

// add changes the open account, and returns its balance.
func (m *ATM) add(amount int) (int, error) {
	if m.screen != account {
		return 0, ErrScreen
	}
	balance, _ := m.accounts()
	if *balance+amount < 0 {
		return 0, ErrDenied
	}
	*balance += amount
	return *balance, nil
}

// Deposit pays into the open account.
func (m *ATM) Deposit(amount int) (int, error) { return m.add(amount) }

// Withdraw pays out twenties, up to 1000 a day. Small savings accounts pay a fee.
func (m *ATM) Withdraw(amount int) (int, error) {
	if amount%20 != 0 || m.paidToday+amount > 1000 {
		return 0, ErrDenied
	}
	cost := amount
	if m.onSavings && m.savings < 50000 {
		cost += 2
	}
	balance, err := m.add(-cost)
	if err == nil {
		m.paidToday += amount
	}
	return balance, err
}

// Transfer moves money from the open account to the other.
func (m *ATM) Transfer(amount int) (int, error) {
	balance, err := m.add(-amount)
	if err == nil {
		_, other := m.accounts()
		*other += amount
	}
	return balance, err
}
