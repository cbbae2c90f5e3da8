package kin

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Neighbour is a package whose functions are siblings of those of the same names in another.
type Neighbour struct {
	Path string
	Tags string // further build tags; they make a package its own neighbour
	Kind Kind
}

// portable are the build tags by which libraries turn their assembly off.
const portable = "purego,noasm,nosimd,appengine,safe,math_big_pure_go"

var otherWidth = strings.NewReplacer("32", "64", "64", "32")

// Neighbours returns the packages of the module that differ from pkg by a width, as mgl32 does
// from mgl64 and vec3 from float64/vec3, or by a dimension. If pkg has assembly, it is among them without that.
func Neighbours(pkg *packages.Package, assembly bool) []Neighbour {
	if pkg.Module == nil {
		return nil
	}
	var all []Neighbour
	if assembly {
		all = append(all, Neighbour{pkg.PkgPath, portable, Variant})
	}
	own := strings.TrimPrefix(pkg.PkgPath, pkg.Module.Path) + "/"
	add := func(kind Kind, dir string) {
		n := Neighbour{Path: path.Join(pkg.Module.Path, dir), Kind: kind}
		files, _ := os.ReadDir(filepath.Join(pkg.Module.Dir, filepath.FromSlash(dir))) // most do not exist
		hasGo := slices.ContainsFunc(files, func(f os.DirEntry) bool { return filepath.Ext(f.Name()) == ".go" })
		if hasGo && n.Path != pkg.PkgPath && !slices.Contains(all, n) {
			all = append(all, n)
		}
	}
	add(Precision, otherWidth.Replace(own))
	for _, folder := range []string{"/float64", "/float32", "/f64", "/f32"} {
		add(Precision, folder+own)
		add(Precision, own+folder)
		add(Precision, strings.Replace(own, folder+"/", "/", 1))
	}
	if stem, n := Dimensionless(own); n != "" {
		for _, other := range []string{"2", "3", "4"} {
			add(Dimension, strings.ReplaceAll(stem, "#", other))
		}
	}
	return all
}

// Config returns how to load the neighbour of a package that c loaded.
func (n Neighbour) Config(c load.Config) load.Config {
	c.Func, c.Tags = nil, strings.Trim(c.Tags+","+n.Tags, ",")
	return c
}

// Serves reports whether f may have a sibling in the neighbour.
func (n Neighbour) Serves(f *load.Func) bool { return n.Kind != Variant || f.Decl.Body == nil }

// Ties reports whether f, and g of the neighbour, are siblings.
func (n Neighbour) Ties(f, g *load.Func) bool {
	switch n.Kind {
	case Variant:
		return f.Short == g.Short && f.Decl.Body == nil && g.Decl.Body != nil
	case Precision:
		return f.Short == g.Short || otherWidth.Replace(f.Short) == g.Short
	default:
		return f.Short == g.Short
	}
}
