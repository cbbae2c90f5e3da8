package load

import (
	"go/token"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A Ref names a function without keeping its package in memory.
type Ref struct {
	Name, Short string // as in [Func]
	Pos         token.Position
}

// Ref returns the name and the place of f.
func (f *Func) Ref() Ref { return Ref{f.Name, f.Short, f.Pos} }

// Package returns the import path of the function's package.
func (r Ref) Package() string { return strings.TrimSuffix(r.Name, "."+r.Short) }

// An Outline is what is worth keeping of a package once its source has been let go.
type Outline struct {
	Path string
	// Module is the folder of its module, if that is the user's own.
	Module string
	// Declared has the short names of all its functions, if Complete is set.
	Declared []string
	Complete bool // it has been read, and no file of it was left to another build
}

// OutlineOf returns the outline of a package that has only been listed.
func OutlineOf(p *packages.Package) Outline {
	o := Outline{Path: p.PkgPath}
	if p.Module != nil && p.Module.Main {
		o.Module = p.Module.Dir
	}
	return o
}

// Outline returns the outline of p.
func (p *Package) Outline() Outline {
	o := OutlineOf(p.Package)
	o.Complete = len(p.IgnoredFiles) == 0
	for _, f := range Declared(p) {
		o.Declared = append(o.Declared, f.Short)
	}
	return o
}

// Outlines returns those of the packages of p.
func (p *Program) Outlines() []Outline {
	var all []Outline
	for _, pkg := range p.Packages {
		all = append(all, pkg.Outline())
	}
	return all
}

// Only returns p with one of its packages, and no broken ones.
func (p *Program) Only(pkg *Package) *Program {
	return &Program{Config: p.Config, Fset: p.Fset, Packages: []*Package{pkg}}
}
