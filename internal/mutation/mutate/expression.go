package mutate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strings"
)

// A table says what each operator becomes.
type table map[token.Token]token.Token

var (
	arithmetic = table{token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.MUL}
	boundary   = table{token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR}
	negation   = table{token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR, token.EQL: token.NEQ, token.NEQ: token.EQL}
	logical    = table{token.LAND: token.LOR, token.LOR: token.LAND}
	bitwise    = table{token.AND: token.OR, token.OR: token.AND, token.XOR: token.AND, token.AND_NOT: token.AND, token.SHL: token.SHR, token.SHR: token.SHL}

	kinds = [][]token.Token{
		{token.ADD, token.SUB, token.MUL, token.QUO, token.REM},
		{token.LSS, token.LEQ, token.GTR, token.GEQ, token.EQL, token.NEQ},
		{token.AND, token.OR, token.XOR, token.AND_NOT},
	}
)

// assigning is what turns + into +=; package token lists both in the same order.
const assigning = token.ADD_ASSIGN - token.ADD

func binary(t table) func(place) []change {
	return func(p place) []change {
		if e, ok := p.Node().(*ast.BinaryExpr); ok && t[e.Op] != token.ILLEGAL && p.pkg.TypesInfo.Types[e].IsValue() { // not a union of types
			return p.changeOperator(e, t[e.Op])
		}
		return nil
	}
}

func otherOperators(p place) []change {
	e, ok := p.Node().(*ast.BinaryExpr)
	if !ok || !p.pkg.TypesInfo.Types[e].IsValue() {
		return nil
	}
	var changes []change
	for _, kind := range kinds {
		for _, op := range kind {
			selective := []token.Token{e.Op, arithmetic[e.Op], boundary[e.Op], negation[e.Op], bitwise[e.Op]}
			if slices.Contains(kind, e.Op) && !slices.Contains(selective, op) && p.is(e.X, types.IsOrdered|types.IsComplex) {
				changes = append(changes, p.changeOperator(e, op)...)
			}
		}
	}
	return changes
}

// changeOperator edits the operator alone, unless the new one needs parentheses to keep its operands.
func (p place) changeOperator(e *ast.BinaryExpr, op token.Token) []change {
	c := p.replaceToken(e.OpPos, e.Op, op.String())
	if text := p.binaryText(e.X, op, e.Y); text != p.source(e.X)+" "+op.String()+" "+p.source(e.Y) {
		c = p.replace(text)[0]
	}
	c.operator, c.equivalent = op, p.sameOperation(e.X, e.Op, op, e.Y)
	return []change{c}
}

// binaryText writes x op y to stand in place of the node.
func (p place) binaryText(x ast.Expr, op token.Token, y ast.Expr) string {
	side := func(e ast.Expr, least int) string {
		if b, ok := e.(*ast.BinaryExpr); ok && b.Op.Precedence() < least {
			return "(" + p.source(e) + ")"
		}
		return p.source(e)
	}
	text := side(x, op.Precedence()) + " " + op.String() + " " + side(y, op.Precedence()+1)
	if outer, ok := p.Parent().Node().(*ast.BinaryExpr); ok {
		if d := op.Precedence() - outer.Op.Precedence(); d < 0 || d == 0 && outer.Y == p.Node() {
			return "(" + text + ")"
		}
	}
	return text
}

func changeSign(p place) []change {
	e, ok := p.Node().(*ast.UnaryExpr)
	if !ok {
		return nil
	}
	if _, literal := e.X.(*ast.BasicLit); literal && p.inTable() { // -1.5 is as much an entry as 1.5 is
		return nil
	}
	to, ok := map[token.Token]string{token.SUB: "+", token.ADD: "-", token.NOT: "", token.XOR: ""}[e.Op]
	if !ok {
		return nil
	}
	c := p.replaceToken(e.OpPos, e.Op, to)
	if strings.ContainsRune("+-", rune(p.file.Text[p.file.Offset(e.Pos())-1])) {
		c.text = " " + c.text
	}
	if e.Op != token.XOR && p.equals(e.X, 0) {
		c.equivalent = "a constant zero has no sign"
	}
	return []change{c}
}

func changeAssignment(p place) []change {
	switch s := p.Node().(type) {
	case *ast.IncDecStmt:
		return []change{p.replaceToken(s.TokPos, s.Tok, (token.INC + token.DEC - s.Tok).String())}
	case *ast.AssignStmt:
		for _, t := range []table{arithmetic, bitwise} {
			if op := t[s.Tok-assigning]; op != token.ILLEGAL {
				c := p.replaceToken(s.TokPos, s.Tok, (op + assigning).String())
				c.equivalent = p.sameOperation(s.Lhs[0], s.Tok-assigning, op, s.Rhs[0])
				return []change{c}
			}
		}
	}
	return nil
}

func plainAssignment(p place) []change {
	if s, ok := p.Node().(*ast.AssignStmt); ok && s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		return []change{p.replaceToken(s.TokPos, s.Tok, "=")}
	}
	return nil
}

func insertAbsolute(p place) []change {
	e := p.read()
	if e == nil || !p.is(e, types.IsInteger|types.IsFloat) || p.is(e, types.IsUnsigned) {
		return nil
	}
	x, t := p.source(e), p.pkg.TypesInfo.TypeOf(e)
	scope := p.pkg.Types.Scope().Innermost(e.Pos())
	_, math := scope.LookupParent("math", e.Pos())
	_, largest := scope.LookupParent("max", e.Pos())
	v := p.pkg.TypesInfo.FileVersions[p.file.Syntax]
	var abs string
	if name, ok := math.(*types.PkgName); ok && name.Imported().Path() == "math" && t == types.Typ[types.Float64] {
		abs = "math.Abs(" + x + ")"
	} else if largest == types.Universe.Lookup("max") && p.pkg.Pure(e) && (v == "" || version.Compare(v, "go1.21") >= 0) {
		abs = fmt.Sprintf("max(%s, -%[1]s)", x)
	} else if name := p.pkg.TypeName(t, e.Pos()); name != "" {
		abs = fmt.Sprintf("func(v %s) %[1]s { if v < 0 { return -v }; return v }(%s)", name, x)
	} else {
		return nil
	}
	changes := p.replace(abs, p.operand("-"+abs))
	if p.neverNegative(e) {
		changes[0].equivalent = x + " is never negative"
	}
	return changes
}

func insertUnary(p place) []change {
	switch e := p.read(); {
	case e == nil:
	case p.is(e, types.IsBoolean):
		return p.replace("!" + p.source(e))
	case p.is(e, types.IsNumeric):
		return p.replace(p.operand("-"+p.source(e)), p.operand(p.source(e)+"+1"), p.operand(p.source(e)+"-1"))
	}
	return nil
}
