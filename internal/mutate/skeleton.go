package mutate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// longBody is the number of statements from which checking a whole function
// for each of its mutants would cost more than all the rest.
const longBody = 64

// skeleton returns the statements of a long body that any other may need in
// order to type-check: those that declare, the last, and enough uses of each
// variable that one mutant cannot remove them all. It returns nil if all are needed.
func skeleton(info *types.Info, body *ast.BlockStmt) []ast.Stmt {
	if body == nil || len(body.List) < longBody {
		return nil
	}
	type use struct {
		variable types.Object
		by       token.Token // the operator that assigns to it; ILLEGAL where it is read
	}
	users := map[use]int{}
	var kept []ast.Stmt
	for i, stmt := range body.List {
		_, declares := stmt.(*ast.DeclStmt)
		assign, assigns := stmt.(*ast.AssignStmt)
		needed := declares || assigns && assign.Tok == token.DEFINE || i == len(body.List)-1

		assigned, seen := map[ast.Expr]token.Token{}, map[use]bool{}
		for n := range ast.Preorder(stmt) {
			switch n := n.(type) {
			case *ast.LabeledStmt:
				return nil
			case *ast.AssignStmt:
				for _, target := range n.Lhs {
					assigned[ast.Unparen(target)] = n.Tok
				}
			case *ast.IncDecStmt:
				assigned[ast.Unparen(n.X)] = n.Tok
			case *ast.RangeStmt:
				assigned[n.Key], assigned[n.Value] = n.Tok, n.Tok
			case *ast.Ident:
				if v, ok := info.Uses[n].(*types.Var); ok && v.Kind() == types.LocalVar && v.Pos() < stmt.Pos() {
					seen[use{v, assigned[n]}] = true
				}
			}
		}
		for u := range seen {
			users[u]++
			needed = needed || users[u] <= 2
		}
		if needed {
			kept = append(kept, stmt)
		}
	}
	return kept
}

// onSkeleton returns f with only the statements of its skeleton and the one that m changes.
func (m *Mutant) onSkeleton(f *ast.FuncDecl, kept []ast.Stmt) (string, bool) {
	body, file := f.Body, m.File
	byEnd := func(s ast.Stmt, pos token.Pos) int { return int(s.End() - 1 - pos) }
	at, _ := slices.BinarySearchFunc(body.List, m.change.start, byEnd)
	if kept == nil || at == len(body.List) || m.Start < file.Offset(body.List[at].Pos()) || m.End > file.Offset(body.List[at].End()) {
		return "", false
	}
	changed := body.List[at]
	if at, _ := slices.BinarySearchFunc(kept, changed.Pos(), byEnd); kept[at] != changed {
		kept = slices.Insert(slices.Clone(kept), at, changed)
	}
	text := slices.Clone(file.Text[file.Offset(f.Pos()) : file.Offset(body.Lbrace)+1])
	for _, stmt := range kept {
		if stmt == changed {
			text = append(text, m.within(stmt)...)
		} else {
			text = append(text, file.Source(stmt)...)
		}
		text = append(text, '\n')
	}
	return string(text) + "}", true
}
