package change

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/source/digest"
	"github.com/metamorph-go/metamorph/internal/source/git"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Touched narrows some patterns to the packages that have, or import, a file that has changed since
// the branch left ref. Only those need be read for [Since]. It leaves one package at least.
// Where it cannot tell it returns the patterns, and reading them then reports any trouble.
func Touched(ctx context.Context, c load.Config, ref string, patterns []string) []string {
	base, err := git.MergeBase(ctx, c.Dir, ref)
	if err != nil || c.Func != nil {
		return patterns
	}
	files, err := base.Files(ctx)
	if err != nil || slices.ContainsFunc(files, choosesVersions) {
		return patterns
	}
	listing := digest.Whole(ctx, c, patterns)
	if listing == nil {
		return patterns
	}
	var paths []string
	for _, p := range listing.Packages {
		for dir := range p.Sizes {
			if dir == "" || slices.ContainsFunc(files, func(f git.File) bool { return bearsOn(f, dir) }) { // one that is missing has no folder
				paths = append(paths, p.PkgPath)
				break
			}
		}
	}
	if paths == nil {
		return []string{slices.MinFunc(listing.Packages, func(a, b digest.Package) int { return len(a.Sizes) - len(b.Sizes) }).PkgPath}
	}
	return paths
}

func choosesVersions(f git.File) bool {
	return slices.Contains([]string{"go.mod", "go.work", "modules.txt"}, filepath.Base(f.Path))
}

// bearsOn reports whether a file may be part of the package in a folder. One below it may be embedded.
func bearsOn(f git.File, dir string) bool {
	return filepath.Dir(f.Path) == dir || filepath.Ext(f.Path) != ".go" && strings.HasPrefix(f.Path, dir+string(filepath.Separator))
}
