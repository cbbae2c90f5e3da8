// Package probe is what an instrumented package calls while its tests run.
//
// It is compiled as part of the user's module, however old, so it uses no recent
// feature of Go. It imports little, so that most of the standard library can be probed too.
package probe

import (
	"syscall"
	"time"

	"github.com/metamorph-go/metamorph/internal/proc/limit"
)

// The environment variables that direct a run.
const (
	// PlanVariable holds decimal numbers, each followed by a space: those
	// indexed below, and then pairs of a site and the choice to make there.
	PlanVariable = "METAMORPH_PLAN"
	// TraceVariable names a file to append to, four bytes a record, low byte first.
	// A record is a site, when first reached, or MaxSites+k after 2**k steps.
	TraceVariable = "METAMORPH_TRACE"
)

// The numbers that begin a plan. A limit of zero is none.
const (
	PlanSites  = iota
	PlanSteps  // turns of loops
	PlanBusy   // milliseconds of processor time
	PlanIdle   // milliseconds of waiting
	PlanMemory // mebibytes
	PlanChoices
)

// MaxSites is the most sites that a package may have.
const MaxSites = 1 << 22

// The exit statuses of a process that went past a limit.
const (
	StatusBusy = 113 + iota
	StatusIdle
)

const untraced = 1 << 15

var (
	plan      []int64
	state     [MaxSites]uint16 // the choice, plus untraced; an array needs no bounds check
	stepsLeft int64
	doublings uint
	record    func(int)
)

// At returns the choice to make at a site. Zero is the original code.
func At(site int) int {
	if state[site] == 0 {
		return 0
	}
	return visit(site)
}

//go:noinline
func visit(site int) int {
	s := state[site]
	if s >= untraced {
		s -= untraced
		state[site] = s
		record(site)
	}
	return int(s)
}

// Step counts one turn of a loop. Unlike time, the count is the same on a busy machine.
func Step() {
	stepsLeft--
	if stepsLeft < 0 {
		outOfSteps()
	}
}

//go:noinline
func outOfSteps() {
	if plan[PlanSteps] > 0 {
		syscall.Exit(StatusBusy) // the user's code might recover from a panic
	}
	stepsLeft = 1 << doublings
	record(MaxSites + int(doublings))
	doublings++
}

// StackLimit returns the bytes that one goroutine's stack may take.
func StackLimit() int {
	const usual = 1000000000
	if bytes := plan[PlanMemory] << 20 / 12; 0 < bytes && bytes < usual {
		return int(bytes)
	}
	return usual
}

// Start reads the plan. It runs before the user's package is initialised.
func Start() {
	text, _ := syscall.Getenv(PlanVariable)
	var n int64
	for _, c := range text {
		if c == ' ' {
			plan, n = append(plan, n), 0
		} else {
			n = 10*n + int64(c-'0')
		}
	}
	if len(plan) < PlanChoices { // a test has started its own binary with a clean environment
		plan = make([]int64, PlanChoices)
	}
	for pairs := plan[PlanChoices:]; len(pairs) >= 2; pairs = pairs[2:] {
		state[pairs[0]] = uint16(pairs[1])
	}
	stepsLeft, record = plan[PlanSteps], func(int) {}
	if path, _ := syscall.Getenv(TraceVariable); path != "" {
		trace(path)
	}
	if plan[PlanMemory] > 0 {
		limit.Memory(uint64(plan[PlanMemory]) << 20)
	}
	if plan[PlanBusy] > 0 {
		watch(0, 0)
	}
}

// trace writes each record at once, since the process may end in any way.
func trace(path string) {
	file, err := syscall.Open(path, syscall.O_WRONLY|syscall.O_APPEND|syscall.O_CLOEXEC, 0)
	if err != nil {
		panic(err)
	}
	record = func(n int) {
		bytes := [...]byte{byte(n), byte(n >> 8), byte(n >> 16), byte(n >> 24)}
		if _, err := syscall.Write(file, bytes[:]); err != nil {
			panic(err)
		}
	}
	for site := range state[:plan[PlanSites]] {
		state[site] += untraced
	}
}

// watch ends a process that runs or waits for too long. It counts its own ticks,
// which stop while the process is starved. It keeps no goroutine, which a test might take for a leak.
func watch(used, waited time.Duration) {
	const tick = 50 * time.Millisecond
	time.AfterFunc(tick, func() {
		now := limit.ProcessorTime()
		if now-used < tick/25 {
			waited += tick
		}
		if int64(now/time.Millisecond) > plan[PlanBusy] {
			syscall.Exit(StatusBusy)
		}
		if int64(waited/time.Millisecond) > plan[PlanIdle] {
			syscall.Exit(StatusIdle)
		}
		watch(now, waited)
	})
}
