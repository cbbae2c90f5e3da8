package testrun

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/metamorph-go/metamorph/internal/harness/confine"
	"github.com/metamorph-go/metamorph/internal/harness/proc"
	"github.com/metamorph-go/metamorph/internal/harness/proc/limit"
	"github.com/metamorph-go/metamorph/internal/mutation/testrun/monitor"
)

// A cost is what a run takes, or may take. In a limit, zero means none.
type cost struct {
	steps      int64
	busy, wall time.Duration
	memory     int64 // mebibytes that are known to suffice
}

// limit returns what a faulty run may take, if a clean one takes c.
func (s *Suite) limit(c cost) cost {
	// Goroutines on different cores lose some of each other's steps.
	return cost{
		steps:  c.steps * int64(max(5, 2*runtime.NumCPU())),
		busy:   5*c.busy + s.options.FaultTimeout,
		wall:   5*c.wall + s.options.FaultTimeout,
		memory: 2 * c.memory,
	}
}

// A job is one start of a test binary.
type job struct {
	selection
	binary    string            // empty for the instrumented one
	choices   map[int]int       // by site
	files     map[string][]byte // to replace in the sandbox's copy of the package
	traced    siteRange
	limit     cost
	failFast  bool
	exclusive bool
	survey    bool // log the inputs, and tell which tests reach a site
}

// A siteRange is the sites from first up to end.
type siteRange struct{ first, end int }

// An outcome is what came of a job.
type outcome struct {
	transcript
	status  int
	cost    cost
	sites   []int  // the traced ones that were reached
	early   []int  // those reached before the monitor started
	parts   []part // of a survey: what came before the first test, and then after the start of each
	reads   readings
	refused []confine.Effect
}

// A part is what a stretch of a run reached, and how often its loops turned.
type part struct {
	sites []int
	steps int64
}

func (o *outcome) passed() bool { return o.status == 0 && o.failed == nil }

func (o *outcome) timedOut() bool {
	return o.status == limit.StatusBusy || o.status == limit.StatusIdle
}

func (o *outcome) outOfMemory() bool {
	return slices.ContainsFunc([]string{"out of memory", "stack overflow", "cannot allocate", "new OS thread", "pthread_create"},
		func(sign string) bool { return bytes.Contains(o.crash, []byte(sign)) })
}

// run waits for a sandbox, and does the job in it.
func (p *program) run(ctx context.Context, j job) (outcome, error) {
	slot := <-p.slots
	defer func() { p.slots <- slot }()
	if j.exclusive {
		p.running.Lock()
		defer p.running.Unlock()
	} else {
		p.running.RLock()
		defer p.running.RUnlock()
	}
	if p.flags.sanitized { // its shadow memory is far past any limit
		j.limit.memory = 0
	}
	box := p.sandboxes[slot]
	binary, err := box.ready(cmp.Or(j.binary, p.binary), j.plan(), j.files)
	if err != nil {
		return outcome{}, err
	}
	// The monitor keeps time. This is for a process so broken that it cannot.
	backstop, cancel := context.WithTimeout(ctx, time.Minute+10*(j.limit.busy+j.limit.wall))
	defer cancel()

	args := slices.Concat(p.flags.exec, []string{binary, "-test.paniconexit0", fmt.Sprint("-test.timeout=", max(p.options.Timeout, DefaultTimeout))}, p.flags.test,
		[]string{"-test.v=test2json", "-test.run=" + j.pattern, "-test.skip=" + either(p.skip, j.skip), fmt.Sprint("-test.failfast=", j.failFast)})
	if j.benchmarks {
		args = append(args, p.flags.bench...)
	}
	cmd := proc.Command(backstop, args[0], args[1:]...)
	cmd.Dir = box.dir
	cmd.Env = slices.Concat(cmd.Environ(), p.flags.env, []string{"TMPDIR=" + box.temp, "TMP=" + box.temp})
	if !p.config.AllowEffects {
		cmd.Policy = &confine.Policy{Scratch: box.scratch, Writable: p.options.Writable, Tests: true}
	}
	o, err := execute(cmd)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return o, err
	}
	if backstop.Err() != nil {
		o.status = limit.StatusIdle
	}
	if j.survey && o.passed() {
		o.reads = box.readInputs()
	}
	if j.traced != (siteRange{}) {
		err = o.readTrace(filepath.Join(box.root, monitor.TraceFile))
	}
	return o, err
}

// execute runs a test binary. It is an error only if that cannot start.
func execute(cmd *proc.Cmd) (outcome, error) {
	var o outcome
	cmd.Stdout, cmd.Stderr = &o.transcript, &o.transcript
	start := time.Now()
	err := cmd.Run()
	if cmd.ProcessState == nil {
		return o, err
	}
	o.status, o.refused = cmd.ProcessState.ExitCode(), cmd.Refused()
	o.cost = cost{busy: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), wall: time.Since(start)}
	if errors.Is(err, exec.ErrWaitDelay) {
		o.cost.wall -= cmd.WaitDelay
	}
	return o, nil
}

// plan returns the text of monitor.PlanFile.
func (j job) plan() string {
	numbers := []int64{
		monitor.PlanFirstTraced: int64(j.traced.first),
		monitor.PlanEndTraced:   int64(j.traced.end),
		monitor.PlanSteps:       j.limit.steps,
		monitor.PlanBusy:        j.limit.busy.Milliseconds(),
		monitor.PlanIdle:        j.limit.wall.Milliseconds(),
		monitor.PlanMemory:      j.limit.memory,
	}
	if j.survey {
		numbers[monitor.PlanSurvey] = 1
	}
	for site, choice := range j.choices {
		numbers = append(numbers, int64(site), int64(choice))
	}
	return strings.Trim(fmt.Sprint(numbers), "[]") + " "
}

// readTrace reads the monitor's records.
func (o *outcome) readTrace(path string) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) { // the process died before the monitor started
		return nil
	}
	o.parts = make([]part, 1)
	for ; len(data) >= 4; data = data[4:] {
		switch n, last := int(data[1])|int(data[2])<<8|int(data[3])<<16, &o.parts[len(o.parts)-1]; data[0] {
		case monitor.RecordReached:
			last.sites = append(last.sites, n)
		case monitor.RecordEarly:
			o.early = append(o.early, n)
		case monitor.RecordSteps:
			last.steps = max(last.steps, 2<<min(n, 48))
		case monitor.RecordBegan:
			o.parts = append(o.parts, part{})
		}
	}
	for _, part := range o.parts {
		o.sites, o.cost.steps = append(o.sites, part.sites...), o.cost.steps+part.steps
	}
	o.sites = distinct(o.sites)
	return err
}

// distinct sorts some sites, and drops the repeats. A test may start its own binary, which reaches them again.
func distinct(sites []int) []int {
	slices.Sort(sites)
	return slices.Compact(sites)
}
