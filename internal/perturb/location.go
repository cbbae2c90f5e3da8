package perturb

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/gofile"
	"github.com/metamorph-go/metamorph/internal/instrument"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/suite"
)

// A Location is a point just after a variable, a field or an element gets a value.
type Location struct {
	Func     *load.Func
	File     *instrument.File
	Pos      token.Position
	Variable string

	target ast.Expr
	after  token.Pos
}

// locations returns those of f, in source order: its parameters, what it assigns, and its loops' variables.
func locations(p *instrument.Package, f *load.Func) []Location {
	file := p.FileOf(f.Decl.Pos())
	if file == nil || f.Decl.Body == nil || f.Ignored() || ast.IsGenerated(file.Syntax) {
		return nil
	}
	var all []Location
	add := func(after token.Pos, targets ...ast.Expr) {
		for _, e := range targets {
			if e != nil && file.Source(e) != "_" && p.Pure(e) && !movedBy(file, e, targets) && !strings.Contains(file.Source(e), "\n") {
				all = append(all, Location{f, file, p.Fset.PositionFor(e.Pos(), false), file.Source(e), e, after})
			}
		}
	}
	addNames := func(after token.Pos, names []*ast.Ident) {
		for _, name := range names {
			add(after, name)
		}
	}
	addParameters := func(list *ast.FieldList, body *ast.BlockStmt) {
		for i := 0; list != nil && i < len(list.List); i++ {
			addNames(body.Lbrace+1, list.List[i].Names)
		}
	}
	addStatements := func(list []ast.Stmt) {
		for _, s := range list {
			switch s := s.(type) {
			case *ast.AssignStmt:
				add(s.End(), s.Lhs...)
			case *ast.IncDecStmt:
				add(s.End(), s.X)
			case *ast.DeclStmt:
				if decl := s.Decl.(*ast.GenDecl); decl.Tok == token.VAR {
					for _, spec := range decl.Specs {
						addNames(s.End(), spec.(*ast.ValueSpec).Names)
					}
				}
			}
		}
	}
	for n := range ast.Preorder(f.Decl) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			addParameters(n.Recv, n.Body)
			addParameters(n.Type.Params, n.Body)
		case *ast.FuncLit:
			addParameters(n.Type.Params, n.Body)
		case *ast.RangeStmt:
			add(n.Body.Lbrace+1, n.Key, n.Value)
		case *ast.BlockStmt:
			addStatements(n.List)
		case *ast.CaseClause:
			addStatements(n.Body)
		case *ast.CommClause:
			addStatements(n.Body)
		}
	}
	slices.SortStableFunc(all, func(a, b Location) int { return a.Pos.Offset - b.Pos.Offset })
	return all
}

// movedBy reports whether e names another place once the targets are set, as a[i] does in "i, a[i] = ...".
func movedBy(file *instrument.File, e ast.Expr, targets []ast.Expr) bool {
	for part := range ast.Preorder(e) {
		if part != e && slices.ContainsFunc(targets, func(t ast.Expr) bool { return t != nil && file.Source(t) == file.Source(part) }) {
			return true
		}
	}
	return false
}

// An injector is the code that perturbs one location.
type injector struct {
	functions []Function       // choice n applies the nth
	site      *instrument.Site // reached when the location is
	infected  *instrument.Site // reached when the value changes
}

const (
	oldName  = "metamorph_old"
	mathName = "metamorph_math"
)

// inject returns nil if no function fits the location's type.
func inject(p *instrument.Package, at Location, functions []Function) *injector {
	t := p.TypesInfo.TypeOf(at.target)
	functions = slices.DeleteFunc(slices.Clone(functions), func(f Function) bool {
		if f.fits == 0 {
			return !instrument.Is(t, number|types.IsBoolean|types.IsString)
		}
		return !instrument.Is(t, f.fits)
	})
	if len(functions) == 0 {
		return nil
	}
	in := &injector{functions, p.NewSite(at.target), p.NewSite(at.target)}
	var cases strings.Builder
	for i, f := range functions {
		fmt.Fprintf(&cases, "case %d: %s = %s; ", i+1, at.Variable, gofile.Substitute(f.Expr, map[string]string{"x": oldName, "math": mathName}))
	}
	// One NaN is as good as another.
	changed := fmt.Sprintf("%s != %s && (%[1]s == %[1]s || %[2]s == %[2]s)", at.Variable, oldName)
	in.site.Insert(at.after, fmt.Sprintf("; if %s != 0 { %s := %s; switch %[1]s { %[4]s}; if %s { %s } };",
		suite.At(in.site), oldName, at.Variable, &cases, changed, suite.At(in.infected)))
	return in
}
