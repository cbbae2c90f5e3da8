package testrun

import (
	"context"
	"fmt"
	"go/ast"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/harness/proc"
	"github.com/metamorph-go/metamorph/internal/harness/proc/limit"
	"github.com/metamorph-go/metamorph/internal/mutation/testrun/faultswitch"
	"github.com/metamorph-go/metamorph/internal/mutation/testrun/monitor"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
)

// The code that runs in the test binary is in packages of its own, in folders with this prefix.
// So they start before the user's package, and leave the order of its initialisation alone.
const (
	prefix      = "metamorph_"
	SwitchName  = prefix + "faultswitch"
	monitorName = prefix + "monitor"
)

// At returns an expression of type int that notes the site as reached. It
// yields the choice that the fault under trial makes there, or else zero.
func At(site *instrument.Site) string { return fmt.Sprintf("%s.At(%d)", SwitchName, site.ID) }

// instrument counts the turns of loops, watches them and the package's state, and drops the sites that do not compile.
func (s *Suite) instrument() error {
	p := s.pkg
	for _, f := range p.Files {
		for n := range ast.Preorder(f.Syntax) {
			if loop, ok := n.(*ast.ForStmt); ok && loop.Cond != nil {
				p.NewSite(loop).Insert(loop.Body.Lbrace+1, SwitchName+".Step();")
			}
		}
	}
	if !s.options.Erratic {
		watchCycles(p)
	}
	s.stateSites = watchState(p)
	if len(p.Sites) > faultswitch.MaxSites {
		return fmt.Errorf("there are more than %d places to instrument; choose some with --func", faultswitch.MaxSites)
	}
	const members = "At func(int) int; Step func(); Turn func([]uint64, ...uint64); FloatBits func(float64) uint64; BoolBits func(bool) uint64"
	if err := p.Check("var " + SwitchName + " struct{ " + members + " }"); err != nil {
		return err
	}
	imports := map[*instrument.File]bool{}
	for _, site := range p.Sites {
		if f := site.File; site.Dropped == "" && !imports[f] {
			imports[f] = true
			p.Import(f, SwitchName, s.importPath(SwitchName), "At")
		}
	}
	return p.Put(s.workspace)
}

// home returns the folder and the import path under which the support lies.
// In the user's own module that is the root, from where every package can import it.
func (s *Suite) home() (dir, importPath string) {
	if m := s.pkg.Module; m != nil && m.Main {
		return m.Dir, m.Path
	}
	return s.workspace.Dir, s.pkg.PkgPath
}

func (s *Suite) importPath(name string) string {
	_, home := s.home()
	return path.Join(home, name)
}

// startFile starts the monitor. Its link to the standard library needs a flag that metamorph itself is not built with.
const startFile = `package monitor

import (
	"os"
	_ "unsafe"
)

//go:linkname setLogger internal/testlog.SetLogger
func setLogger(Logger)

func init() {
	binary, _ := os.Executable()
	Start(binary, setLogger)
}
`

var ownImport = regexp.MustCompile(`github\.com/metamorph-go/metamorph/[\w/]+/`)

// addSupport fills in s.support for the tests of some packages.
func (s *Suite) addSupport(ctx context.Context, tested []Package) error {
	home, _ := s.home()
	s.support[filepath.Join(home, monitorName, "start.go")] = []byte(startFile)
	for name, source := range map[string]fs.FS{SwitchName: faultswitch.Source, monitorName: monitor.Source, prefix + "limit": limit.Source} {
		files, _ := fs.Glob(source, "*.go") // the pattern is sound
		for _, file := range files {
			text, err := fs.ReadFile(source, file)
			if err != nil {
				return err
			}
			s.support[filepath.Join(home, name, file)] = ownImport.ReplaceAllLiteral(text, []byte(s.importPath(prefix)))
		}
	}
	for i, p := range tested {
		var err error
		if m := s.pkg.Module; i == 0 {
			err = s.hookTests(p.Dir, s.workspace.Dir)
		} else if m != nil && m.Main && m.Dir == p.Module.Dir {
			err = s.hookTests(p.Dir, p.Dir)
		}
		if err != nil {
			return err
		}
	}
	return s.startMonitorFirst(ctx, tested)
}

// hookTests adds to s.support the test files in a folder, which the build finds in another or the same.
func (s *Suite) hookTests(dir, built string) error {
	tests, err := TestFiles(dir)
	if err != nil {
		return err
	}
	for _, f := range tests {
		text, err := hooked(f, s.importPath(SwitchName))
		if err != nil {
			return err
		}
		if text != nil {
			s.support[filepath.Join(built, filepath.Base(f.Path))] = text
		}
	}
	return nil
}

// startMonitorFirst makes the package import the monitor, and so do the others of the
// user's module that the tests use: their initialisers may read files.
func (s *Suite) startMonitorFirst(ctx context.Context, tested []Package) error {
	importIn := func(file, pkg string) {
		s.support[file] = fmt.Appendf(nil, "package %s\nimport _ %q\n", pkg, s.importPath(monitorName))
	}
	module := s.pkg.Module
	if module == nil { // part of the standard library, so the monitor may import it
		imported, err := proc.Output(ctx, s.config.Dir, "go", "list", "-deps", "os", "runtime/debug", "time")
		if err != nil || slices.Contains(strings.Fields(string(imported)), s.pkg.PkgPath) {
			importIn(monitorName+"_test.go", s.pkg.Name+"_test")
			return err
		}
	}
	importIn(filepath.Join(s.workspace.Dir, monitorName+".go"), s.pkg.Name)
	if module == nil || !module.Main {
		return nil
	}
	used, err := listWithTests[struct {
		ImportPath, Name, Dir string
		Module                struct{ Dir string }
	}](ctx, s.config, append([]string{"-deps"}, importPaths(tested)...))
	s.networked = false
	for _, p := range used {
		s.networked = s.networked || p.ImportPath == "net"
		if p.Module.Dir == module.Dir && !strings.HasSuffix(p.Name, "_test") && !strings.HasSuffix(p.ImportPath, ".test") {
			importIn(filepath.Join(p.Dir, monitorName+".go"), p.Name)
		}
	}
	return err
}
