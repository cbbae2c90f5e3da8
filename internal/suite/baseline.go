package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	quick        = 25 * time.Millisecond // a test that takes less costs little more than its process
	mostSubtests = 200                   // more are not told apart: each repeats its parent's work
	leastMemory  = 384                   // mebibytes
)

// sound returns a job that runs tests with no fault.
func (s *Suite) sound(pattern string) job {
	return job{pattern: pattern, limit: cost{busy: s.options.Timeout, wall: s.options.Timeout}}
}

// measure runs the tests together, as go test does, and then each alone.
func (s *Suite) measure(ctx context.Context) error {
	whole, plain, err := s.runWhole(ctx)
	if err != nil {
		return err
	}
	s.Inputs = whole.inputs
	var parents []string
	subtests := map[string][]string{}
	for _, name := range whole.started {
		if parent := parentOf(name); parent == name {
			parents = append(parents, name)
		} else {
			subtests[parent] = append(subtests[parent], name)
		}
	}
	tests, errs := make([][]*Test, len(parents)), make([]error, len(parents))
	var group errgroup.Group
	group.SetLimit(s.options.Jobs)
	for i, name := range parents {
		group.Go(func() error {
			tests[i], errs[i] = s.measureParent(ctx, parents[:i], name, subtests[name])
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs, so that every flaky test is named
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.Tests = append(slices.Concat(tests...), plain...)
	for _, t := range s.Tests {
		if t.Plain {
			s.Notes = append(s.Notes, t.Name+" fails once the package is instrumented, as a test of allocation may; it can judge only a fault that is built alone")
		}
		if t.exclusive {
			s.Notes = append(s.Notes, t.Name+" failed beside other processes, and so runs alone; it may be flaky")
		}
	}
	if s.Tests == nil && s.options.Run != "" {
		s.Notes = append(s.Notes, fmt.Sprintf("no test matches --run %q", s.options.Run))
	} else if s.Tests == nil {
		s.Notes = append(s.Notes, "there are no tests")
	}
	return errors.Join(errs...)
}

// runWhole runs the tests in one process, all but those that turn out to be Plain.
func (s *Suite) runWhole(ctx context.Context) (o outcome, plain []*Test, err error) {
	j := s.sound(s.options.Run)
	j.logInputs = true
	for {
		j.skip = Pattern(Names(plain)...)
		if o, err = s.run(ctx, j); err != nil {
			return o, nil, err
		}
		if o.passed() {
			break
		}
		if err := s.diagnose(ctx, j, o); err != nil {
			return o, nil, err
		}
		for _, name := range o.culprits() {
			if name == "TestMain" || slices.Contains(Names(plain), name) {
				return o, nil, o.blame("fails once the package is instrumented")
			}
			t := &Test{Name: name, Plain: true, pattern: Pattern(name)}
			if _, err := s.measureTest(ctx, t); err != nil { // it fails, but shows what it reaches until then
				return o, nil, err
			}
			plain = append(plain, t)
		}
	}
	for i := 0; i < 3 && o.cost.wall < 8*quick; i++ { // a flaky test is cheap to look for
		if again, err := s.run(ctx, j); err != nil {
			return o, nil, err
		} else if !again.passed() {
			return o, nil, again.blame(flaky)
		}
	}
	return o, plain, nil
}

// diagnose returns what is wrong with the tests of a job that failed, or nil if instrumentation is to blame.
func (s *Suite) diagnose(ctx context.Context, j job, o outcome) error {
	if o.timedOut() {
		return fmt.Errorf("%s is still running after %v with no fault; raise --timeout, or leave it out with --skip", o.culprits()[0], s.options.Timeout)
	}
	if s.plain == "" {
		s.plain = filepath.Join(s.workspace.Scratch, "plain.test.exe")
		if err := s.Rebuild(ctx, nil, func(f Fault) error { return os.Rename(f.binary, s.plain) }); err != nil {
			return err
		}
	}
	for i := range repeats {
		if j.binary = ""; i%2 == 0 {
			j.binary = s.plain
		}
		switch again, err := s.run(ctx, j); {
		case err != nil:
			return err
		case j.binary == "" && again.passed():
			return o.blame(flaky)
		case j.binary != "" && !again.passed() && i > 0:
			return again.blame(flaky)
		case j.binary != "" && !again.passed():
			return again.blame("fails with no fault")
		}
	}
	return nil
}

// culprits names the top-level tests that a failed run is to be blamed on.
func (o *outcome) culprits() []string {
	var names []string
	for _, name := range o.failed {
		names = append(names, parentOf(name))
	}
	switch {
	case names != nil:
		return slices.Compact(slices.Sorted(slices.Values(names)))
	case o.current != "" && !o.ended[parentOf(o.current)]:
		return []string{parentOf(o.current)}
	}
	return []string{"TestMain"}
}

func (o *outcome) blame(what string) error {
	lines := strings.Split(strings.TrimSpace(string(o.log)+string(o.crash)), "\n")
	return fmt.Errorf("%s %s; fix it, or leave it out with --skip:\n\t%s", strings.Join(o.culprits(), ", "), what, strings.Join(lines[:min(len(lines), 12)], "\n\t"))
}

// measureParent returns a top-level test, or else its subtests.
func (s *Suite) measureParent(ctx context.Context, earlier []string, name string, subtests []string) ([]*Test, error) {
	if s.options.Subtests && 0 < len(subtests) && len(subtests) <= mostSubtests {
		if tests, err := s.measureSubtests(ctx, subtests); tests != nil || err != nil {
			return tests, err
		}
	}
	t := &Test{Name: name, pattern: Pattern(name)}
	if strings.Contains(s.options.Run, "/") && subtests != nil {
		t.pattern = Pattern(subtests...)
	}
	o, err := s.measureTest(ctx, t)
	if err != nil || o.passed() {
		return []*Test{t}, err
	}
	// It passed among the others. It may need the machine to itself, or the earlier tests.
	for _, way := range []Test{
		{Name: name, pattern: t.pattern, exclusive: true},
		{Name: name, pattern: Pattern(append(slices.Clip(earlier), name)...)},
	} {
		passes, err := s.passes(ctx, &way)
		if err != nil || passes == repeats {
			return []*Test{&way}, err
		}
		if passes > 0 {
			break
		}
	}
	return nil, o.blame(flaky)
}

const flaky = "is flaky: it both passes and fails with no fault"

// repeats is how often a test that has failed once must pass to be trusted.
const repeats = 8

// passes measures t until it fails, and returns how often it passed.
func (s *Suite) passes(ctx context.Context, t *Test) (int, error) {
	for n := range repeats {
		if o, err := s.measureTest(ctx, t); err != nil || !o.passed() {
			return n, err
		}
	}
	return repeats, nil
}

// measureSubtests returns nil unless each passes alone.
func (s *Suite) measureSubtests(ctx context.Context, names []string) ([]*Test, error) {
	var tests []*Test
	for _, name := range names {
		t := &Test{Name: name, pattern: Pattern(name)}
		if o, err := s.measureTest(ctx, t); err != nil || !o.passed() || !o.seen[name] {
			return nil, err
		}
		tests = append(tests, t)
	}
	return tests, nil
}

// measureTest fills in the sites and the cost of t, if it passes.
func (s *Suite) measureTest(ctx context.Context, t *Test) (outcome, error) {
	j := s.sound(t.pattern)
	j.Trace, j.exclusive, j.limit.memory = true, t.exclusive, leastMemory
	o, err := s.run(ctx, j)
	for err == nil && !o.passed() && o.outOfMemory() && j.limit.memory < 1<<20 {
		j.limit.memory *= 4
		o, err = s.run(ctx, j)
	}
	t.sites, t.cost = o.sites, o.cost
	t.cost.memory = j.limit.memory
	return o, err
}
