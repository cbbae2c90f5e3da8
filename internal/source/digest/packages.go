package digest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"

	"github.com/metamorph-go/metamorph/internal/harness/proc"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Package is one that matched a pattern, of which only the path, the folder and the module are known.
type Package struct {
	*packages.Package
	// Sum covers the toolchain and its settings, and the source of the package, of its tests, and of all that they import.
	Sum      string
	Sizes    map[string]int64 // by folder, the bytes of Go in it and in each package outside the standard library that it imports
	Assembly bool
}

// listed holds the fields of "go list" that bear on a build.
type listed struct {
	ImportPath, Name, Dir, ForTest string
	Standard, DepOnly              bool
	Module                         *struct {
		Path, Dir, GoVersion, Sum string
		Main                      bool
	}
	Error                              *struct{ Err string }
	Imports, TestImports, XTestImports []string

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles, IgnoredGoFiles []string
	TestGoFiles, XTestGoFiles, TestEmbedFiles, XTestEmbedFiles                                 []string

	sum  string // of the files that others import
	size int64
}

// A Listing is the packages that match some patterns, in the order of their paths.
type Listing struct {
	Toolchain string // the go command, and those of its settings that bear on what it builds
	Packages  []Package
}

// List sums up the packages that match the patterns. It compiles nothing.
func List(ctx context.Context, c load.Config, patterns ...string) (*Listing, error) {
	var settings string
	var all map[string]*listed
	var group errgroup.Group
	group.Go(func() (err error) { settings, err = toolchain(ctx, c); return err })
	group.Go(func() (err error) { all, err = list(ctx, c, patterns); return err })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var matched []Package
	for _, p := range all {
		if p.DepOnly {
			continue
		}
		h := sha256.New()
		fmt.Fprintln(h, settings, p.files(p.TestGoFiles, p.XTestGoFiles, p.TestEmbedFiles, p.XTestEmbedFiles))
		for _, dep := range load.Closure(p, func(q *listed) []*listed { return q.imports(all, q == p) }) {
			fmt.Fprintln(h, dep.sum)
		}
		sizes := map[string]int64{}
		for _, dep := range load.Closure(p, func(q *listed) []*listed { return q.imports(all, false) }) {
			sizes[dep.Dir] = dep.size
		}
		matched = append(matched, Package{p.basics(), fmt.Sprintf("%x", h.Sum(nil)), sizes, p.SFiles != nil})
	}
	slices.SortFunc(matched, func(a, b Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	return &Listing{settings, matched}, nil
}

// Whole is like List, and gives the packages that package load would read.
// It returns nil if the patterns name files or nothing, or if there is any trouble.
func Whole(ctx context.Context, c load.Config, patterns []string) *Listing {
	if slices.ContainsFunc(patterns, func(pattern string) bool { return filepath.Ext(pattern) == ".go" }) {
		return nil
	}
	l, err := List(ctx, c, patterns...)
	if err != nil {
		return nil
	}
	l.Packages = slices.DeleteFunc(l.Packages, func(p Package) bool { return load.IsSupport(p.Package) })
	if len(l.Packages) == 0 || slices.ContainsFunc(l.Packages, func(p Package) bool { return p.Dir == "" || p.Errors != nil }) {
		return nil
	}
	return l
}

func toolchain(ctx context.Context, c load.Config) (string, error) {
	settings, err := proc.Output(ctx, c.Dir, "go", "env", "GOMOD", "GOWORK", "GOVERSION", "GOROOT", "GOOS", "GOARCH", "GOAMD64", "GOARM64", "GOFLAGS",
		"GOEXPERIMENT", "GOFIPS140", "GODEBUG", "CC", "CGO_ENABLED", "CGO_CFLAGS", "CGO_LDFLAGS")
	if err != nil {
		return "", err
	}
	// Those two files choose versions, and may change how the runtime behaves.
	return string(settings) + c.Tags + Files(strings.SplitN(string(settings), "\n", 3)[:2]...), nil
}

// list returns the packages and all that they and their tests import, by path.
func list(ctx context.Context, c load.Config, patterns []string) (map[string]*listed, error) {
	var fields []string
	for field := range reflect.TypeFor[listed]().Fields() {
		if field.IsExported() {
			fields = append(fields, field.Name)
		}
	}
	out, err := proc.Output(ctx, c.Dir, "go", slices.Concat([]string{"list", "-e", "-deps", "-test", "-json=" + strings.Join(fields, ",")}, c.BuildFlags(), []string{"--"}, patterns)...)
	all := map[string]*listed{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		p := new(listed)
		err = decoder.Decode(p)
		// A package that is compiled again for another's tests may be listed only so.
		if p.ImportPath = plainPath(p.ImportPath); p.ForTest == "" || all[p.ImportPath] == nil {
			all[p.ImportPath] = p
		}
		p.DepOnly = p.DepOnly || p.ForTest != "" || p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test")
	}
	for _, p := range all {
		p.sum = fmt.Sprintln(p.ImportPath, p.Dir, p.Module, p.Error,
			p.files(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles, p.IgnoredGoFiles))
		if p.Standard && p.DepOnly {
			continue
		}
		for _, name := range p.GoFiles {
			if info, err := os.Stat(filepath.Join(p.Dir, name)); err == nil {
				p.size += info.Size()
			}
		}
	}
	return all, err
}

// plainPath turns "a [b.test]" into "a".
func plainPath(path string) string {
	path, _, _ = strings.Cut(path, " ")
	return path
}

func (p *listed) imports(all map[string]*listed, withTests bool) (imported []*listed) {
	paths := p.Imports
	if withTests {
		paths = slices.Concat(paths, p.TestImports, p.XTestImports)
	}
	for _, path := range paths {
		if q := all[plainPath(path)]; q != nil && !q.Standard {
			imported = append(imported, q)
		}
	}
	return imported
}

// files sums up some files of p, unless a version stands for them.
func (p *listed) files(lists ...[]string) string {
	if p.Standard || p.Module != nil && p.Module.Sum != "" && !strings.Contains(filepath.ToSlash(p.Dir), "/vendor/") {
		return ""
	}
	var paths []string
	for _, name := range slices.Concat(lists...) {
		paths = append(paths, filepath.Join(p.Dir, name))
	}
	return Files(paths...)
}

func (p *listed) basics() *packages.Package {
	basics := &packages.Package{ID: p.ImportPath, PkgPath: p.ImportPath, Dir: p.Dir}
	if m := p.Module; m != nil {
		basics.Module = &packages.Module{Path: m.Path, Dir: m.Dir, Main: m.Main}
	}
	if p.Error != nil {
		basics.Errors = []packages.Error{{Msg: p.Error.Err}}
	}
	return basics
}
