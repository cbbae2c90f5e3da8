package mutate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
	"github.com/metamorph-go/metamorph/internal/source/instrument"
)

// The names of the operands in a watched comparison.
const leftName, rightName = "metamorph_x", "metamorph_y"

// An infection is a site that shows a mutant's effect, and the edit that holds it.
type infection struct{ edit, site *instrument.Site }

// infection returns the site for [testrun.Fault.Infected], or nil if m has none that works.
func (s *schema) infection(m *Mutant) *instrument.Site {
	if i, ok := s.infected[m]; ok && i.edit.Dropped == "" && i.site.Dropped == "" {
		return i.site
	}
	return nil
}

// watchInfection gives a site to each mutant that changes only the operator of a comparison, or a constant
// that it compares with. The original reaches that site when the mutant would give the other answer, so
// a test that does not reach it would run just as it does with no mutant. With one mutant, a < b becomes
//
//	func(x, y T) bool { if (x <= y) != (x < y) { At(site) }; return x < y }(a, b)
//
// Most other mutants change the state whenever they are reached.
func (s *schema) watchInfection(mutants []*Mutant) {
	s.infected = map[*Mutant]infection{}
	var comparisons []*ast.BinaryExpr
	variants := map[*ast.BinaryExpr][]*Mutant{}
	for _, m := range mutants {
		h, _ := m.change.at.host()
		if e, ok := h.node.(*ast.BinaryExpr); ok && m.variantOf(e) != "" {
			if variants[e] = append(variants[e], m); len(variants[e]) == 1 {
				comparisons = append(comparisons, e)
			}
		}
	}
	for _, e := range comparisons {
		operands := s.operandType(e)
		if operands == "" {
			continue
		}
		edit, original := s.pkg.NewSite(e), compared(leftName, e.Op, rightName)
		var checks strings.Builder
		for _, m := range variants[e] {
			s.infected[m] = infection{edit, s.pkg.NewSite(e)}
			fmt.Fprintf(&checks, "if (%s) != (%s) { %s }; ", m.variantOf(e), original, testrun.At(s.infected[m].site))
		}
		edit.Wrap(e, fmt.Sprintf("func(%s, %s %s) bool { %sreturn %s }(", leftName, rightName, operands, &checks, original), ")")
		edit.Replace(e.OpPos, e.OpPos+token.Pos(len(e.Op.String())), ",")
	}
}

func compared(x string, op token.Token, y string) string {
	return fmt.Sprintf("(%s) %s (%s)", x, op, y)
}

// variantOf returns what m makes of a comparison, in terms of the values of its operands, or "" if that cannot be said.
func (m *Mutant) variantOf(e *ast.BinaryExpr) string {
	changes := func(operand ast.Expr) bool {
		return m.change.at.value(operand) != nil && operand.Pos() <= m.change.start && m.change.end <= operand.End() &&
			!strings.Contains(m.within(operand), "\n")
	}
	switch {
	case negation[e.Op] == token.ILLEGAL, m.Operator.Name == "negation": // which differs at once
	case m.change.at.Node() == e && m.change.operator != token.ILLEGAL:
		return compared(leftName, m.change.operator, rightName)
	case changes(e.X):
		return compared(m.within(e.X), e.Op, rightName)
	case changes(e.Y):
		return compared(leftName, e.Op, m.within(e.Y))
	}
	return ""
}

// operandType names the type of the operands of a comparison of numbers or strings, or returns "".
func (s *schema) operandType(e *ast.BinaryExpr) string {
	info := s.pkg.TypesInfo
	t := info.TypeOf(e.X)
	if info.Types[e].Value != nil || types.Default(info.TypeOf(e)) != types.Typ[types.Bool] ||
		!instrument.Is(t, types.IsOrdered) || !types.Identical(t, info.TypeOf(e.Y)) {
		return ""
	}
	return s.pkg.TypeName(t, e.Pos())
}
