// Package lift is a lift's controller, tested against lift.yaml.
package lift

import "errors"

//go:generate go run ../../../cmd/metamorph efsm generate --write . lift.yaml

// ErrRefused is returned for a command that does not suit the moment.
var ErrRefused = errors.New("refused")

type mode int

const (
	open mode = iota
	overloaded
	closed
	moving
	halted
)

// A Lift starts empty on floor 0, with its door open.
type Lift struct {
	mode         mode
	floor, ahead int // ahead counts the floors left to go, and is negative downwards
	load         float64
	trips        int
}

// Weigh takes a reading of the load. Once the alarm sounds, more must leave than came too many.
func (l *Lift) Weigh(kg float64) (string, error) {
	limit := 630.0
	if l.mode == overloaded {
		limit = 600
	} else if l.mode != open {
		return "", ErrRefused
	}
	l.load = kg
	if kg > limit {
		l.mode = overloaded
		return "alarm", nil
	}
	l.mode = open
	return "ok", nil
}

// CloseDoor closes the door, unless the lift is due for service.
func (l *Lift) CloseDoor() (string, error) {
	if l.mode != open {
		return "", ErrRefused
	}
	if l.trips >= 40 {
		l.mode = halted
		return "service due", nil
	}
	l.mode = closed
	return "closed", nil
}

// Request sends the lift to a floor, and returns the energy that will take.
func (l *Lift) Request(to int) (float64, error) {
	if l.mode != closed {
		return 0, ErrRefused
	}
	l.ahead = to - l.floor
	l.mode = moving
	if l.ahead > 0 {
		return float64(l.ahead) * (200 + l.load) / 32, nil
	}
	if l.ahead == 0 {
		l.mode = open
	}
	return float64(-l.ahead) / 2, nil
}

// Tick moves the lift by one floor, which it returns.
func (l *Lift) Tick() (int, error) {
	if l.mode != moving {
		return 0, ErrRefused
	}
	step := max(-1, min(1, l.ahead))
	l.floor += step
	l.ahead -= step
	if l.ahead == 0 {
		l.mode = open
		l.trips++
	}
	return l.floor, nil
}

// Sense takes the motor's temperature, and reports whether that halts the lift.
func (l *Lift) Sense(celsius float64) (bool, error) {
	if l.mode != moving {
		return false, ErrRefused
	}
	if celsius >= 70.5 {
		l.mode = halted
	}
	return l.mode == halted, nil
}

// Service restarts a halted lift for an engineer who knows its code, and returns the floor.
func (l *Lift) Service(code int) (int, error) {
	if l.mode != halted || code-31000 != l.trips+l.floor*100 {
		return 0, ErrRefused
	}
	l.mode, l.trips = open, 0
	return l.floor, nil
}
