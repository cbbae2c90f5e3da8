package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/metamorph-go/metamorph/internal/suite/probe"
)

// A Fault is a departure from the original program.
type Fault struct {
	Choices map[int]int // what At yields, by site; each from 1 to 32767
	Trace   bool        // asks for Verdict.Reached

	binary string // if it was built for this fault alone
}

// A Verdict is what some tests made of a fault.
type Verdict struct {
	Failed   []*Test
	TimedOut bool   // none of them failed but by running or waiting past its limit
	Reason   string // why the first failed, unless by its own report
	Reached  []int  // sites
}

// Try runs tests against a fault, the quick ones first, until one fails.
func (s *Suite) Try(ctx context.Context, f Fault, tests []*Test) (Verdict, error) {
	return s.try(ctx, f, tests, true)
}

// TryAll is like Try, but finds every test that fails.
func (s *Suite) TryAll(ctx context.Context, f Fault, tests []*Test) (Verdict, error) {
	return s.try(ctx, f, tests, false)
}

func (s *Suite) try(ctx context.Context, f Fault, tests []*Test, failFast bool) (Verdict, error) {
	var v Verdict
	for queue := batches(tests); len(queue) > 0 && (v.Failed == nil || !failFast); {
		batch := queue[0]
		queue = queue[1:]
		j := jobFor(batch)
		j.Fault, j.failFast = f, failFast
		o, trusted, err := s.runChecked(ctx, j, batch)
		if err != nil {
			return v, err
		}
		v.Reached = append(v.Reached, o.sites...)
		if o.passed() {
			continue
		}
		failed, unknown := o.sort(batch)
		if !trusted {
			failed, unknown = nil, batch
		}
		if failed != nil {
			if v.Failed == nil {
				v.TimedOut, v.Reason = true, o.reason()
			}
			v.TimedOut = v.TimedOut && o.timedOut() && o.failed == nil
			v.Failed = append(v.Failed, failed...)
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

// Split separates the tests that are not Plain from those that are.
func Split(tests []*Test) (switchable, plain []*Test) {
	for _, t := range tests {
		if t.Plain {
			plain = append(plain, t)
		} else {
			switchable = append(switchable, t)
		}
	}
	return switchable, plain
}

// batches groups quick tests, to save processes. Slow ones follow, each alone; among
// those of like cost, one that reaches little is more likely to be about what it reaches.
func batches(tests []*Test) [][]*Test {
	const most = 100 // keeps the command line short
	var all, slow [][]*Test
	for _, t := range tests {
		last := len(all) - 1
		switch {
		case t.rank() > 0 || t.Plain || t.exclusive || t.pattern != Pattern(t.Name):
			slow = append(slow, []*Test{t})
		case last >= 0 && len(all[last]) < most && all[last][0].family() == t.family():
			all[last] = append(all[last], t)
		default:
			all = append(all, []*Test{t})
		}
	}
	slices.SortStableFunc(slow, func(a, b []*Test) int {
		return cmp.Or(a[0].rank()-b[0].rank(), len(a[0].sites)-len(b[0].sites))
	})
	return append(all, slow...)
}

// rank is the order of magnitude of a test's time: 0 if it is quick.
// The clock counts for less than the processor, since it depends on the machine's load.
func (t *Test) rank() int {
	rank := 0
	for limit := quick; max(t.cost.busy, t.cost.wall/4) > limit; limit *= 4 {
		rank++
	}
	return rank
}

// family is the parent of a subtest, and empty for any other test.
func (t *Test) family() string { return t.Name[:max(strings.Index(t.Name, "/"), 0)] }

func jobFor(batch []*Test) job {
	var sum cost
	for _, t := range batch {
		sum = cost{sum.steps + t.cost.steps, sum.busy + t.cost.busy, sum.wall + t.cost.wall, max(sum.memory, t.cost.memory)}
	}
	j := job{pattern: batch[0].pattern, limit: sum.limit(), exclusive: batch[0].exclusive}
	if len(batch) > 1 {
		j.pattern = Pattern(Names(batch)...)
	}
	return j
}

// runChecked runs a job, and if that fails makes sure that the fault is the cause.
// A batch is not trusted if its tests, though each passes alone, fail together.
func (s *Suite) runChecked(ctx context.Context, j job, batch []*Test) (o outcome, trusted bool, err error) {
	if o, err = s.run(ctx, j); err != nil || o.passed() {
		return o, true, err
	}
	control := func() (outcome, error) {
		sound := s.sound(j.pattern)
		sound.exclusive, sound.limit.memory = j.exclusive, j.limit.memory
		if batch[0].Plain {
			sound.binary = s.plain
		}
		return s.run(ctx, sound)
	}
	if o.status != probe.StatusIdle { // how long a wait should be depends on the load at the time
		once, _ := s.controls.LoadOrStore(j.pattern, sync.OnceValues(control))
		control = once.(func() (outcome, error))
	}
	sound, err := control()
	switch wall := sound.cost.limit().wall; {
	case err != nil:
	case !sound.passed() && len(batch) > 1:
		return o, false, nil
	case !sound.passed():
		err = fmt.Errorf("%s: %w", s.pkg.PkgPath, sound.blame("is flaky, or cannot run beside itself as --jobs above 1 needs"))
	case o.status == probe.StatusIdle && wall > j.limit.wall+time.Second, o.status < 0: // or someone else ended it
		j.limit.wall = max(j.limit.wall, wall)
		o, err = s.run(ctx, j)
	}
	return o, true, err
}

// sort says which tests of a failed run failed, and of which it tells nothing.
func (o *outcome) sort(batch []*Test) (failed, unknown []*Test) {
	if len(batch) == 1 {
		return batch, nil
	}
	unfinished := slices.DeleteFunc(slices.Clone(batch), func(t *Test) bool { return o.ended[t.Name] })
	for _, t := range batch {
		// If the process died, and in a test that had none beside it, that test is to blame.
		alone := o.seen[t.Name] && !slices.ContainsFunc(unfinished, func(u *Test) bool { return u != t && o.seen[u.Name] })
		switch {
		case slices.Contains(o.failed, t.Name), !o.ended[t.Name] && alone && o.failed == nil:
			failed = append(failed, t)
		case !o.ended[t.Name]:
			unknown = append(unknown, t)
		}
	}
	if failed == nil { // the failure is that of a parent, of TestMain or of initialisation
		return nil, batch
	}
	return failed, unknown
}

func (o *outcome) reason() string {
	switch first, _, _ := strings.Cut(string(o.crash), "\n"); {
	case o.status == probe.StatusBusy && o.failed == nil:
		return "it runs without end"
	case o.status == probe.StatusIdle && o.failed == nil:
		return "it waits without end"
	case o.outOfMemory():
		return "it runs out of memory or stack"
	default:
		return first
	}
}
