package mutate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/metamorph-go/metamorph/internal/source/instrument"
)

// How many turns beyond the usual show that a runaway loop is endless.
const (
	turnsIfClosed = 20_000    // only its condition can end it
	turnsIfOpen   = 1_000_000 // it may yet end in another way
)

// runaway returns a number of turns if m keeps a loop from its bound: it deletes or reverses the one step that
// changes the loop's condition, or negates that condition. A loop that then turns far more than usual is
// endless. Of any other mutant that cannot be said; one that loses a break, for example, is only slower.
func (m *Mutant) runaway() int64 {
	at := m.change.at
	for c := range at.Enclosing((*ast.ForStmt)(nil)) {
		loop := c.Node().(*ast.ForStmt)
		step := at.soleStep(loop)
		if step == nil || at.Node() != step && at.Node() != loop.Cond {
			continue
		}
		counter, closed := at.counter(step), at.move(c).isClosed()
		switch {
		case closed && counter == nil && (m.change.deletes || at.shifts(step)):
			return turnsIfOpen
		case counter == nil, !slices.Contains([]string{"assignment", "plain-assignment", "delete", "negation"}, m.Operator.Name):
			return 0
		case closed && counter.Info()&types.IsUnsigned == 0: // or it would wrap around at zero
			return turnsIfClosed
		}
		return turnsIfOpen
	}
	return 0
}

// soleStep returns the only statement of a loop that assigns a variable of its condition, or else nil.
func (p place) soleStep(loop *ast.ForStmt) ast.Node {
	if loop.Cond == nil {
		return nil
	}
	inCondition := map[string]bool{}
	for n := range ast.Preorder(loop.Cond) {
		if e, ok := n.(ast.Expr); ok {
			inCondition[p.source(e)] = true
		}
	}
	var step ast.Node
	for n := range ast.Preorder(loop) {
		targets, _ := instrument.Assigned(n)
		if n == loop.Init || !slices.ContainsFunc(targets, func(e ast.Expr) bool { return inCondition[p.source(e)] }) {
			continue
		}
		if step != nil {
			return nil
		}
		step = n
	}
	return step
}

// counter returns the type of the integer that a step adds to or subtracts from, if that is too wide to wrap around.
func (p place) counter(step ast.Node) *types.Basic {
	targets, adds := instrument.Assigned(step)
	t, _ := types.Unalias(p.pkg.TypesInfo.TypeOf(targets[0])).(*types.Basic)
	if !adds || t == nil || t.Info()&types.IsInteger == 0 || p.pkg.TypesSizes.Sizeof(t) < 8 {
		return nil
	}
	return t
}

// shifts reports whether a step shifts a variable by a constant. However that is mutated, the variable soon stops changing.
func (p place) shifts(step ast.Node) bool {
	s, ok := step.(*ast.AssignStmt)
	return ok && (s.Tok == token.SHL_ASSIGN || s.Tok == token.SHR_ASSIGN) && p.value(s.Rhs[0]) != nil
}

// isClosed reports whether the node is a loop that can end only through one plain comparison, or by a panic.
func (p place) isClosed() bool {
	loop := p.Node().(*ast.ForStmt)
	if e, ok := loop.Cond.(*ast.BinaryExpr); !ok || negation[e.Op] == token.ILLEGAL || !p.pkg.Pure(e) {
		return false
	}
	for c := range p.Preorder((*ast.ReturnStmt)(nil), (*ast.BranchStmt)(nil)) {
		if b, ok := c.Node().(*ast.BranchStmt); !ok || b.Tok != token.CONTINUE || b.Label != nil {
			return false
		}
	}
	return true
}
