package testrun

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/metamorph-go/metamorph/internal/harness/proc/limit"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
)

// A Fault is a departure from the original program.
type Fault struct {
	Choices map[int]int       // what At yields, by site; each from 1 to 32767. Nil if only Files can make the fault
	Files   map[string][]byte // the same fault as edited source files, by base name; for Judge
	Watch   *instrument.Site  // for Verdict.Reached in Try
	// Infected, if not nil, is a site that a run with no fault reaches wherever
	// the fault would first make a difference. Judge needs no test that misses it.
	Infected *instrument.Site
	// Runaway, if not zero, is how many turns beyond several times the usual number count
	// as an endless loop. They show that long before the time does.
	Runaway int64

	binary string // if it was built for this fault alone
}

// A Verdict is what some tests made of a fault.
type Verdict struct {
	Failed   []*Test
	TimedOut bool   // none of them failed but by running or waiting past its limit
	Reason   string // why the first failed, unless by its own report
	Reached  bool   // the fault, or the site that it watches
}

// add adds what further tests found.
func (v *Verdict) add(more Verdict) {
	if v.Failed == nil || v.TimedOut && more.Failed != nil && !more.TimedOut {
		v.TimedOut, v.Reason = more.TimedOut, more.Reason
	}
	v.Failed, v.Reached = append(v.Failed, more.Failed...), v.Reached || more.Reached
}

// Try runs one test, which must not be Uninstrumented, against a fault.
func (t *Test) Try(ctx context.Context, f Fault) (Verdict, error) {
	return t.program.try(ctx, f, []*Test{t}, true)
}

// try runs tests against a fault, the quick ones first.
func (p *program) try(ctx context.Context, f Fault, tests []*Test, failFast bool) (Verdict, error) {
	var v Verdict
	for queue := batches(p.latest(tests)); len(queue) > 0 && (v.Failed == nil || !failFast); {
		batch := queue[0]
		queue = queue[1:]
		j := p.jobFor(f, batch)
		j.failFast = failFast
		o, trusted, err := p.runChecked(ctx, j, batch)
		if err != nil {
			return v, err
		}
		v.Reached = v.Reached || o.sites != nil
		if o.passed() {
			continue
		}
		if t := batch[0]; !trusted && len(batch) == 1 && t.measure != nil { // it needs special care, or is flaky
			measured, err := t.replace()
			if err != nil {
				return v, fmt.Errorf("%s: %w", p.tested.ImportPath, err)
			}
			queue = append(queue, []*Test{measured})
			continue
		}
		failed, unknown := o.attribute(batch)
		if !trusted {
			failed, unknown = nil, batch
		}
		if failed != nil {
			v.add(o.verdict(failed))
		}
		if failed != nil && unknown != nil {
			queue = append(queue, unknown)
		} else {
			queue = slices.AppendSeq(queue, slices.Chunk(unknown, 1))
		}
	}
	slices.SortFunc(v.Failed, func(a, b *Test) int { return a.index - b.index })
	return v, nil
}

// Split separates the tests that are not Uninstrumented from those that are.
func Split(tests []*Test) (switchable, plain []*Test) {
	for _, t := range tests {
		if t.Uninstrumented {
			plain = append(plain, t)
		} else {
			switchable = append(switchable, t)
		}
	}
	return switchable, plain
}

// runChecked runs a job, and if that fails makes sure that the fault is the cause.
// The run is not trusted if its choice of tests, which was never measured, fails with no fault.
func (p *program) runChecked(ctx context.Context, j job, batch []*Test) (o outcome, trusted bool, err error) {
	if o, err = p.run(ctx, j); err != nil || o.passed() {
		return o, true, err
	}
	// How long a wait should be depends on the load at the time.
	waited := o.status == limit.StatusIdle
	clean, err := p.control(ctx, j, batch[0].Uninstrumented, waited)
	switch {
	case err != nil:
		return o, false, err
	case !clean.passed() && (len(batch) > 1 || j.skip != batch[0].skip || batch[0].measure != nil):
		return o, false, nil
	case !clean.passed():
		return o, false, fmt.Errorf("%s: %w", p.tested.ImportPath, clean.blame("is flaky, or cannot run beside itself as --jobs above 1 needs"))
	}
	wall, endedByAnother := p.limit(clean.cost).wall, o.status < 0
	if waited && wall > j.limit.wall+time.Second || endedByAnother {
		j.limit.wall = max(j.limit.wall, wall)
		o, err = p.run(ctx, j)
	}
	return o, true, err
}

// control runs the tests of a job with no fault. Unless afresh, it does so only the first time that it is asked.
func (p *program) control(ctx context.Context, j job, plain, afresh bool) (outcome, error) {
	clean := p.clean(j.selection)
	clean.exclusive, clean.failFast, clean.limit.memory = j.exclusive, j.failFast, j.limit.memory
	if plain {
		clean.binary = p.plain
	}
	if afresh {
		return p.run(ctx, clean)
	}
	once, _ := p.controls.LoadOrStore(j.selection, sync.OnceValues(func() (outcome, error) { return p.run(ctx, clean) }))
	return once.(func() (outcome, error))()
}

// attribute says which tests of a failed run failed, and of which it tells nothing.
func (o *outcome) attribute(batch []*Test) (failed, unknown []*Test) {
	if len(batch) == 1 {
		return batch, nil
	}
	unfinished := slices.DeleteFunc(slices.Clone(batch), func(t *Test) bool { return o.ended(t.Name) })
	for _, t := range batch {
		// If the process died, and in a test that had none beside it, that test is to blame.
		alone := o.began[t.Name] && !slices.ContainsFunc(unfinished, func(u *Test) bool { return u != t && o.began[u.Name] })
		switch {
		case slices.Contains(o.failed, t.Name), !o.ended(t.Name) && alone && o.failed == nil:
			failed = append(failed, t)
		case !o.ended(t.Name):
			unknown = append(unknown, t)
		}
	}
	if failed == nil { // the failure is that of a parent, of TestMain or of initialisation
		return nil, batch
	}
	return failed, unknown
}

func (o *outcome) verdict(failed []*Test) Verdict {
	return Verdict{Failed: failed, TimedOut: o.timedOut() && o.failed == nil, Reason: o.reason()}
}

func (o *outcome) reason() string {
	switch first, _, _ := strings.Cut(string(o.crash), "\n"); {
	case o.status == limit.StatusBusy && o.failed == nil:
		return "it runs without end"
	case o.status == limit.StatusIdle && o.failed == nil:
		return "it waits without end"
	case o.refused != nil && o.crash == nil:
		return "it was not allowed to " + o.refused[0].String()
	case o.outOfMemory():
		return "it runs out of memory or stack"
	default:
		return first
	}
}
