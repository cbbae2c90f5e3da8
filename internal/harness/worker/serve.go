// Package worker is the process in which the user's functions run.
//
// Its source is merged with that of package law and compiled against the
// user's package, so it keeps to the rules of package law.
package worker

import (
	"bufio"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/metamorph-go/metamorph/internal/harness/proc/limit"
	"github.com/metamorph-go/metamorph/internal/law"
)

// PipesVariable names the environment variable that holds the numbers of the request and
// reply pipes, and then the share of every call. Standard output is the user's to print on.
const PipesVariable = "METAMORPH_PIPES"

// HastyShare is the part of its time that a call gets where a slow one is of no use.
const HastyShare = 10

// The limits on one call.
const (
	TimeLimit   = time.Second     // of processor time, so that a busy machine makes no difference
	IdleLimit   = 3 * time.Second // of waiting
	StackLimit  = 64 << 20
	MemoryLimit = 768 << 20
)

// A Mode is the first part of a request, and says what it asks for.
type Mode int

// The modes.
const (
	Plain     Mode = iota // the outcome of a call
	Timed                 // and its processor time
	Probed                // and the readings of the probes
	Traced                // and the stack of its panic
	Screened              // the verdict on a law
	Sequenced             // the outcomes of a sequence of calls
	Switched              // nothing but that other code is run from now on
	Observed              // what a written test would see of a call
	Batched               // the replies to several requests
)

// Serve answers requests to call the functions in table, until the pipe is closed.
// It first sends an empty message, to show that the user's package has started.
func Serve(table []interface{}) {
	var in, out uintptr
	w := &server{table: table, subjects: map[string]*law.Subject{}}
	if _, err := fmt.Sscan(os.Getenv(PipesVariable), &in, &out, &w.usual); err != nil {
		panic(err)
	}
	requests := bufio.NewReaderSize(os.NewFile(in, "requests"), 1<<16)
	replies := bufio.NewWriterSize(os.NewFile(out, "replies"), 1<<16)
	debug.SetMaxStack(StackLimit)
	debug.SetGCPercent(150) // fresh pages cost a short-lived process more than collections do
	debug.SetMemoryLimit(MemoryLimit / 2)
	limit.Memory(MemoryLimit)
	w.dog.Start()
	for reply := new(Message); reply.Send(replies) == nil; {
		request, err := Receive(requests)
		if err != nil {
			return
		}
		w.answer(&request, reply)
	}
}

type server struct {
	table    []interface{}
	subjects map[string]*law.Subject // by their description on the wire
	dog      limit.Watchdog
	share    time.Duration // the calls of this request get one part in so many of their time
	usual    time.Duration // the share, unless the request is hasty
}

func (w *server) answer(request, reply *Message) {
	mode := Mode(request.TakeInt())
	if w.share = w.usual; mode == Screened {
		w.share = HastyShare // a screening gains nothing on a slow call
		w.screen(request, reply)
		return
	}
	if mode == Batched {
		w.batch(request, reply)
		return
	}
	if mode == Switched {
		w.table[request.TakeInt()].(func(int, int))(request.TakeInt(), request.TakeInt())
		w.subjects = map[string]*law.Subject{} // their calls were of other code
		return
	}
	if mode == Sequenced {
		w.runSequence(request, reply)
		return
	}
	b, setting, args := request.TakeBinding(), request.TakeInt(), request.TakeValues()
	switch fn := w.table[b.Func]; mode {
	case Observed:
		w.observe(b, setting, args, reply)
	case Timed:
		w.share = HastyShare
		started := limit.ProcessorTime()
		outcome := w.callable(fn, b)(args)
		reply.PutOutcome(law.Outcome{Failure: outcome.Failure, Message: outcome.Message})
		reply.PutInt(int((limit.ProcessorTime() - started) / time.Microsecond))
	case Traced:
		var stack []Frame
		reply.PutOutcome(w.callable(traced(fn, &stack), b)(args))
		reply.putFrames(stack)
	case Probed:
		w.prober(b, setting)(args, reply)
	default:
		reply.PutOutcome(w.callable(fn, b)(args))
	}
}

// callable returns fn with the builders and readers of b, under the eye of the watchdog.
func (w *server) callable(fn law.Func, b Binding) law.Callable {
	call := law.Reflect(fn, w.pick(b.Builders), w.readers(b))
	return func(args []law.Value) law.Outcome {
		w.dog.Arm(TimeLimit/w.share, IdleLimit/w.share)
		defer w.dog.Disarm()
		return call(args)
	}
}

func (w *server) readers(b Binding) []law.Func {
	if b.Outside {
		return append(w.pick(b.Readers), law.Outside{Observers: w.pick(b.Observers)})
	}
	return w.pick(b.Readers)
}

// pick returns the functions at some indices of the table, and nil for -1.
func (w *server) pick(indices []int) []law.Func {
	funcs := make([]law.Func, len(indices))
	for i, index := range indices {
		if index >= 0 {
			funcs[i] = w.table[index]
		}
	}
	return funcs
}
