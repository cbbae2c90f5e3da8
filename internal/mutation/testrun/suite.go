// Package testrun runs a package's tests many times over, each time with a
// different fault switched on.
//
// The caller instruments the package with sites that ask At what to do. Open
// builds the tests once, and learns which of them reach each site and what each
// costs. Judge and Try then run tests against one fault: in a fresh, confined process,
// in a copy of the package's folder, and within limits that follow from those costs.
//
// Packages faultswitch and monitor are the part that runs inside the test binary.
package testrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/metamorph-go/metamorph/internal/harness/overlay"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// The defaults of Options.
const (
	DefaultTimeout      = 10 * time.Minute // as for go test
	DefaultFaultTimeout = 5 * time.Second
)

// Options say which tests to use, and how.
type Options struct {
	Run, Skip    string        // as for go test
	Named        []Package     // their tests are used too, if they import the package
	Subtests     bool          // tell subtests apart, where they can run alone
	Jobs         int           // processes at a time
	Timeout      time.Duration // of a run with no fault
	FaultTimeout time.Duration // what a run with a fault may take beyond five times the usual
	Writable     []string      // the paths outside its sandbox that a test may change

	// OnlyReaching promises that, unless a site is dropped, the caller will only use Judge, and only
	// with faults that have Choices. Most tests then need not run alone to be measured.
	OnlyReaching bool
	// Erratic says that a fault may act differently each time that it meets the same values.
	Erratic bool

	together bool // the tests of a package run only all at once, for [Reached]
}

// A Suite is the built tests of one package, and of those that import it. Its methods may be called concurrently.
type Suite struct {
	Tests  []*Test  // the package's own first, and in the order of go test
	Notes  []string // on tests that needed special care
	Inputs []Input  // the files that the tests read
	// Opaque says that Inputs may lack some, as when the tests start other programs.
	Opaque bool
	// Partial says that tests were left out, as Notes explain. They might reach what no other does.
	Partial bool

	options    Options
	config     load.Config
	flags      goFlags
	pkg        *instrument.Package
	workspace  *overlay.Workspace
	support    map[string][]byte // files for every build, by name
	stateSites map[int]bool      // in the functions that use a package variable that changes
	programs   []*program
	reaching   map[int][]*Test
	networked  bool // the tests may import package net
	rebuilds   atomic.Int64
	slots      chan int     // the numbers of the jobs that are free
	running    sync.RWMutex // held for writing by a test that must run alone
}

// A program is the test binary of one package.
type program struct {
	*Suite
	tested    Package
	skip      string // Options.Skip, and the tests that the guard leaves out
	binary    string
	plain     string // a binary with no sites, if a test needs one
	tests     []*Test
	whole     *Test      // all but the Uninstrumented ones, in one process
	reads     readings   // of a run of the whole
	sandboxes []*sandbox // by job
	replaced  sync.Map   // of *Test by *Test: those that were surveyed, and had to be measured after all
	controls  sync.Map   // of func() (outcome, error) by selection: runs with no fault
}

// A Test is a test, an example, the seeds of a fuzz target, or a subtest of the first level.
type Test struct {
	Name string
	// Uninstrumented says that it passes only with no instrumentation, as a test of allocation may.
	// So it can try only a fault that is built alone.
	Uninstrumented bool

	selection
	program   *program
	index     int
	exclusive bool // it fails beside other processes, as one that listens on a fixed port does
	stateful  bool // it needs earlier tests, or reaches one of the stateSites
	idle      bool // it is slow, and ends before any site is reached
	sites     []int
	cost      cost
	startup   time.Duration // the part of its processor time that was not in the test itself, or less
	// measure, if not nil, runs alone a test that is known only from a survey.
	measure func() ([]*Test, error)
}

// A selection is the values of -test.run and, besides program.skip, of -test.skip.
type selection struct {
	pattern, skip string
	benchmarks    bool // those that GOFLAGS asks for
}

func only(names ...string) selection { return selection{pattern: pattern(names...)} }

// Open builds and measures the tests. It drops the sites that do not compile.
// It is an error, which names them, if the package's own tests fail or are flaky.
func Open(ctx context.Context, c load.Config, p *instrument.Package, o Options) (*Suite, error) {
	flags, err := readGoFlags(ctx, c.Dir)
	if err != nil {
		return nil, err
	}
	w, err := overlay.New(ctx, c, p.Package)
	if err != nil {
		return nil, err
	}
	o.Jobs, o.Run, o.Skip = max(o.Jobs, 1), cmp.Or(o.Run, flags.run), cmp.Or(o.Skip, flags.skip)
	o.Timeout, o.FaultTimeout = cmp.Or(max(o.Timeout, 0), DefaultTimeout), cmp.Or(max(o.FaultTimeout, 0), DefaultFaultTimeout)
	s := &Suite{
		options: o, config: c, flags: flags, pkg: p, workspace: w, networked: true,
		support: map[string][]byte{}, reaching: map[int][]*Test{}, slots: make(chan int, o.Jobs),
	}
	for i := range o.Jobs {
		s.slots <- i
	}
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", p.PkgPath, err), s.Close())
	}
	for i, t := range s.Tests {
		t.index = i
		for _, site := range t.sites {
			s.reaching[site] = append(s.reaching[site], t)
			t.stateful = t.stateful || s.stateSites[site]
		}
	}
	s.Notes = append(s.Notes, s.notes()...)
	return s, nil
}

func (s *Suite) prepare(ctx context.Context) error {
	if err := s.instrument(); err != nil {
		return err
	}
	packages := s.options.packagesFor(s.pkg.Package)
	if err := s.addSupport(ctx, packages); err != nil {
		return err
	}
	for i, tested := range packages {
		p := &program{Suite: s, tested: tested, skip: s.options.Skip}
		err := p.build(ctx)
		if err == nil && p.binary != "" {
			err = p.measure(ctx)
		}
		switch {
		case err != nil && (i == 0 || ctx.Err() != nil):
			return err
		case err != nil: // one broken package must not stop all that it imports
			s.Notes = append(s.Notes, fmt.Sprintf("the tests of %s are left out: %v", tested.ImportPath, err))
			s.Opaque, s.Partial = true, true
		case p.binary != "":
			s.programs, s.Tests, s.Inputs = append(s.programs, p), append(s.Tests, p.tests...), append(s.Inputs, p.reads.inputs...)
			s.Opaque = s.Opaque || p.reads.started != nil
		}
	}
	return nil
}

func (s *Suite) notes() []string {
	switch {
	case s.Partial && s.Tests == nil:
		return nil
	case s.Tests == nil && s.options.Run != "":
		return []string{fmt.Sprintf("no test matches --run %q", s.options.Run)}
	case s.Tests == nil:
		return []string{"there are no tests"}
	}
	var notes []string
	for _, t := range s.Tests {
		if t.Uninstrumented {
			notes = append(notes, t.String()+" fails once the package is instrumented, as a test of allocation may; it can judge only a fault that is built alone")
		}
		if t.exclusive {
			notes = append(notes, t.String()+" failed beside other processes, and so runs alone; it may be flaky")
		}
	}
	return notes
}

// Each calls do for each of n pieces of work, Options.Jobs at a time, until
// one fails. It calls progress, if that is not nil, as they are done.
func (s *Suite) Each(ctx context.Context, n int, progress func(done, total int), do func(ctx context.Context, i int) error) error {
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(s.options.Jobs)
	var done atomic.Int64
	for i := 0; i < n && working.Err() == nil; i++ {
		group.Go(func() error {
			err := do(working, i)
			if progress != nil {
				progress(int(done.Add(1)), n)
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// FaultTimeout returns that of the options, or else the default.
func (s *Suite) FaultTimeout() time.Duration { return s.options.FaultTimeout }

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

// In stands between the name of another package's test and that package's path. No name holds a space.
const In = " in "

func (t *Test) String() string {
	if p := t.program; p != nil && p.tested.ImportPath != p.pkg.PkgPath {
		return t.Name + In + p.tested.ImportPath
	}
	return t.Name
}

// Names returns the names of tests, each with its package if that is another.
func Names(tests []*Test) []string {
	var names []string
	for _, t := range tests {
		names = append(names, t.String())
	}
	return names
}

// patternOf selects some tests of one program.
func patternOf(tests []*Test) string {
	var names []string
	for _, t := range tests {
		names = append(names, t.Name)
	}
	return pattern(names...)
}

// either joins two patterns, which may be empty.
func either(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "|" + b
}

// pattern returns the argument of go test -run that selects the named tests and subtests.
func pattern(names ...string) string {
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
