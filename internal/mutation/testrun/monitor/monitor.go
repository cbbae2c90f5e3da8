// Package monitor runs inside a test binary. It switches a fault on, records
// what the tests reach and read, and ends a process that goes past its limits.
//
// It takes its plan from a file in a folder above the binary. So a test that
// starts its own binary, or a copy, passes the fault on in any environment.
//
// Like package faultswitch, it uses no recent feature of Go. It calls little of
// the standard library, which may be the code under test.
package monitor

import (
	"os"
	"runtime/debug"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/metamorph-go/metamorph/internal/harness/proc/limit"
	"github.com/metamorph-go/metamorph/internal/mutation/testrun/faultswitch"
)

// The files of a run, by their paths from one folder.
const (
	// PlanFile holds decimal numbers, each followed by a space: those
	// indexed below, and then pairs of a site and the choice to make there.
	PlanFile = "metamorph.plan"
	// TraceFile gets records, each a kind in one byte and a number in three, low byte first.
	TraceFile = Scratch + "/trace"
	// InputsFile gets the log of inputs.
	InputsFile = Scratch + "/inputs"
	// Scratch is the only folder that the process may change.
	Scratch = "s"
)

// The numbers that begin a plan. A limit of zero is none.
const (
	PlanFirstTraced = iota // a site
	PlanEndTraced          // the site after the last
	PlanSurvey             // one to log the inputs and to trace each test afresh, or else zero
	PlanSteps              // turns of loops
	PlanBusy               // milliseconds of processor time
	PlanIdle               // milliseconds of waiting
	PlanMemory             // mebibytes
	PlanChoices
)

// The kinds of record in a trace.
const (
	RecordReached = iota // the site was reached
	RecordEarly          // the site was reached before Start, when no choice could be made
	RecordSteps          // loops have turned about 2**n times
	RecordBegan          // a top-level test began
)

// Start puts in force the plan that lies nearest above a binary, if there is one.
func Start(binary string, setLogger func(Logger)) {
	dir, plan := findPlan(binary)
	if len(plan) < PlanChoices {
		return
	}
	if plan[PlanEndTraced] > 0 {
		trace(appendTo(dir+TraceFile), int(plan[PlanFirstTraced]), int(plan[PlanEndTraced]), plan[PlanSurvey] > 0)
	}
	if plan[PlanSurvey] > 0 {
		setLogger(inputLog{appendTo(dir + InputsFile)})
	}
	if plan[PlanSteps] > 0 {
		faultswitch.StepsLeft = plan[PlanSteps]
		faultswitch.OutOfSteps = func() int64 {
			syscall.Exit(limit.StatusBusy) // the user's code might recover from a panic
			return 0
		}
	}
	if bytes := plan[PlanMemory] << 20; bytes > 0 {
		limit.Memory(uint64(bytes))
		if bytes/12 < 1e9 { // which is the usual limit
			debug.SetMaxStack(int(bytes / 12))
		}
	}
	if plan[PlanBusy] > 0 {
		dog := new(limit.Watchdog)
		dog.Arm(time.Duration(plan[PlanBusy])*time.Millisecond, time.Duration(plan[PlanIdle])*time.Millisecond)
		dog.Start()
	}
	// Unlike the plan, flags do not pass to a child process, which may be expected to report several errors.
	for _, arg := range os.Args {
		faultswitch.FailFast = faultswitch.FailFast || arg == "-test.failfast=true"
	}
	for pairs := plan[PlanChoices:]; len(pairs) >= 2; pairs = pairs[2:] {
		faultswitch.Choose(int(pairs[0]), int(pairs[1]))
	}
	if len(plan) > PlanChoices { // with no fault, a loop may spin for as long as the tests let it
		faultswitch.Stuck = func() { syscall.Exit(limit.StatusBusy) }
	}
}

// findPlan returns a plan and its folder, which ends in a separator.
func findPlan(binary string) (dir string, plan []int64) {
	var text []byte
	for end := len(binary); end > 0 && text == nil; end-- {
		if dir = binary[:end]; os.IsPathSeparator(dir[end-1]) {
			text, _ = os.ReadFile(dir + PlanFile)
		}
	}
	var n int64
	for _, c := range text {
		if c == ' ' {
			plan, n = append(plan, n), 0
		} else {
			n = 10*n + int64(c-'0')
		}
	}
	return dir, plan
}

// appendTo returns a file that is written with no buffer, since the process may end in any way.
func appendTo(path string) *os.File {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0600)
	if err != nil {
		panic(err)
	}
	return file
}

func write(file *os.File, record []byte) {
	if _, err := file.Write(record); err != nil {
		panic(err)
	}
}

func trace(file *os.File, first, end int, byTest bool) {
	var doublings int32
	record := func(kind byte, n int) { write(file, []byte{kind, byte(n), byte(n >> 8), byte(n >> 16)}) }
	for site := first; site < end; site++ {
		if faultswitch.Visited(site) {
			record(RecordEarly, site)
		}
	}
	faultswitch.Reached = func(site int) {
		if first <= site && site < end {
			record(RecordReached, site)
		}
	}
	if byTest {
		faultswitch.Began = func() {
			record(RecordBegan, 0)
			faultswitch.Forget(first, end)
			atomic.StoreInt32(&doublings, 0)
		}
	}
	faultswitch.OutOfSteps = func() int64 {
		n := atomic.AddInt32(&doublings, 1) - 1
		record(RecordSteps, int(n))
		return 1 << uint(n)
	}
}
