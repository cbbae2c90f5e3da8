package harness

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/metamorph-go/metamorph/internal/harness/confine"
	"github.com/metamorph-go/metamorph/internal/harness/proc"
	"github.com/metamorph-go/metamorph/internal/harness/proc/limit"
	"github.com/metamorph-go/metamorph/internal/harness/worker"
	"github.com/metamorph-go/metamorph/internal/law"
)

// The limits that a worker cannot watch by itself, in time by the clock.
const (
	// startLimit bounds the initialisation of the user's package.
	startLimit = time.Minute
	// answerLimit bounds a call that keeps the worker's watchdog from running, as a loop in assembly does.
	answerLimit = 7 * worker.IdleLimit
)

// A StartError says that a package ended its process before any function was called.
type StartError struct{ path, cause string }

func (e *StartError) Error() string {
	return fmt.Sprintf("%s does not start: its initialisation %s", e.path, e.cause)
}

// A process is a running worker.
type process struct {
	cmd      *proc.Cmd
	pipes    [2]*os.File
	requests *bufio.Writer
	replies  *bufio.Reader
	output   proc.Head
	share    time.Duration    // its calls get one part in so many of their time
	greeting string           // the start of the output, which no call printed
	refused  []confine.Effect // once it has ended

	deadline *time.Timer
	received atomic.Int64
	stuck    atomic.Bool // it was killed at a deadline
}

func (program *Program) start(ctx context.Context, hasty bool) (*process, error) {
	p := &process{cmd: proc.Command(ctx, program.binary), share: 1, greeting: program.greeting}
	if hasty {
		p.share = worker.HastyShare
	}
	var err error
	if p.cmd.Dir, err = os.MkdirTemp(program.workspace.Scratch, ""); err != nil {
		return nil, err
	}
	if program.confined {
		p.cmd.Policy = &confine.Policy{Scratch: p.cmd.Dir}
	}
	requestsIn, requestsOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	repliesIn, repliesOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, requestsIn.Close(), requestsOut.Close())
	}
	p.pipes = [2]*os.File{requestsOut, repliesIn}
	p.requests, p.replies = bufio.NewWriter(requestsOut), bufio.NewReader(repliesIn)
	in, errIn := p.cmd.Inherit(requestsIn)
	out, errOut := p.cmd.Inherit(repliesOut)
	p.cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%d %d %d", worker.PipesVariable, in, out, p.share), "GOMAXPROCS=1", "GOTRACEBACK=none")
	p.cmd.Stdout, p.cmd.Stderr = &p.output, &p.output
	if err := errors.Join(errIn, errOut, p.cmd.Start(), requestsIn.Close(), repliesOut.Close()); err != nil {
		return nil, errors.Join(err, requestsOut.Close(), repliesIn.Close())
	}
	repliesIn.Fd() // makes reads block, which halves the cost of a call
	p.deadline = time.AfterFunc(startLimit, p.giveUp)
	if _, ok := p.receive(); !ok {
		cause, _ := p.wait()
		if p.refused != nil {
			cause.Message += fmt.Sprintf(", after it was not let %v; pass --allow-effects to let it", p.refused[0])
		}
		return nil, &StartError{program.Package.PkgPath, cause.Message}
	}
	p.cmd.Seal()
	return p, nil
}

// exchange sends a request, and reports false if the worker died before its reply.
func (p *process) exchange(request *worker.Message, limit time.Duration) (worker.Message, bool) {
	p.deadline.Reset(limit)
	_ = request.Send(p.requests) // if it fails, so does receive
	return p.receive()
}

func (p *process) receive() (worker.Message, bool) {
	reply, err := worker.Receive(p.replies)
	p.deadline.Stop()
	p.received.Add(1)
	return reply, err == nil
}

// giveUp kills the worker at a deadline. It first waits a little, since the
// deadline may have passed only because this process was suspended.
func (p *process) giveUp() {
	before := p.received.Load()
	if time.Sleep(time.Second); p.received.Load() == before {
		p.stuck.Store(true)
		p.kill()
	}
}

func (p *process) kill() { _ = p.cmd.Kill() } // it may be dead already

// wait waits for the worker to end, and returns why it did and what it printed.
func (p *process) wait() (law.Outcome, string) {
	_, _, _ = p.pipes[0].Close(), p.pipes[1].Close(), p.cmd.Wait() // the status tells all
	p.refused = p.cmd.Refused()
	for i, effect := range p.refused { // the scratch folder means nothing to the user
		if _, name, ok := strings.Cut(effect.Target, filepath.Join(filepath.Base(filepath.Dir(p.cmd.Dir)), filepath.Base(p.cmd.Dir))); ok {
			p.refused[i].Target = "the file " + filepath.Base(name)
		}
	}
	_ = os.RemoveAll(p.cmd.Dir) // what is left goes with the workspace
	output := strings.TrimPrefix(string(p.output), p.greeting)
	if p.stuck.Load() {
		return law.Outcome{Failure: law.Hung, Message: "did not return and had to be killed, as in an endless loop"}, output
	}
	return p.causeOfDeath(output), output
}

func (p *process) causeOfDeath(output string) law.Outcome {
	status := p.cmd.ProcessState.ExitCode()
	crash := func(format string, args ...any) law.Outcome {
		return law.Outcome{Failure: law.Crashed, Message: fmt.Sprintf(format, args...)}
	}
	switch {
	case status == limit.StatusBusy:
		return law.Outcome{Failure: law.Hung, Message: fmt.Sprintf("ran for over %v, as in an endless loop", worker.TimeLimit/p.share)}
	case status == limit.StatusIdle:
		return law.Outcome{Failure: law.Hung, Message: fmt.Sprintf("was blocked for over %v", worker.IdleLimit/p.share)}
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
