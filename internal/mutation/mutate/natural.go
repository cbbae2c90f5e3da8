package mutate

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// Natural returns m as a person would write it to mend a fault, for [Apply], [Mutant.Diff] and [Mutant.Description].
// It returns nil if nobody would make that edit, or if it only puts some code out of action.
func (m *Mutant) Natural() *Mutant {
	at := m.change.at
	outer, _ := at.Parent().Node().(*ast.BinaryExpr)
	switch m.Operator.Name {
	case "zero", "condition", "delete-else", "return":
		return nil
	case "delete":
		block, _ := at.Parent().Node().(*ast.BlockStmt)
		if m.Text != "" || block != nil && len(block.List) == 1 { // it would leave a variable unused, or a block empty
			return nil
		}
	case "plain-assignment":
		if at.accumulates() {
			return nil
		}
	case "absolute":
		if !strings.HasPrefix(m.Text, "math.Abs(") && !strings.HasPrefix(m.Text, "max(") {
			return nil
		}
	case "unary":
		if outer != nil && negation[outer.Op] != token.ILLEGAL && strings.HasPrefix(m.Text, "(-") { // as -n > 7, it is seldom true
			return nil
		}
	case "sign":
		if strings.TrimSpace(m.Text) == "+" {
			return m.rewritten(at, at.source(at.Node().(*ast.UnaryExpr).X))
		}
	case "constant", "other-constant":
		if strings.HasPrefix(strings.TrimPrefix(m.Text, "("), "-") && at.is(at.Node().(ast.Expr), types.IsFloat) { // only a count or an index is off by one below zero
			return nil
		}
		if outer != nil {
			return m.simplified(outer)
		}
	}
	return m
}

// simplified writes x for the x+0 or x*1 that m makes of e, and returns nil for x*0.
func (m *Mutant) simplified(e *ast.BinaryExpr) *Mutant {
	at, other := m.change.at, e.X
	if at.Node() == e.X {
		other = e.Y
	}
	number, commutes := strings.TrimSuffix(m.Text, ".0"), e.Op == token.ADD || e.Op == token.MUL
	neutral := map[token.Token]string{token.ADD: "0", token.SUB: "0", token.MUL: "1", token.QUO: "1"}[e.Op]
	switch {
	case number == "0" && neutral == "1":
		return nil
	case number == neutral && (other == e.X || commutes) && at.value(other) == nil: // a constant alone may have another type
		return m.rewritten(at.move(at.Parent()), at.source(other))
	}
	return m
}

// rewritten returns a mutant like m that puts a text in place of a whole node.
func (m *Mutant) rewritten(at place, text string) *Mutant {
	same := *m
	same.change = at.replace(text)[0]
	same.Start, same.End, same.Text = m.File.Offset(same.change.start), m.File.Offset(same.change.end), text
	same.Pos = at.pkg.Fset.PositionFor(same.change.start, false)
	return &same
}

// accumulates reports whether an assignment stands in more loops than its target has indices, so that several turns add to one place.
func (p place) accumulates() bool {
	spare := 0
	for range p.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		spare++
	}
	for n := range ast.Preorder(p.Node().(*ast.AssignStmt).Lhs[0]) {
		if _, ok := n.(*ast.IndexExpr); ok {
			spare--
		}
	}
	return spare > 0
}
