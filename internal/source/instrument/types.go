package instrument

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Is reports whether every value of type t has a basic type of the given kind, such as types.IsNumeric.
func Is(t types.Type, kind types.BasicInfo) bool {
	if t == nil {
		return false
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Info()&kind != 0
	case *types.Union:
		return !slices.ContainsFunc(slices.Collect(u.Terms()), func(term *types.Term) bool { return !Is(term.Type(), kind) })
	case *types.Interface: // a constraint
		return slices.ContainsFunc(slices.Collect(u.EmbeddedTypes()), func(t types.Type) bool { return Is(t, kind) })
	}
	return false
}

// Pure reports whether evaluating e twice is the same as evaluating it once.
func (p *Package) Pure(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if !p.IsLength(n) && !p.TypesInfo.Types[n.Fun].IsType() {
				return false
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return false
			}
		}
	}
	return true
}

// Assigned returns what a statement assigns, and reports whether it does so by adding or subtracting.
func Assigned(n ast.Node) (targets []ast.Expr, adds bool) {
	switch n := n.(type) {
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}, true
	case *ast.AssignStmt:
		return n.Lhs, n.Tok == token.ADD_ASSIGN || n.Tok == token.SUB_ASSIGN
	}
	return nil, false
}

// IsLength reports whether e is a call of len or cap.
func (p *Package) IsLength(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	name, ok := call.Fun.(*ast.Ident)
	return ok && p.TypesInfo.Types[name].IsBuiltin() && (name.Name == "len" || name.Name == "cap")
}

// Eval returns the type, and any constant value, that an expression would have at pos.
func (p *Package) Eval(expr string, pos token.Pos) (types.TypeAndValue, error) {
	return types.Eval(token.NewFileSet(), p.Types, pos, expr) // p.Fset would keep a file for each call
}

// TypeName returns t as the code at pos must write it, or "" if that code cannot name it.
func (p *Package) TypeName(t types.Type, pos token.Pos) string {
	name := types.TypeString(t, func(pkg *types.Package) string {
		for _, spec := range p.FileOf(pos).Syntax.Imports {
			if imported := p.TypesInfo.PkgNameOf(spec); imported != nil && imported.Imported() == pkg && imported.Name() != "." {
				return imported.Name()
			}
		}
		return ""
	})
	if found, err := p.Eval(name, pos); err != nil || !found.IsType() || !types.Identical(found.Type, t) {
		return ""
	}
	return name
}
