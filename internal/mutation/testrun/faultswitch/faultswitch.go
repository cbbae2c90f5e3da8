// Package faultswitch tells an instrumented package, at each site, whether to run
// the original code or a fault. Package monitor sets the switches.
//
// It imports only unsafe, so that any package can import it. It is compiled as part
// of the user's module, however old, so it uses no recent feature of Go.
// It takes no lock, which would hide the package's own races from the race detector.
package faultswitch

import "unsafe"

// MaxSites is the most sites that a package may have.
const MaxSites = 1 << 22

// What package monitor sets.
var (
	Reached    func(site int) // if not nil, is told of the first visit to a site with no choice
	Began      func()         // if not nil, is told that a top-level test begins
	StepsLeft  int64
	OutOfSteps func() int64 // returns the new StepsLeft
	Stuck      func()       // if not nil, is told of a loop that cannot end
	FailFast   bool         // a test is to stop at its first error
)

// state is zero for a site not yet visited, and otherwise its choice plus one.
// An array needs no bounds check.
var state [MaxSites]uint16

// At returns the choice to make at a site. Zero is the original code.
//
//go:norace
func At(site int) int {
	if state[site] == 1 {
		return 0
	}
	return visit(site)
}

//go:noinline
//go:norace
func visit(site int) int {
	if state[site] == 0 {
		state[site] = 1
		if Reached != nil {
			Reached(site)
		}
	}
	return int(state[site]) - 1
}

// Begin marks the start of a top-level test.
func Begin() {
	if Began != nil {
		Began()
	}
}

// Forget makes the next step count as the first, and the next visit to each site from first up to end. None may have a choice.
//
//go:norace
func Forget(first, end int) {
	StepsLeft = 0
	for site := first; site < end; site++ {
		state[site] = 0
	}
}

// Choose sets what At returns for a site.
func Choose(site, choice int) { state[site] = uint16(choice + 1) }

// Visited reports whether a site with no choice has been reached.
func Visited(site int) bool { return state[site] == 1 }

// Step counts one turn of a loop. Unlike time, the count is the same on a busy machine.
//
//go:norace
func Step() {
	StepsLeft--
	if StepsLeft < 0 {
		outOfSteps()
	}
}

//go:noinline
//go:norace
func outOfSteps() {
	if OutOfSteps != nil {
		StepsLeft = OutOfSteps()
	}
}

// Turn notes the state of a loop at the start of a turn, and calls Stuck if it comes back. Seen starts as zeros. It holds
// the number of turns, and the state when that was last a power of two, which finds a cycle of any length (Brent's method).
//
//go:norace
func Turn(seen []uint64, state ...uint64) {
	turns, same := seen[0], true
	for i, bits := range state {
		same = same && seen[1+i] == bits
	}
	if same && turns > 0 && Stuck != nil {
		Stuck()
	}
	if turns&(turns-1) == 0 {
		copy(seen[1:], state)
	}
	seen[0]++
}

// FloatBits returns x for Turn.
func FloatBits(x float64) uint64 { return *(*uint64)(unsafe.Pointer(&x)) }

// BoolBits returns b for Turn.
func BoolBits(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
