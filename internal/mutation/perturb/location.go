package perturb

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/source/instrument"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Location is a point just after a variable, a field or an element gets a value.
// It holds none of the package's syntax, which can be forgotten once it has been tried.
type Location struct {
	Func     *Func
	Pos      token.Position
	Variable string
}

// A Func is a function that holds locations.
type Func struct {
	Name, Short string // as in load.Func
	Pos         token.Position
	Source      string // which begins on the line of Pos
}

// A point is a location in the syntax.
type point struct {
	Location
	target ast.Expr
	after  token.Pos
}

// points returns those of f, in source order: its parameters, what it assigns, and its loops' variables.
func points(p *instrument.Package, f *load.Func) []point {
	file := p.FileOf(f.Decl.Pos())
	if file == nil || f.Decl.Body == nil || f.Ignored() || ast.IsGenerated(file.Syntax) {
		return nil
	}
	var all []point
	in := &Func{f.Name, f.Short, p.Fset.PositionFor(f.Decl.Pos(), false), file.Source(f.Decl)}
	add := func(after token.Pos, targets ...ast.Expr) {
		for _, e := range targets {
			if e != nil && file.Source(e) != "_" && p.Pure(e) && !movedBy(file, e, targets) && !strings.Contains(file.Source(e), "\n") {
				all = append(all, point{Location{in, p.Fset.PositionFor(e.Pos(), false), file.Source(e)}, e, after})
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
			case *ast.AssignStmt, *ast.IncDecStmt:
				targets, _ := instrument.Assigned(s)
				add(s.End(), targets...)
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
	slices.SortStableFunc(all, func(a, b point) int { return a.Pos.Offset - b.Pos.Offset })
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
