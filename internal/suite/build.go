package suite

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/metamorph-go/metamorph/internal/gofile"
	"github.com/metamorph-go/metamorph/internal/instrument"
	"github.com/metamorph-go/metamorph/internal/overlay"
	"github.com/metamorph-go/metamorph/internal/proc/limit"
	"github.com/metamorph-go/metamorph/internal/suite/probe"
)

// The probe is a package of its own, so that it starts first and leaves the order of initialisation alone.
const (
	probeName = "metamorph_probe"
	probeStub = "var " + probeName + " struct{ At func(int) int; Step func() }"
)

// At returns an expression of type int that notes the site as reached. It
// yields the choice that the fault under trial makes there, or else zero.
func At(site *instrument.Site) string { return fmt.Sprintf("%s.At(%d)", probeName, site.ID) }

var probeSource = sync.OnceValues(func() ([]byte, error) {
	library, err := gofile.ParseLibrary(limit.Source, probe.Source)
	if err != nil {
		return nil, err
	}
	scope := gofile.NewScope(types.NewPackage(probeName, probeName))
	body := library.Bundle(scope, "", map[string]bool{"At": true, "Step": true, "Start": true, "StackLimit": true})
	return scope.File("", body+"func init() { Start() }\n")
})

func (s *Suite) build(ctx context.Context) (err error) {
	p := s.pkg
	for _, f := range p.Files {
		for n := range ast.Preorder(f.Syntax) {
			switch loop := n.(type) {
			case *ast.ForStmt:
				p.NewSite(loop).Insert(loop.Body.Lbrace+1, probeName+".Step();")
			case *ast.RangeStmt:
				p.NewSite(loop).Insert(loop.Body.Lbrace+1, probeName+".Step();")
			}
		}
	}
	if len(p.Sites) > probe.MaxSites {
		return fmt.Errorf("there are more than %d places to instrument; choose some with --func", probe.MaxSites)
	}
	if err := p.Check(probeStub); err != nil {
		return err
	}
	imports := map[*instrument.File]bool{}
	for _, site := range p.Sites {
		if f := site.File; site.Dropped == "" && !imports[f] {
			imports[f] = true
			p.Import(f, probeName, s.probePath(), "At")
		}
	}
	if err := p.Put(s.workspace); err != nil {
		return err
	}
	s.binary, err = s.compile(ctx, s.workspace)
	if _, failed := errors.AsType[*overlay.BuildError](err); failed {
		if plain := overlay.CompileTests(ctx, s.config, p.Package, nil); plain != nil {
			return fmt.Errorf("the tests do not compile:\n%w", plain)
		}
		return fmt.Errorf("the package cannot be instrumented:\n%w", err)
	}
	return err
}

func (s *Suite) probePath() string { return s.pkg.PkgPath + "/" + probeName }

// compile adds the probe to w and builds the tests.
func (s *Suite) compile(ctx context.Context, w *overlay.Workspace) (string, error) {
	source, err := probeSource()
	if err != nil {
		return "", err
	}
	// Only an external test can import runtime/debug without the risk of a cycle.
	stack := fmt.Appendf(nil, "package %s_test\nimport (d \"runtime/debug\"; p %q)\nfunc init() { d.SetMaxStack(p.StackLimit()) }\n", s.pkg.Name, s.probePath())
	err = errors.Join(
		w.Put(filepath.Join(probeName, "probe.go"), source),
		w.Put(probeName+".go", fmt.Appendf(nil, "package %s\nimport _ %q\n", s.pkg.Name, s.probePath())),
		w.Put(probeName+"_test.go", stack))
	if err != nil {
		return "", err
	}
	binary := filepath.Join(w.Scratch, filepath.Base(s.pkg.PkgPath)+".test.exe")
	_, err = w.Go(ctx, "test", append([]string{"-c", "-vet=off", "-ldflags=-s -w", "-o", binary}, s.buildArguments()...)...)
	return binary, err
}

// buildArguments overrides GOFLAGS: -cover ignores overlays, and -race objects to the probe's counter.
func (s *Suite) buildArguments() []string {
	return []string{"-cover=false", "-race=false", "-gcflags=" + s.pkg.PkgPath + "=-dwarf=false", s.pkg.PkgPath}
}

// forget removes from the go command's cache what was compiled against w's files, as its own
// trimming would in five days. Nothing else can use those entries, and each takes megabytes.
func (s *Suite) forget(ctx context.Context, w *overlay.Workspace) {
	format := fmt.Sprintf(`-f={{if or (eq .ImportPath %q) (eq .ForTest %[1]q)}}{{.Export}}{{end}}`, s.pkg.PkgPath)
	out, _ := w.Go(ctx, "list", append([]string{"-export", "-test", "-deps", format}, s.buildArguments()...)...)
	for line := range strings.Lines(string(out)) {
		_ = os.Remove(strings.TrimSpace(line)) // at worst, it stays
	}
}

// keptRebuilds is how many builds are not worth the time that it takes to forget them.
const keptRebuilds = 8

// Rebuild builds the tests with no sites and some files replaced, and lends use a fault that
// runs them. If they do not compile, the error is an *overlay.BuildError.
func (s *Suite) Rebuild(ctx context.Context, files map[string][]byte, use func(Fault) error) (err error) {
	w, err := overlay.New(ctx, s.config, s.pkg.Package)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	for path, text := range files {
		if err := w.Put(filepath.Base(path), text); err != nil {
			return err
		}
	}
	binary, err := s.compile(ctx, w)
	if err != nil {
		return err
	}
	if s.rebuilds.Add(1) > keptRebuilds && files != nil {
		s.forget(ctx, w)
	}
	return use(Fault{binary: binary})
}
