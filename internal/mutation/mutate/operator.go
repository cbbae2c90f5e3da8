package mutate

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/metamorph-go/metamorph/internal/source/instrument"
)

// An Operator is one kind of small fault.
type Operator struct {
	Name      string
	Class     Class
	Selective bool // in the default set
	Doc       string

	mutate func(place) []change
}

// A Class is one of the three kinds of operator in Offutt's Mothra.
type Class string

// The classes.
const (
	Operand    Class = "operand"
	Expression Class = "expression"
	Statement  Class = "statement"
)

var operators = []*Operator{
	{"constant", Operand, true, "a number grows by one; true and false change places", nextConstant},
	{"other-constant", Operand, false, "a number becomes zero, or shrinks by one", otherConstants},
	{"variable", Operand, false, "a number or slice variable becomes another of its type", otherVariables},
	{"zero", Operand, false, "a variable or an element becomes zero", zeroOperand},
	{"swap", Operand, false, "a - b becomes b - a", swapOperands},

	{"arithmetic", Expression, true, "+ and - change places, as do * and /; % becomes *", binary(arithmetic)},
	{"boundary", Expression, true, "< and <= change places, as do > and >=", binary(boundary)},
	{"negation", Expression, true, "a comparison becomes its opposite", binary(negation)},
	{"logical", Expression, true, "&& and || change places", binary(logical)},
	{"bitwise", Expression, true, "& and | change places, as do << and >>; ^ and &^ become &", binary(bitwise)},
	{"sign", Expression, true, "-x and +x change places; !x and ^x become x", changeSign},
	{"assignment", Expression, true, "+= becomes -=, and so on; ++ and -- change places", changeAssignment},
	{"plain-assignment", Expression, true, "+= and its like become =", plainAssignment},
	{"other-operator", Expression, false, "an operator becomes each other one of its kind", otherOperators},
	{"absolute", Expression, false, "x becomes |x|, and -|x|", insertAbsolute},
	{"unary", Expression, false, "x becomes -x, x+1, x-1 or !x", insertUnary},

	{"delete", Statement, true, "an assignment, a call, a send, a defer or a branch is deleted", deleteStatement},
	{"loop-control", Statement, true, "break and continue change places", swapBranch},
	{"condition", Statement, false, "the body of an if runs always, or never", forceCondition},
	{"delete-else", Statement, false, "an else is deleted", deleteElse},
	{"return", Statement, false, "a statement becomes a return of zero values", insertReturn},
}

// Operators returns the full set.
func Operators() []*Operator { return slices.Clone(operators) }

// ParseOperators reads a list of names of operators or classes, or "selective" or "all".
func ParseOperators(list string) ([]*Operator, error) {
	names := strings.Fields(strings.ToLower(strings.ReplaceAll(list, ",", " ")))
	if len(names) == 0 {
		return nil, fmt.Errorf("%q names no operator", list)
	}
	chosen := map[*Operator]bool{}
	for _, name := range names {
		known := false
		for _, o := range operators {
			if name == o.Name || name == string(o.Class) || name == "all" || name == "selective" && o.Selective {
				chosen[o], known = true, true
			}
		}
		if !known {
			return nil, fmt.Errorf(`there is no operator %q; "metamorph help mutate" lists them`, name)
		}
	}
	return slices.DeleteFunc(Operators(), func(o *Operator) bool { return !chosen[o] }), nil
}

// A place is a node that an operator may change.
type place struct {
	inspector.Cursor
	pkg  *instrument.Package
	file *instrument.File
}

// A change is what an operator proposes.
type change struct {
	at         place // the expression or statement whose meaning changes
	start, end token.Pos
	text       string
	fallback   string      // the text to try if that one does not compile
	deletes    bool        // all of at
	operator   token.Token // the new one, if only that of a binary expression changes
	equivalent string
}

func (p place) move(c inspector.Cursor) place { return place{c, p.pkg, p.file} }
func (p place) source(n ast.Node) string      { return p.file.Source(n) }

// replace puts each of the texts in place of the whole node.
func (p place) replace(texts ...string) []change {
	var changes []change
	for _, text := range texts {
		changes = append(changes, change{at: p, start: p.Node().Pos(), end: p.Node().End(), text: text})
	}
	return changes
}

// replaceToken changes an operator or a keyword of the node.
func (p place) replaceToken(pos token.Pos, from token.Token, to string) change {
	end := pos + token.Pos(len(from.String()))
	if next := p.file.Offset(end); next < len(p.file.Text) && to != "" && strings.ContainsRune("+-*&^<", rune(p.file.Text[next])) {
		to += " " // or a**p would become a comment
	}
	return change{at: p, start: pos, end: end, text: to}
}

// is reports whether e has a basic type of the given kind. A type parameter has the kinds of all its terms.
func (p place) is(e ast.Expr, kind types.BasicInfo) bool {
	return instrument.Is(p.pkg.TypesInfo.TypeOf(e), kind)
}

func (p place) value(e ast.Expr) constant.Value { return p.pkg.TypesInfo.Types[e].Value }

func (p place) equals(e ast.Expr, n int64) bool {
	v := p.value(e)
	return v != nil && p.is(e, types.IsNumeric) && constant.Compare(v, token.EQL, constant.MakeInt64(n))
}
