package testrun

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/harness/overlay"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Plain is the tests of one package with no faults in it, built with some files that are yet to be written.
type Plain struct {
	// Unsafe is set if they compile but may not be run, and says why.
	Unsafe error

	p *program
}

// BuildPlain builds the tests of pkg with some files added or replaced. The result must be closed.
// If they do not compile, the error is an *overlay.BuildError with every complaint.
func BuildPlain(ctx context.Context, c load.Config, pkg *load.Package, files map[string][]byte) (_ *Plain, err error) {
	flags, err := readGoFlags(ctx, c.Dir)
	if err != nil {
		return nil, err
	}
	w, err := overlay.New(ctx, c, pkg)
	if err != nil {
		return nil, err
	}
	s := &Suite{
		options: Options{Timeout: DefaultTimeout}, config: c, flags: flags,
		pkg: &instrument.Package{Package: pkg}, workspace: w, support: files, slots: make(chan int, 1),
	}
	s.slots <- 0
	p := &program{Suite: s, tested: s.options.packagesFor(pkg)[0], skip: flags.skip}
	if p.binary, err = p.compile(ctx, w, "-e"); err == nil && p.binary != "" {
		p.sandboxes = []*sandbox{newSandbox(filepath.Join(filepath.Dir(p.binary), "0"), p.tested, pkg.Dir)}
		err = p.guard(ctx)
	}
	if err != nil && !errors.Is(err, errUnconfined) {
		return nil, errors.Join(err, s.Close())
	}
	return &Plain{err, p}, nil
}

// Close removes the scratch files.
func (p *Plain) Close() error { return p.p.Close() }

// A PlainRun says which tests to run, and how.
type PlainRun struct {
	Run   string   // as for go test
	Skip  []string // the names of tests
	Flags []string // for the test binary
	Env   []string
}

// Run runs tests as Judge does, confined and in a copy of the package's folder. It returns the names of those that
// failed, with TestMain for a failure outside any, and the start of what the first printed.
// Since a test that crashes keeps later ones from running, it then goes on without that one.
func (p *Plain) Run(ctx context.Context, r PlainRun) (failed []string, log string, err error) {
	if p.p.binary == "" || p.Unsafe != nil {
		return nil, "", p.Unsafe
	}
	flags := p.p.flags
	defer func() { p.p.flags = flags }()
	p.p.flags.test, p.p.flags.env = slices.Concat(flags.test, r.Flags), slices.Concat(flags.env, r.Env)
	for {
		o, err := p.p.run(ctx, p.p.clean(selection{pattern: r.Run, skip: pattern(slices.Concat(r.Skip, failed)...)}))
		if err != nil || o.passed() {
			return failed, log, err
		}
		if log == "" {
			lines := strings.Split(strings.TrimSpace(string(o.log)+string(o.crash)), "\n")
			log = strings.TrimSpace(strings.Join(lines[:min(len(lines), 12)], "\n") + "\n" + o.refusal("--allow-effects")) // the commands that run plain tests have no other flag
		}
		culprits := slices.DeleteFunc(o.culprits(), func(name string) bool { return slices.Contains(failed, name) })
		finished := o.crash == nil && o.ended(parentOf(o.current))
		if failed = append(failed, culprits...); finished || len(culprits) == 0 || slices.Contains(culprits, testMain) {
			return failed, log, nil
		}
	}
}
