package change

import (
	"bytes"
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

// An Edit is a statement that the other version of its function lacks.
type Edit struct {
	ast.Stmt
	Func *load.Func
	// Head is where the statement's own text ends, and the statements within it begin.
	Head token.Pos

	text string
}

// Edits returns the statements of each of two functions that are not in a longest sequence common to both. Either may be nil.
func (s *Set) Edits(old, new *load.Func) (removed, added []Edit) {
	a, b := s.statements(old), s.statements(new)
	for len(a) > 0 && len(b) > 0 && a[0].text == b[0].text {
		a, b = a[1:], b[1:]
	}
	const mostCells = 1 << 22
	if len(a)*len(b) > mostCells {
		return a, b
	}
	common := make([][]int32, len(a)+1) // the length of that sequence for a[i:] and b[j:]
	for i := len(a); i >= 0; i-- {
		common[i] = make([]int32, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			if common[i][j] = max(common[i+1][j], common[i][j+1]); a[i].text == b[j].text {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) || j < len(b); {
		switch {
		case i < len(a) && j < len(b) && a[i].text == b[j].text:
			i, j = i+1, j+1
		case j == len(b) || i < len(a) && common[i+1][j] >= common[i][j+1]:
			removed, i = append(removed, a[i]), i+1
		default:
			added, j = append(added, b[j]), j+1
		}
	}
	return removed, added
}

// statements lists those of f, in source order.
func (s *Set) statements(f *load.Func) []Edit {
	if f == nil || f.Decl.Body == nil {
		return nil
	}
	var all []Edit
	file := &ast.File{Name: f.Decl.Name, Decls: []ast.Decl{f.Decl}}
	for c := range inspector.New([]*ast.File{file}).Root().Preorder() {
		stmt, ok := c.Node().(ast.Stmt)
		if _, block := stmt.(*ast.BlockStmt); !ok || block || !standsAlone(c) {
			continue
		}
		var text bytes.Buffer
		e := Edit{Stmt: stmt, Func: f, Head: stmt.End()}
		printer{out: &text, set: s, pkg: f.Pkg.Package, omit: func(inner inspector.Cursor) bool {
			if _, block := inner.Node().(*ast.BlockStmt); !block && !standsAlone(inner) {
				return false
			}
			e.Head = min(e.Head, inner.Node().Pos())
			return true
		}}.tree(c)
		e.text = text.String()
		all = append(all, e)
	}
	return all
}

// standsAlone reports whether c is a statement, and not part of the head of another.
func standsAlone(c inspector.Cursor) bool {
	switch role, _ := c.ParentEdge(); role {
	case edge.BlockStmt_List, edge.CaseClause_Body, edge.CommClause_Body, edge.IfStmt_Else, edge.LabeledStmt_Stmt:
		return true
	}
	return false
}
