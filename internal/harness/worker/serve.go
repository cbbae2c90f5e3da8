// Package worker is the process in which the user's functions run.
//
// Its source is merged with that of package mrs and compiled against the
// user's package, so it keeps to the rules of package mrs.
package worker

import (
	"bufio"
	"fmt"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/metamorph-go/metamorph/internal/proc/limit"
	"github.com/metamorph-go/metamorph/mrs"
)

// PipesVariable names the environment variable that holds the numbers of the
// request and reply pipes. Standard output is the user's to print on.
const PipesVariable = "METAMORPH_PIPES"

// The limits on one call.
const (
	TimeLimit   = time.Second     // of processor time, so that a busy machine makes no difference
	IdleLimit   = 3 * time.Second // of waiting
	StackLimit  = 64 << 20
	MemoryLimit = 768 << 20
)

// The exit statuses of a worker whose call ran or waited past its limit.
const (
	StatusBusy = 113 + iota
	StatusIdle
)

// Serve answers requests to call the functions in table, until the pipe is closed.
// It first sends an empty message, to show that the user's package has started.
func Serve(table []interface{}) {
	var in, out uintptr
	if _, err := fmt.Sscan(os.Getenv(PipesVariable), &in, &out); err != nil {
		panic(err)
	}
	requests := bufio.NewReaderSize(os.NewFile(in, "requests"), 1<<16)
	replies := bufio.NewWriterSize(os.NewFile(out, "replies"), 1<<16)
	debug.SetMaxStack(StackLimit)
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(MemoryLimit / 2)
	limit.Memory(MemoryLimit)
	var edges atomic.Int64 // odd during a call
	go watch(&edges)

	pick := func(indices []int) []mrs.Func {
		funcs := make([]mrs.Func, len(indices))
		for i, index := range indices {
			if index >= 0 {
				funcs[i] = table[index]
			}
		}
		return funcs
	}
	for reply := (Message{}); reply.Send(replies) == nil; {
		request, err := Receive(requests)
		if err != nil {
			return
		}
		b := request.TakeBinding()
		mode, setting, args := Mode(request.TakeInt()), request.TakeInt(), request.TakeValues()
		var (
			fn       mrs.Func = table[b.Func]
			started  time.Duration
			readings []float64
			text     string
		)
		switch mode {
		case Timed:
			started = limit.ProcessorTime()
		case Probed:
			fn = probed(table, fn, setting, &readings)
		case Observed:
			fn = observed(fn, &text)
		}
		edges.Add(1)
		outcome := mrs.Reflect(fn, pick(b.Builders), pick(b.Readers))(args)
		edges.Add(1)
		outcome.Message += text
		reply.PutOutcome(outcome)
		switch mode {
		case Timed:
			reply.PutInt(int((limit.ProcessorTime() - started) / time.Microsecond))
		case Probed:
			reply.PutFloats(readings)
		}
	}
}

// watch ends the process when one call has gone on for too long.
func watch(edges *atomic.Int64) {
	const tick = 50 * time.Millisecond
	var (
		last   int64
		start  time.Duration
		waited time.Duration
	)
	for range time.Tick(tick) {
		now := limit.ProcessorTime()
		switch current := edges.Load(); {
		case current != last || current%2 == 0:
			last, start, waited = current, now, 0
		case now-start > TimeLimit:
			os.Exit(StatusBusy)
		case waited > IdleLimit && now-start < TimeLimit/20, waited > 6*IdleLimit:
			os.Exit(StatusIdle)
		default:
			waited += tick
		}
	}
}
