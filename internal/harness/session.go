package harness

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/metamorph-go/metamorph/internal/harness/worker"
	"github.com/metamorph-go/metamorph/internal/proc"
	"github.com/metamorph-go/metamorph/mrs"
)

// A Session calls functions in a worker process, and starts a new one when
// that dies. It is for one goroutine at a time. Giving each function a session
// of its own keeps one function's state from another's results.
type Session struct {
	// Lives is how many deaths of the worker the session puts up with.
	// After that, every call fails at once in the way that the last did.
	Lives int
	// Deaths lists the calls that killed a worker.
	Deaths []Death
	// Printed is the start of what the functions printed. It is complete after Close.
	Printed string

	ctx     context.Context
	program *Program
	process *process
	request worker.Message
	err     error

	setbacks int // screenings that were given up
}

// A Death is a call that hung or crashed.
type Death struct {
	Entry   *Entry
	Args    []mrs.Value
	Outcome mrs.Outcome
}

type process struct {
	cmd      *exec.Cmd
	pipes    [2]*os.File
	requests *bufio.Writer
	replies  *bufio.Reader
	output   proc.Head
}

// Start returns a session. It must be closed.
func (p *Program) Start(ctx context.Context) *Session {
	return &Session{Lives: 3, ctx: ctx, program: p}
}

// Close stops the worker. It reports what kept the session from working, if anything did.
func (s *Session) Close() error {
	if s.process != nil {
		_ = proc.Kill(s.process.cmd) // it may be dead already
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
func (s *Session) Callable(e *Entry) mrs.Callable {
	b := e.binding()
	return func(args []mrs.Value) mrs.Outcome {
		outcome, _ := s.call(e, b, args, worker.Plain, 0)
		return outcome
	}
}

// Time makes one call, and returns the processor time that it took too.
func (s *Session) Time(e *Entry, args []mrs.Value) (mrs.Outcome, time.Duration) {
	outcome, rest := s.call(e, e.binding(), args, worker.Timed, 0)
	if rest == nil {
		return outcome, worker.TimeLimit
	}
	return outcome, time.Duration(rest.TakeInt()) * time.Microsecond
}

// call returns the outcome and the rest of the reply, which is nil if there was none.
func (s *Session) call(e *Entry, b worker.Binding, args []mrs.Value, mode worker.Mode, setting int) (mrs.Outcome, *worker.Message) {
	if !s.running() {
		if len(s.Deaths) > 0 {
			return s.Deaths[len(s.Deaths)-1].Outcome, nil
		}
		return mrs.Outcome{Failure: mrs.Crashed, Message: "the worker did not start"}, nil
	}
	s.request.PutInt(int(mode))
	s.request.PutBinding(b)
	s.request.PutInt(setting)
	s.request.PutValues(args)
	if reply, ok := s.exchange(); ok {
		return reply.TakeOutcome(), &reply
	}
	outcome := causeOfDeath(s.stop())
	s.Deaths = append(s.Deaths, Death{e, args, outcome})
	return outcome, nil
}

// maxSetbacks is how many screenings may kill a worker before the session makes no more.
const maxSetbacks = 4

// Screen checks a law of e within the worker, which is several times as fast
// as through a [Session.Callable], and gives the same verdict but no counterexample.
// It reports false if a call was slow or killed the worker; neither counts as a death.
func (s *Session) Screen(e, partner *Entry, subject *mrs.Subject, l mrs.Law, rounds int) (mrs.Verdict, bool) {
	if s.setbacks >= maxSetbacks || !s.running() {
		return mrs.Verdict{}, false
	}
	screening := worker.Screening{Subject: subject, Law: l, Rounds: rounds, Binding: e.binding()}
	if partner != nil {
		screening.Partner = partner.binding()
	}
	s.request.PutInt(int(worker.Screened))
	s.request.PutScreening(screening)
	if reply, ok := s.exchange(); ok {
		return reply.TakeVerdict(l), true
	}
	s.stop()
	s.setbacks++
	return mrs.Verdict{}, false
}

// running starts a worker if there is none and the session may, and reports whether there is one.
func (s *Session) running() bool {
	if s.process == nil && !s.Exhausted() {
		s.err = s.start()
	}
	return s.process != nil
}

// exchange sends the request, and reports false if the worker died before its reply.
func (s *Session) exchange() (worker.Message, bool) {
	if s.request.Send(s.process.requests) != nil {
		return worker.Message{}, false
	}
	reply, err := worker.Receive(s.process.replies)
	return reply, err == nil
}

// startLimit bounds the initialisation of the user's package, which the worker cannot watch.
const startLimit = time.Minute

func (s *Session) start() error {
	p := &process{cmd: proc.Command(s.ctx, s.program.binary)}
	requestsIn, requestsOut, err := os.Pipe()
	if err != nil {
		return err
	}
	repliesIn, repliesOut, err := os.Pipe()
	if err != nil {
		return errors.Join(err, requestsIn.Close(), requestsOut.Close())
	}
	p.pipes = [2]*os.File{requestsOut, repliesIn}
	p.requests, p.replies = bufio.NewWriterSize(requestsOut, 1<<16), bufio.NewReaderSize(repliesIn, 1<<16)
	in, errIn := proc.Inherit(p.cmd, requestsIn)
	out, errOut := proc.Inherit(p.cmd, repliesOut)
	p.cmd.Dir = s.program.workspace.Scratch
	p.cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%d %d", worker.PipesVariable, in, out), "GOMAXPROCS=1", "GOTRACEBACK=none")
	p.cmd.Stdout, p.cmd.Stderr = &p.output, &p.output
	if err := errors.Join(errIn, errOut, p.cmd.Start(), requestsIn.Close(), repliesOut.Close()); err != nil {
		return errors.Join(err, requestsOut.Close(), repliesIn.Close())
	}
	repliesIn.Fd() // makes reads block, which halves the cost of a call
	s.process = p
	timer := time.AfterFunc(startLimit, func() { _ = proc.Kill(p.cmd) })
	defer timer.Stop()
	if _, err := worker.Receive(p.replies); err != nil {
		return fmt.Errorf("%s does not start: its initialisation %s", s.program.Package.PkgPath, causeOfDeath(s.stop()).Message)
	}
	return nil
}

// stop waits for the worker to end, and returns its exit status and output.
func (s *Session) stop() (int, string) {
	p := s.process
	s.process = nil
	_, _, _ = p.pipes[0].Close(), p.pipes[1].Close(), p.cmd.Wait() // the status tells all
	return p.cmd.ProcessState.ExitCode(), strings.TrimPrefix(string(p.output), s.program.greeting)
}

func causeOfDeath(status int, output string) mrs.Outcome {
	crash := func(format string, args ...any) mrs.Outcome {
		return mrs.Outcome{Failure: mrs.Crashed, Message: fmt.Sprintf(format, args...)}
	}
	switch {
	case status == worker.StatusBusy:
		return mrs.Outcome{Failure: mrs.Hung, Message: fmt.Sprintf("ran for over %v, as in an endless loop", worker.TimeLimit)}
	case status == worker.StatusIdle:
		return mrs.Outcome{Failure: mrs.Hung, Message: fmt.Sprintf("was blocked for over %v", worker.IdleLimit)}
	case strings.Contains(output, "fatal error: stack overflow"):
		return crash("overflowed the stack")
	case strings.Contains(output, "out of memory"), strings.Contains(output, "cannot allocate memory"):
		return crash("ran out of memory in a huge allocation (the limit is %d MB)", worker.MemoryLimit>>20)
	}
	for line := range strings.Lines(output) {
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			return crash("crashed with %s", strings.TrimSpace(line))
		}
	}
	if status < 0 {
		return crash("was killed by a signal")
	}
	return crash("called os.Exit(%d)", status)
}
