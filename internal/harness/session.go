package harness

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/metamorph-go/metamorph/internal/harness/worker"
	"github.com/metamorph-go/metamorph/internal/law"
)

// A Session calls functions in a worker process, and starts a new one when
// that dies. It is for one goroutine at a time. Giving each function a session
// of its own keeps one function's state from another's results.
type Session struct {
	// Lives is how many deaths of the worker the session puts up with.
	// After that, every call fails at once in the way that the last did.
	Lives int
	// Patience is how many calls get their whole time, though they never return. Later ones get a tenth of it.
	// It is for a caller to whom such a call is no finding.
	Patience int
	// Outside has values read as [law.Outside] says.
	Outside bool
	// Terse leaves the values out of the outcome of a probed call. Reading them can cost far more than the call.
	Terse bool
	// Arithmetic is the [law.Arithmetic] of the worker, once a call has been observed.
	Arithmetic string
	// Deaths lists the calls that killed a worker.
	Deaths []Death
	// Printed is the start of what the functions printed. It is complete after Close.
	Printed string
	// Refused is set if a call tried to change the world outside the worker. It says why the
	// function must be skipped, since a written test would not be stopped. It is final after Close.
	Refused error

	ctx     context.Context
	program *Program
	process *process
	request worker.Message
	err     error

	readings []float64 // of the last call of a batch
	setbacks int       // screenings and batches that were given up
}

// A Death is a call that hung or crashed.
type Death struct {
	Entry   *Entry
	Args    []law.Value
	Outcome law.Outcome
}

// Start returns a session. It must be closed.
func (p *Program) Start(ctx context.Context) *Session {
	return &Session{Lives: 3, Patience: math.MaxInt, ctx: ctx, program: p}
}

// Close stops the worker. It reports what kept the session from working, if anything did.
func (s *Session) Close() error {
	if s.process != nil {
		s.process.kill()
		_, output := s.stop()
		s.Printed += output
	}
	return errors.Join(s.err, s.ctx.Err())
}

// Exhausted reports whether the session makes no more calls.
func (s *Session) Exhausted() bool {
	return len(s.Deaths) >= s.Lives || s.err != nil || s.ctx.Err() != nil
}

// Callable returns the function that e stands for.
func (s *Session) Callable(e *Entry) law.Callable {
	b := s.binding(e)
	return func(args []law.Value) law.Outcome {
		outcome, _ := s.call(e, e.viewing(b, args), args, worker.Plain, 0)
		return outcome
	}
}

// CallAll makes several calls in one trip through the pipes. It returns nil if they must be made one by one.
func (s *Session) CallAll(e *Entry, inputs [][]law.Value) (outcomes []law.Outcome) {
	if reply, ok := s.batch(worker.Plain, s.binding(e), len(inputs), func(i int) (int, []law.Value) { return 0, inputs[i] }); ok {
		for range inputs {
			outcomes = append(outcomes, reply.TakeOutcome())
		}
	}
	return outcomes
}

// Time makes one call that may be slow, and returns how it ended, without its values, and the processor time that it took.
// It gives up after a fraction of the usual limit, and that is no death.
func (s *Session) Time(e *Entry, args []law.Value) (law.Outcome, time.Duration) {
	deaths := len(s.Deaths)
	outcome, rest := s.call(e, e.binding(), args, worker.Timed, 0)
	if rest == nil {
		if outcome.Failure == law.Hung && s.Lives > 0 {
			s.Deaths = s.Deaths[:deaths]
		}
		return outcome, worker.TimeLimit
	}
	return outcome, time.Duration(rest.TakeInt()) * time.Microsecond
}

// Trace makes one call, and returns the lines that were running when it panicked, the innermost first.
func (s *Session) Trace(e *Entry, args []law.Value) []worker.Frame {
	if _, rest := s.call(e, e.binding(), args, worker.Traced, 0); rest != nil {
		return rest.TakeFrames()
	}
	return nil
}

// call returns the outcome and the rest of the reply, which is nil if there was none.
func (s *Session) call(e *Entry, b worker.Binding, args []law.Value, mode worker.Mode, setting int) (law.Outcome, *worker.Message) {
	death, reply := s.ask(e, args, func(request *worker.Message) {
		request.PutInt(int(mode))
		request.PutBinding(b)
		request.PutInt(setting)
		request.PutValues(args)
	})
	if reply == nil {
		return death, nil
	}
	return reply.TakeOutcome(), reply
}

// ask sends the request that write makes, which ends with a call of e. It returns the reply, or else why there is none.
func (s *Session) ask(e *Entry, args []law.Value, write func(request *worker.Message)) (law.Outcome, *worker.Message) {
	if !s.running() {
		if len(s.Deaths) > 0 {
			return s.Deaths[len(s.Deaths)-1].Outcome, nil
		}
		return law.Outcome{Failure: law.Crashed, Message: "the worker did not start"}, nil
	}
	write(&s.request)
	if reply, ok := s.process.exchange(&s.request, answerLimit); ok {
		return law.Outcome{}, &reply
	}
	stuck := s.process.stuck.Load()
	outcome, _ := s.stop()
	if stuck { // another would cost as long
		s.Lives = 0
	}
	s.Deaths = append(s.Deaths, Death{e, args, outcome})
	return outcome, nil
}

// maxSetbacks is how many screenings and batches may kill a worker before the session makes no more.
const maxSetbacks = 4

// Screen checks a law within the worker, given the entries of the subject and its partners,
// which is several times as fast
// as through a [Session.Callable], and gives the same verdict but no counterexample.
// It reports false if a call was slow or killed the worker; neither counts as a death.
func (s *Session) Screen(entries []*Entry, subject *law.Subject, l law.Law, effort law.Effort) (law.Verdict, bool) {
	if s.setbacks >= maxSetbacks || !s.running() {
		return law.Verdict{}, false
	}
	screening := worker.Screening{Subject: subject, Law: l, Effort: effort}
	for _, e := range entries {
		screening.Bindings = append(screening.Bindings, e.binding())
	}
	s.request.PutInt(int(worker.Screened))
	s.request.PutScreening(screening)
	if reply, ok := s.process.exchange(&s.request, answerLimit*time.Duration(effort.Rounds)); ok {
		return reply.TakeVerdict(l), true
	}
	s.stop()
	s.setbacks++
	return law.Verdict{}, false
}

// running starts a worker if there is none and the session may, and reports whether there is one.
func (s *Session) running() bool {
	if s.process == nil && !s.Exhausted() {
		s.process, s.err = s.program.start(s.ctx, len(s.Deaths) >= s.Patience)
		s.applySetting()
	}
	return s.process != nil
}

// stop waits for the worker to end, and returns why it did and what it printed.
func (s *Session) stop() (law.Outcome, string) {
	p := s.process
	s.process = nil
	outcome, output := p.wait()
	if p.refused != nil && s.Refused == nil {
		s.Refused = fmt.Errorf("a call tried to %v, and was stopped%s", p.refused[0], allowHint)
	}
	return outcome, output
}
