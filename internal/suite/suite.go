// Package suite runs a package's own tests many times over, each time with a
// different fault switched on.
//
// The caller instruments the package with sites that ask At what to do. Open
// builds the tests once, and learns which of them reach each site and what each
// costs. Try then runs some tests against one fault: in a fresh process, in a
// copy of the package's folder, and within limits that follow from those costs.
package suite

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/metamorph-go/metamorph/internal/instrument"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/overlay"
)

// Options say which tests to use, and how.
type Options struct {
	Run, Skip string        // as for go test
	Subtests  bool          // tell subtests apart, where they can run alone
	Jobs      int           // processes at a time
	Timeout   time.Duration // of a run with no fault; zero for go test's ten minutes
}

// A Suite is the built tests of one package. Its methods may be called concurrently.
type Suite struct {
	Tests  []*Test  // in the order of go test
	Notes  []string // on tests that needed special care
	Inputs []Input  // what the tests read

	options   Options
	config    load.Config
	pkg       *instrument.Package
	workspace *overlay.Workspace
	binary    string
	plain     string // a binary with no sites, if a test needs one
	reaching  map[int][]*Test
	rebuilds  atomic.Int64
	sandboxes chan *sandbox
	running   sync.RWMutex // held for writing by a test that must run alone
	controls  sync.Map     // of func() (outcome, error) by pattern: runs with no fault
}

// A Test is a test, an example, the seeds of a fuzz target, or a subtest of the first level.
type Test struct {
	Name string
	// Plain says that it passes only with no instrumentation, as a test of allocation may.
	// So it can try only a fault from Rebuild.
	Plain bool

	index     int
	pattern   string // for -test.run
	exclusive bool   // it fails beside other processes, as one that listens on a fixed port does
	sites     []int
	cost      cost
}

// Open builds and measures the tests. It drops the sites that do not compile.
// It is an error, which names them, if tests fail or are flaky.
func Open(ctx context.Context, c load.Config, p *instrument.Package, o Options) (*Suite, error) {
	w, err := overlay.New(ctx, c, p.Package)
	if err != nil {
		return nil, err
	}
	o.Jobs = max(o.Jobs, 1)
	if o.Timeout <= 0 {
		o.Timeout = 10 * time.Minute
	}
	s := &Suite{options: o, config: c, pkg: p, workspace: w, reaching: map[int][]*Test{}, sandboxes: make(chan *sandbox, o.Jobs)}
	for i := range o.Jobs {
		s.sandboxes <- newSandbox(p.Package, w.Scratch, i)
	}
	if err = s.build(ctx); err == nil {
		err = s.measure(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", p.PkgPath, err), s.Close())
	}
	for i, t := range s.Tests {
		t.index = i
		for _, site := range t.sites {
			s.reaching[site] = append(s.reaching[site], t)
		}
	}
	return s, nil
}

// Close removes the scratch files.
func (s *Suite) Close() error { return removeAll(s.workspace.Scratch) }

// Reaching returns the tests that reach any of the sites.
func (s *Suite) Reaching(sites ...int) []*Test {
	var tests []*Test
	for _, site := range sites {
		tests = append(tests, s.reaching[site]...)
	}
	slices.SortFunc(tests, func(a, b *Test) int { return a.index - b.index })
	return slices.Compact(tests)
}

// Names returns the names of tests.
func Names(tests []*Test) []string {
	var names []string
	for _, t := range tests {
		names = append(names, t.Name)
	}
	return names
}

// Pattern returns the argument of go test -run that selects the named tests and subtests.
func Pattern(names ...string) string {
	var tests, parents, patterns []string
	subtests := map[string][]string{}
	for _, name := range names {
		parent, sub, nested := strings.Cut(name, "/")
		if !nested {
			tests = append(tests, name)
			continue
		}
		if subtests[parent] == nil {
			parents = append(parents, parent)
		}
		subtests[parent] = append(subtests[parent], regexp.QuoteMeta(sub))
	}
	// Package testing compiles each top-level alternative again for each test, so there are few.
	if tests != nil {
		patterns = append(patterns, "^("+strings.Join(tests, "|")+")$")
	}
	for _, parent := range parents {
		patterns = append(patterns, "^"+parent+"$/^("+strings.Join(subtests[parent], "|")+")$")
	}
	return strings.Join(patterns, "|")
}
