package load

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"
)

// A Listing is the packages that matched some patterns, before any is read.
// It serves a job that needs only one package at a time; a [Program] holds
// the syntax and types of them all, which is some forty times their source.
type Listing struct {
	*Checker
	Roots []*packages.Package // sorted by import path

	config   Config
	patterns []string
	named    []string                     // see Package.Named
	sources  map[*packages.Package]func() // each reads its package in place, once; see listWhole
}

// SupportFolder is where in a module the package lies that its written tests share. No pattern matches it.
const SupportFolder = "internal/metamorphtest"

// IsSupport reports whether p lies in the SupportFolder of its module.
func IsSupport(p *packages.Package) bool {
	return p.Module != nil && p.PkgPath == p.Module.Path+"/"+SupportFolder
}

// List finds the packages that match the patterns, or "." if there are none.
func List(ctx context.Context, c Config, patterns ...string) (*Listing, error) {
	if !c.Runs {
		return c.find(ctx, packages.NeedExportFile, patterns)
	}
	// The packages will be built in another form, so only what they import is compiled now.
	l, err := c.find(ctx, 0, patterns)
	if err != nil {
		return nil, err
	}
	var imported []string
	for p := range packages.Postorder(l.Roots) {
		for _, i := range p.Imports {
			imported = append(imported, i.ID)
		}
	}
	slices.Sort(imported)
	return l, l.compile(ctx, slices.Compact(imported))
}

// find lists the packages, with what more asks for. If the patterns name files of packages, it lists
// the whole packages: by itself, a file lacks its tests and the rest of its package, and cannot be imported.
func (c Config) find(ctx context.Context, more packages.LoadMode, patterns []string) (*Listing, error) {
	if c.Runs {
		if err := native(ctx, c.Dir); err != nil {
			return nil, err
		}
	}
	named, paths := c.owners(ctx, patterns)
	if named == nil {
		paths = patterns
	}
	roots, err := c.list(ctx, packages.LoadImports|packages.NeedDeps|packages.NeedModule|packages.NeedTypesSizes|packages.NeedForTest|packages.NeedEmbedFiles|more, paths)
	if err != nil {
		return nil, err
	}
	roots = slices.DeleteFunc(roots, func(p *packages.Package) bool { return c.tests && p.ForTest == "" && len(roots) > 1 })
	roots = slices.DeleteFunc(roots, IsSupport)
	for p := range packages.Postorder(roots) {
		p.IllTyped = illTyped(p)
	}
	checker := NewChecker(token.NewFileSet(), roots)
	checker.overlay = c.Overlay
	return &Listing{Checker: checker, Roots: roots, config: c, patterns: patterns, named: named}, nil
}

// list asks the go command for the packages that match the patterns, and sorts them by import path.
func (c Config) list(ctx context.Context, mode packages.LoadMode, patterns []string) ([]*packages.Package, error) {
	found, err := packages.Load(&packages.Config{Context: ctx, Mode: mode, Dir: c.Dir, BuildFlags: c.BuildFlags(), Tests: c.tests}, patterns...)
	if err != nil {
		// The go command's own words are the useful part.
		if _, said, ok := strings.Cut(err.Error(), "stderr: "); ok && ctx.Err() == nil {
			err = errors.New(strings.TrimSpace(said))
		}
		return nil, fmt.Errorf("loading %s: %w", asTyped(patterns), err)
	}
	slices.SortFunc(found, func(a, b *packages.Package) int { return strings.Compare(a.ID, b.ID) })
	return found, nil
}

func illTyped(p *packages.Package) bool {
	for _, imported := range p.Imports {
		if imported.IllTyped {
			return true
		}
	}
	return len(p.Errors) > 0
}

func (l *Listing) read(p *packages.Package) (*Package, Skip) {
	if inPlace := l.sources[p]; inPlace != nil {
		inPlace()
	} else {
		p = l.checked(p)
	}
	if p.IllTyped {
		return nil, Skip{p.ID, firstProblem(p)}
	}
	pkg := &Package{Package: p, Named: l.named, Overlay: l.overlay}
	pkg.declare(l.config)
	if l.config.Runs {
		if err := pkg.vetDirectives(l.config); err != nil {
			return nil, Skip{p.ID, err.Error()}
		}
	}
	return pkg, Skip{}
}

// checked returns a copy of p with its syntax and types, or one that is ill typed.
func (l *Listing) checked(p *packages.Package) *packages.Package {
	failed := *p
	if failed.IllTyped = illTyped(p); failed.IllTyped {
		return &failed
	}
	var pkg *Package
	files, err := l.Parse(p.CompiledGoFiles)
	if err == nil {
		pkg, err = l.Check(p, files, types.Config{})
	}
	if err != nil {
		failed.IllTyped, failed.Errors = true, []packages.Error{{Msg: Relative(err.Error()), Kind: packages.TypeError}}
		return &failed
	}
	return pkg.Package
}

// InTurn reads the packages one at a time, in order. It yields an error in
// place of each that is broken, and a last one if nothing matched.
func (l *Listing) InTurn() iter.Seq2[*Package, error] {
	return func(yield func(*Package, error) bool) {
		var broken Broken
		funcs := 0
		for _, p := range l.Roots {
			var err error
			pkg, skip := l.read(p)
			if pkg == nil {
				broken, err = append(broken, skip), skip
			} else {
				funcs += len(pkg.Funcs)
			}
			if !yield(pkg, err) {
				return
			}
		}
		if told := broken != nil && len(broken) == len(l.Roots); !told {
			if err := l.nothingLeft(broken, funcs); err != nil {
				yield(nil, err)
			}
		}
	}
}

// Each reads the packages, a few at once, and calls visit with each and its
// index in Roots. It returns those that are broken, and fails as [Packages] does.
func (l *Listing) Each(ctx context.Context, visit func(i int, pkg *Package)) (Broken, error) {
	skips := make([]Skip, len(l.Roots))
	var funcs atomic.Int64
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range l.Roots {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			var pkg *Package
			if pkg, skips[i] = l.read(p); pkg != nil {
				funcs.Add(int64(len(pkg.Funcs) + len(pkg.Properties)))
				visit(i, pkg)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	broken := append(Broken(nil), slices.DeleteFunc(skips, func(s Skip) bool { return s == Skip{} })...)
	return broken, l.nothingLeft(broken, int(funcs.Load()))
}
