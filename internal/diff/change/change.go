// Package change says which functions of a program can reach a change since a git revision.
//
//	changes, err := change.Since(ctx, prog, "main") // prog was loaded with its dependencies
//	...
//	defer changes.Close()
//	for _, f := range prog.Funcs() {
//		fmt.Println(f.Name, changes.Affects(f))
//	}
//
// It reads the program a second time, through an overlay that shows each changed file as it
// was, go.mod included, and compares the declarations of the two in every package outside the
// standard library. Comments, layout, the names of local variables and the place of a declaration
// are no change. A function reaches a change if it mentions one, directly or through others.
//
// It runs none of the user's code, and writes only to a scratch folder.
package change

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/metamorph-go/metamorph/internal/source/effects"
	"github.com/metamorph-go/metamorph/internal/source/git"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Set is the changes to a program.
type Set struct {
	// Old is the program as it was, with all its functions.
	// A package that did not exist or did not compile is among its broken ones.
	Old *load.Program

	changed, reaching map[string]bool // by full name
	scratch           string
	twin              struct{ old, new string } // two import paths that count as one
}

// Since compares a program with what it was where the present branch left ref. The set must be closed.
func Since(ctx context.Context, prog *load.Program, ref string) (*Set, error) {
	base, err := git.MergeBase(ctx, prog.Config.Dir, ref)
	if err != nil {
		return nil, err
	}
	s := &Set{Old: prog, changed: map[string]bool{}, reaching: map[string]bool{}}
	files, err := base.Files(ctx)
	// Both versions get today's tests, whose generators then make the same arguments for each.
	files = slices.DeleteFunc(files, func(f git.File) bool { return strings.HasSuffix(f.Path, "_test.go") })
	if err != nil || len(files) == 0 {
		return s, err
	}
	if s.scratch, err = os.MkdirTemp("", "metamorph-"); err != nil {
		return nil, err
	}
	if s.Old, err = s.loadOld(ctx, prog, files); err != nil {
		return nil, errors.Join(fmt.Errorf("reading the code as it was at %s: %w", ref, err), s.Close())
	}
	s.compare(prog)
	return s, nil
}

// Between compares two programs of one package each, as if they were versions of the same package.
func Between(old, new *load.Program) *Set {
	s := &Set{Old: old, changed: map[string]bool{}, reaching: map[string]bool{}}
	s.twin.old, s.twin.new = old.Packages[0].PkgPath, new.Packages[0].PkgPath
	s.compare(new)
	return s
}

func (s *Set) compare(prog *load.Program) {
	var before []declaration
	var old sync.WaitGroup
	old.Go(func() { before = s.declarations(s.Old) })
	after := s.declarations(prog)
	old.Wait()
	s.mark(prog, after, before)
	s.mark(s.Old, before, after) // what is gone may have filled a table, or implemented an interface
}

// Close removes the files of the old version.
func (s *Set) Close() error { return os.RemoveAll(s.scratch) }

func (s *Set) loadOld(ctx context.Context, prog *load.Program, files []git.File) (*load.Program, error) {
	replace := map[string]string{}
	for i, f := range files {
		if replace[f.Path] = ""; f.Existed {
			replace[f.Path] = filepath.Join(s.scratch, fmt.Sprint(i, "_", filepath.Base(f.Path)))
			if err := os.WriteFile(replace[f.Path], f.Text, 0o600); err != nil {
				return nil, err
			}
		} else if name := filepath.Base(f.Path); name == "go.mod" || name == "go.sum" {
			delete(replace, f.Path) // code from before its module is built as part of that
		}
	}
	c := prog.Config
	c.Func, c.Runs = nil, false
	var err error
	if c.Overlay, err = c.Overlay.With(replace, s.scratch); err != nil {
		return nil, err
	}
	var paths []string
	for _, pkg := range prog.Packages {
		if err := pkg.Runnable(); err != nil {
			return nil, err
		}
		paths = append(paths, pkg.PkgPath)
	}
	old, err := load.Packages(ctx, c, paths...)
	if broken, ok := errors.AsType[load.Broken](err); ok {
		return &load.Program{Config: c, Broken: broken}, nil
	}
	return old, err
}

// mark notes the declarations of a program that its other version lacks, and all that depends on them.
func (s *Set) mark(prog *load.Program, own, other []declaration) {
	same := map[fingerprint]bool{}
	for _, d := range other {
		same[d.fingerprint] = true
	}
	changed := map[ast.Node]types.Object{}
	for _, d := range own {
		if !same[d.fingerprint] {
			changed[d.syntax], s.changed[s.fullName(d.object)] = d.object, true
		}
	}
	for _, obj := range effects.Dependents(prog, changed) {
		s.reaching[s.fullName(obj)] = true
	}
}

// Changed reports whether f itself is new or has changed.
func (s *Set) Changed(f *load.Func) bool { return s.changed[f.Name] }

// Reaches reports whether a call of f can run or read something that has changed.
func (s *Set) Reaches(f *load.Func) bool { return s.reaching[f.Name] }

// Affects is like Reaches, but also accepts a method whose receiver holds private
// state that a change can reach, through a constructor or through another method.
func (s *Set) Affects(f *load.Func) bool {
	if s.Reaches(f) {
		return true
	}
	recv := f.Obj.Signature().Recv()
	if recv == nil {
		return false
	}
	t := load.Named(recv.Type()).Origin()
	if fields, ok := t.Underlying().(*types.Struct); !ok || !slices.ContainsFunc(slices.Collect(fields.Fields()), func(v *types.Var) bool { return !v.Exported() }) {
		return false
	}
	for m := range t.Methods() {
		if _, pointer := m.Signature().Recv().Type().(*types.Pointer); pointer && s.reaching[s.fullName(m)] {
			return true
		}
	}
	makes := func(result *types.Var) bool {
		made := load.Named(result.Type())
		return made != nil && made.Origin() == t
	}
	scope := f.Pkg.Types.Scope()
	return slices.ContainsFunc(scope.Names(), func(name string) bool {
		fn, ok := scope.Lookup(name).(*types.Func)
		return ok && s.reaching[s.fullName(fn)] && slices.ContainsFunc(slices.Collect(fn.Signature().Results().Variables()), makes)
	})
}

// fullName names a method or an object of a package in a way that holds across versions. For a function it is load.Func.Name.
func (s *Set) fullName(obj types.Object) string {
	name := obj.Name()
	if fn, ok := obj.(*types.Func); ok {
		name = load.ShortName(fn)
	}
	if obj.Pkg() == nil {
		return name
	}
	return s.path(obj.Pkg()) + "." + name
}

func (s *Set) path(pkg *types.Package) string {
	if pkg.Path() == s.twin.old {
		return s.twin.new
	}
	return pkg.Path()
}
