package incremental

import (
	"context"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/metamorph-go/metamorph/internal/check/kin"
	"github.com/metamorph-go/metamorph/internal/source/digest"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// The sums of some packages cover all the source on which their results rest.
type sums struct {
	toolchain  string
	packages   []digest.Package
	of         map[string]string // by import path
	neighbours map[kin.Neighbour]string
}

// newSums returns nil unless the patterns name packages, each of which the go command can find.
func newSums(ctx context.Context, c load.Config, patterns []string) *sums {
	listing := digest.Whole(ctx, c, patterns)
	if listing == nil {
		return nil
	}
	s := &sums{toolchain: listing.Toolchain, packages: listing.Packages, of: map[string]string{}, neighbours: map[kin.Neighbour]string{}}
	if !s.addNeighbours(ctx, c) {
		return nil
	}
	for _, p := range s.packages {
		parts := []string{p.Sum, readme(p.Package)}
		for _, n := range kin.Neighbours(p.Package, p.Assembly) {
			parts = append(parts, s.neighbours[n])
		}
		s.of[p.PkgPath] = digest.Of(parts...)
	}
	return s
}

// addNeighbours sums up the packages that hold siblings of these packages' functions, and reports whether it could.
func (s *sums) addNeighbours(ctx context.Context, c load.Config) bool {
	byTags := map[string][]kin.Neighbour{}
	for _, p := range s.packages {
		for _, n := range kin.Neighbours(p.Package, p.Assembly) {
			byTags[n.Tags] = append(byTags[n.Tags], n)
		}
	}
	for tags, neighbours := range byTags {
		listed, paths := s.packages, []string{}
		for _, n := range neighbours {
			paths = append(paths, n.Path)
		}
		if tags != "" || slices.ContainsFunc(paths, func(path string) bool { return sumOf(listed, path) == "" }) {
			listing, err := digest.List(ctx, neighbours[0].Config(c), paths...)
			if err != nil {
				return false
			}
			listed = listing.Packages
		}
		for _, n := range neighbours {
			s.neighbours[n] = sumOf(listed, n.Path)
		}
	}
	return true
}

func sumOf(listed []digest.Package, path string) string {
	if i := slices.IndexFunc(listed, func(p digest.Package) bool { return p.PkgPath == path }); i >= 0 {
		return listed[i].Sum
	}
	return ""
}

// readme sums up the README of a package's module, in which a rule looks for conditions on the input.
func readme(p *packages.Package) string {
	if p.Module == nil {
		return ""
	}
	return digest.Files(filepath.Join(p.Module.Dir, "README.md"))
}

// ofTests sums up all that goes into a run of the tests of a package.
func (s *sums) ofTests(path string) string {
	i := slices.IndexFunc(s.packages, func(p digest.Package) bool { return p.PkgPath == path })
	return digest.Of(s.of[path], digest.Environment(), digest.TestData(s.packages[i].Dir))
}
