// Package casefile writes the calls that a search found as ordinary Go tests.
package casefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/metamorph-go/metamorph/internal/gofile"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/observe"
	"github.com/metamorph-go/metamorph/internal/overlay"
	"github.com/metamorph-go/metamorph/internal/safefile"
)

// A Kind is a sort of tests. Each has one file in a package, which stands alone.
type Kind struct {
	Name    string // a lower-case word
	About   string // the file's comment
	Failing bool   // its tests are meant to fail
}

// FileName returns the name of the file.
func (k Kind) FileName() string { return "metamorph_" + k.Name + "_test.go" }

// Writable returns an error if the file may not be written for one of the packages.
func (k Kind) Writable(prog *load.Program) error {
	for _, pkg := range prog.Packages {
		if err := pkg.Writable(); err != nil {
			return err
		}
		if err := safefile.Check(filepath.Join(pkg.Dir, k.FileName()), safefile.GeneratedGo); err != nil {
			return err
		}
	}
	return nil
}

// A File is a file of tests being written. It starts with the tests that are there now.
type File struct {
	Kind
	Scope *gofile.Scope

	pkg    *load.Package
	prefix string            // of the helpers
	tests  map[string]string // by name
	read   map[string]string // the functions of the file, as last read
	fresh  []string          // the names of those that this run wrote
}

// Open begins the file of pkg. The scope must be that of the entries that it is to call.
func (k Kind) Open(pkg *load.Package, scope *gofile.Scope) (*File, error) {
	if err := scope.TakeTestNames(pkg.Dir, k.FileName()); err != nil {
		return nil, err
	}
	f := &File{Kind: k, Scope: scope, pkg: pkg, prefix: k.Name, tests: map[string]string{}}
	for scope.Declares(f.Observer()) {
		f.prefix += "x"
	}
	_, err := f.catchUp()
	return f, err
}

// catchUp takes in the tests that were written since the file was last read,
// perhaps by another run, and reports whether there were any.
func (f *File) catchUp() (changed bool, err error) {
	present, err := f.Scope.ReadFuncs(filepath.Join(f.pkg.Dir, f.FileName()))
	for _, fn := range load.Declared(f.pkg) { // a test goes with its function
		base := f.TestName(fn, "")
		for name, source := range present {
			if (name == base || strings.HasPrefix(name, base+variantMark)) && source != f.read[name] && !slices.Contains(f.fresh, name) {
				f.tests[name], changed = source, true
			}
		}
	}
	f.read = present
	return changed, err
}

const variantMark = "_at_"

// TestName returns the name of the test of fn, or of a further one if variant is set.
func (f *File) TestName(fn *load.Func, variant string) string {
	name := f.Scope.Unused(gofile.TestName("Test"+gofile.Exported(f.Name), fn.Short))
	if variant != "" {
		name += variantMark + variant
	}
	return name
}

// Observer returns what the file calls [observe.Observe].
func (f *File) Observer() string { return f.prefix + "Observe" }

// T returns the name of each test's *testing.T.
func (f *File) T() string { return f.Scope.Unused("t") }

// Set replaces a test by one with the given body, or removes it if that is empty.
func (f *File) Set(name, body string) {
	if delete(f.tests, name); body != "" {
		f.tests[name] = fmt.Sprintf("func %s(%s *%s.T) {\n%s}", name, f.T(), f.Scope.Import("testing", "testing"), body)
		f.fresh = append(f.fresh, name)
	}
}

// Extend adds a test of fn, and keeps those that it has.
func (f *File) Extend(fn *load.Func, body string) {
	name := f.TestName(fn, "")
	for n := 2; f.tests[name] != ""; n++ {
		name = f.TestName(fn, fmt.Sprint("run", n))
	}
	f.Set(name, body)
}

// A Summary says what was written.
type Summary struct {
	File    string   `json:"file"`
	Tests   int      `json:"tests"`             // that this run wrote
	Dropped []string `json:"dropped,omitempty"` // the tests that did not give the same results again
}

var failure = regexp.MustCompile(`(?m)^--- FAIL: (\S+)`)

// Write writes the file, or removes it if it has no test. It writes nothing
// that does not compile, and no test that fails unless it is meant to.
func (f *File) Write(ctx context.Context, c load.Config) (Summary, error) {
	path := filepath.Join(f.pkg.Dir, f.FileName())
	s := Summary{File: load.Relative(path)}
	for len(f.tests) > 0 {
		src, err := f.source(c)
		if err != nil {
			return s, err
		}
		if err = f.try(ctx, c, src); err == nil {
			var overtaken bool
			err := safefile.Exclusively(func() (err error) {
				if overtaken, err = f.catchUp(); err != nil || overtaken {
					return err
				}
				return safefile.Write(path, src, safefile.GeneratedGo)
			})
			if s.Tests = len(f.fresh); err != nil || !overtaken {
				return s, err
			}
			continue
		}
		dropped := len(s.Dropped)
		for _, m := range failure.FindAllStringSubmatch(err.Error(), -1) {
			if i := slices.Index(f.fresh, m[1]); i >= 0 {
				delete(f.tests, m[1])
				f.fresh, s.Dropped = slices.Delete(f.fresh, i, i+1), append(s.Dropped, m[1])
			}
		}
		if dropped == len(s.Dropped) {
			return s, fmt.Errorf("wrote nothing for %s, since its tests would not run:\n%w", f.pkg.PkgPath, err)
		}
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	return s, nil
}

// try runs the new tests against the package as it is, several times.
func (f *File) try(ctx context.Context, c load.Config, src []byte) (err error) {
	if f.Failing || len(f.fresh) == 0 {
		return overlay.CompileTests(ctx, c, f.pkg, map[string][]byte{f.FileName(): src})
	}
	w, err := overlay.New(ctx, c, f.pkg)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	if err := w.Put(f.FileName(), src); err != nil {
		return err
	}
	run := "^Test" + gofile.Exported(f.Name) + "(" + strings.ReplaceAll(strings.Join(f.fresh, "|"), "Test"+gofile.Exported(f.Name), "") + ")$"
	_, err = w.Go(ctx, "test", "-vet=off", "-count=20", "-timeout=2m", "-run", run, f.pkg.PkgPath)
	return err
}

var library = sync.OnceValues(func() (*gofile.Library, error) { return gofile.ParseLibrary(observe.Source) })

func (f *File) source(c load.Config) ([]byte, error) {
	lib, err := library()
	if err != nil {
		return nil, err
	}
	var body strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f.tests)) {
		body.WriteString(f.tests[name] + "\n\n")
	}
	if gofile.Identifiers(body.String())[f.Observer()] {
		body.WriteString(lib.Bundle(f.Scope, f.prefix, map[string]bool{"Observe": true}))
	}
	return f.Scope.File(safefile.GoHeader+"\n\n"+Comment(f.About)+"\n"+overlay.BuildLine(c, f.pkg), body.String())
}

// Comment makes a comment of any text.
func Comment(text string) string {
	return "// " + strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\n", "\n// ") + "\n"
}
