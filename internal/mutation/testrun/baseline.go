package testrun

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// quick is the time below which a test costs little more than its process.
const quick = 25 * time.Millisecond

const flaky = "is flaky: it both passes and fails with no fault"

// clean returns a job that runs tests with no fault.
func (s *Suite) clean(tests selection) job {
	return job{selection: tests, limit: cost{busy: s.options.Timeout, wall: s.options.Timeout}}
}

// measure runs the tests together, as go test does, and then each alone.
func (p *program) measure(ctx context.Context) error {
	whole, plain, err := p.runWhole(ctx)
	if err != nil {
		return err
	}
	p.reads = whole.reads
	if refusal := whole.refusal(allowWrite); refusal != "" {
		p.Notes = append(p.Notes, fmt.Sprintf("the tests of %s pass, though one %s", p.tested.ImportPath, refusal))
	}
	if p.options.together {
		p.whole.sites = append(p.whole.sites, whole.early...)
		if whole.order != nil {
			p.tests = append(plain, p.whole)
		}
		return nil
	}
	for _, site := range whole.early {
		p.pkg.Sites[site].Dropped = "it runs before a fault can be switched on"
	}
	tests, err := p.measureEach(ctx, whole)
	p.tests = append(tests, plain...)
	for _, t := range p.tests {
		t.program, p.whole.exclusive = p, p.whole.exclusive || t.exclusive
	}
	return err
}

// runWhole runs the tests in one process, all but those that turn out to be Uninstrumented.
func (p *program) runWhole(ctx context.Context) (o outcome, plain []*Test, err error) {
	p.whole = &Test{Name: testMain, program: p, selection: selection{pattern: p.options.Run, benchmarks: true}}
	for {
		p.whole.skip = patternOf(plain)
		if o, err = p.measureTest(ctx, p.whole); err != nil {
			return o, nil, err
		}
		if o.passed() {
			break
		}
		if err := p.diagnose(ctx, p.clean(p.whole.selection), o); err != nil {
			return o, nil, err
		}
		for _, name := range o.culprits() {
			if name == testMain || slices.Contains(Names(plain), name) {
				return o, nil, o.blame("fails once the package is instrumented")
			}
			t := &Test{Name: name, Uninstrumented: true, selection: only(name)}
			if _, err := p.measureTest(ctx, t); err != nil { // it fails, but shows what it reaches until then
				return o, nil, err
			}
			plain = append(plain, t)
		}
	}
	for i := 0; i < 3 && o.cost.busy < 8*quick && (i == 0 || o.cost.wall < 8*quick); i++ { // a flaky test is cheap to look for
		if again, err := p.run(ctx, p.clean(p.whole.selection)); err != nil {
			return o, nil, err
		} else if !again.passed() {
			return o, nil, again.blame(flaky)
		}
	}
	return o, plain, nil
}

// diagnose returns what is wrong with the tests of a job that failed, or nil if instrumentation is to blame.
func (p *program) diagnose(ctx context.Context, j job, o outcome) error {
	if o.timedOut() {
		return fmt.Errorf("%s is still running after %v with no fault; raise --timeout, or leave it out with --skip", o.culprits()[0], p.options.Timeout)
	}
	if p.plain == "" {
		err := p.rebuild(ctx, nil, func(binary string) error {
			p.plain = filepath.Join(filepath.Dir(p.binary), "plain", filepath.Base(binary))
			return os.Rename(filepath.Dir(binary), filepath.Dir(p.plain))
		})
		if err != nil {
			return err
		}
	}
	for i := range repeats {
		if j.binary = ""; i%2 == 0 {
			j.binary = p.plain
		}
		switch again, err := p.run(ctx, j); {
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

// testMain is blamed for a failure outside any test.
const testMain = "TestMain"

// culprits names the top-level tests that a failed run is to be blamed on.
func (o *outcome) culprits() []string {
	var names []string
	for _, name := range o.failed {
		names = append(names, parentOf(name))
	}
	switch {
	case names != nil:
		return slices.Compact(slices.Sorted(slices.Values(names)))
	case o.current != "" && !o.ended(parentOf(o.current)):
		return []string{parentOf(o.current)}
	}
	return []string{testMain}
}

func (o *outcome) blame(what string) error {
	if refusal := o.refusal(allowWrite); refusal != "" {
		what += ", and " + refusal
	}
	lines := strings.Split(strings.TrimSpace(string(o.log)+string(o.crash)), "\n")
	return fmt.Errorf("%s %s; fix it, or leave it out with --skip:\n\t%s", strings.Join(o.culprits(), ", "), what, strings.Join(lines[:min(len(lines), 12)], "\n\t"))
}
