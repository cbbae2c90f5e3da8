package suite

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/metamorph-go/metamorph/internal/proc"
	"github.com/metamorph-go/metamorph/internal/suite/probe"
)

// A cost is what a run takes, or may take. In a limit, zero means none.
type cost struct {
	steps      int64
	busy, wall time.Duration
	memory     int64 // mebibytes that are known to suffice
}

// limit returns what a faulty run may take, if a sound one takes c.
func (c cost) limit() cost {
	// Goroutines on different cores lose some of each other's steps.
	return cost{
		steps:  c.steps*int64(max(5, 2*runtime.NumCPU())) + 10_000_000,
		busy:   5*c.busy + 2*time.Second,
		wall:   5*c.wall + 2*time.Second,
		memory: 2 * c.memory,
	}
}

// A job is one start of a test binary.
type job struct {
	Fault
	pattern   string
	skip      string // besides Options.Skip
	limit     cost
	failFast  bool
	exclusive bool
	logInputs bool
}

// An outcome is what came of a job.
type outcome struct {
	transcript
	status int
	cost   cost
	sites  []int // that were reached, if the job was traced
	inputs []Input
}

func (o *outcome) passed() bool { return o.status == 0 && o.failed == nil }

func (o *outcome) timedOut() bool {
	return o.status == probe.StatusBusy || o.status == probe.StatusIdle
}

func (o *outcome) outOfMemory() bool {
	return slices.ContainsFunc([]string{"out of memory", "stack overflow", "cannot allocate", "new OS thread", "pthread_create"},
		func(sign string) bool { return bytes.Contains(o.crash, []byte(sign)) })
}

func (s *Suite) run(ctx context.Context, j job) (outcome, error) {
	box := <-s.sandboxes
	defer func() { s.sandboxes <- box }()
	if j.exclusive {
		s.running.Lock()
		defer s.running.Unlock()
	} else {
		s.running.RLock()
		defer s.running.RUnlock()
	}
	if err := box.reset(); err != nil {
		return outcome{}, err
	}
	// The probe keeps time. This is for a process so broken that it cannot.
	backstop, cancel := context.WithTimeout(ctx, time.Minute+20*(j.limit.busy+j.limit.wall))
	defer cancel()

	cmd := proc.Command(backstop, cmp.Or(j.binary, s.binary), "-test.v=test2json", "-test.paniconexit0",
		"-test.run="+j.pattern, "-test.skip="+strings.Trim(s.options.Skip+"|"+j.skip, "|"), fmt.Sprint("-test.failfast=", j.failFast))
	traceFile, logFile := "", filepath.Join(box.root, "inputs")
	if j.Trace {
		traceFile = filepath.Join(box.root, "trace")
		if err := os.WriteFile(traceFile, nil, 0o600); err != nil {
			return outcome{}, err
		}
	}
	if j.logInputs {
		cmd.Args = append(cmd.Args, "-test.testlogfile="+logFile)
	}
	var o outcome
	cmd.Dir, cmd.Stdout, cmd.Stderr = box.dir, &o.transcript, &o.transcript
	cmd.Env = append(cmd.Environ(), "TMPDIR="+box.temp, "TMP="+box.temp, probe.PlanVariable+"="+s.plan(j), probe.TraceVariable+"="+traceFile)
	start := time.Now()
	err := cmd.Run()
	if cmd.ProcessState == nil {
		return o, cmp.Or(ctx.Err(), err)
	}
	_ = proc.Kill(cmd) // whatever the tests started and left; usually nothing
	o.status = cmd.ProcessState.ExitCode()
	o.cost = cost{busy: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), wall: time.Since(start)}
	if errors.Is(err, exec.ErrWaitDelay) {
		o.cost.wall -= cmd.WaitDelay
	}
	switch {
	case ctx.Err() != nil:
		return o, ctx.Err()
	case backstop.Err() != nil:
		o.status = probe.StatusIdle
	}
	if j.logInputs && o.passed() {
		o.inputs = box.readInputs(logFile)
	}
	if j.Trace {
		return o, o.readTrace(traceFile)
	}
	return o, nil
}

func (s *Suite) plan(j job) string {
	numbers := []int64{
		probe.PlanSites:  int64(len(s.pkg.Sites)),
		probe.PlanSteps:  j.limit.steps,
		probe.PlanBusy:   j.limit.busy.Milliseconds(),
		probe.PlanIdle:   j.limit.wall.Milliseconds(),
		probe.PlanMemory: j.limit.memory,
	}
	for site, choice := range j.Choices {
		numbers = append(numbers, int64(site), int64(choice))
	}
	return strings.Trim(fmt.Sprint(numbers), "[]") + " "
}

func (o *outcome) readTrace(path string) error {
	data, err := os.ReadFile(path)
	for ; len(data) >= 4; data = data[4:] {
		if n := int(binary.LittleEndian.Uint32(data)); n < probe.MaxSites {
			o.sites = append(o.sites, n)
		} else {
			o.cost.steps = max(o.cost.steps, 2<<min(n-probe.MaxSites, 48))
		}
	}
	slices.Sort(o.sites)
	o.sites = slices.Compact(o.sites)
	return err
}
