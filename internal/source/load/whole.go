package load

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"
)

// listWhole returns a listing whose packages are read in place, so that they all share one set of types.
//
// Those that are wanted come from source, and so must whatever imports one of them.
// The rest come from export data, and only they are compiled for it.
func (c Config) listWhole(ctx context.Context, patterns []string) (*Listing, error) {
	l, err := c.find(ctx, 0, patterns)
	if err != nil {
		return nil, err
	}
	l.sources = map[*packages.Package]func(){}
	var compiled []string
	for p := range packages.Postorder(l.Roots) {
		var before []func()
		for _, imported := range p.Imports {
			if read := l.sources[imported]; read != nil {
				before = append(before, read)
			}
		}
		if before == nil && !slices.Contains(l.Roots, p) && (!c.Dependencies || p.Module == nil) {
			compiled = append(compiled, p.ID)
			continue
		}
		l.sources[p] = sync.OnceFunc(func() {
			var imports sync.WaitGroup
			for _, read := range before {
				imports.Go(read)
			}
			imports.Wait()
			*p = *l.checked(p)
		})
	}
	err = l.compile(ctx, compiled)
	for _, id := range compiled {
		if p := l.listed[id]; err == nil && p != nil && !p.IllTyped {
			p.Types, err = l.fromExportData(p)
		}
	}
	return l, err
}

// compile gives export data to some of the listed packages, or else the compiler's errors.
func (l *Listing) compile(ctx context.Context, ids []string) error {
	if ids == nil {
		return nil
	}
	c := l.config
	c.tests = false
	exported, err := c.list(ctx, packages.NeedName|packages.NeedExportFile, ids)
	for _, e := range exported {
		if p := l.listed[e.PkgPath]; p != nil && !p.IllTyped {
			p.ExportFile, p.Errors, p.IllTyped = e.ExportFile, e.Errors, len(e.Errors) > 0
		}
	}
	return err
}
