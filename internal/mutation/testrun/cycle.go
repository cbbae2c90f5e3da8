package testrun

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/metamorph-go/metamorph/internal/source/instrument"
)

// watchCycles has each loop with no counter report its variables at every turn, if they are all that it changes.
// Once they repeat, the loop is endless, and a faulty search or iteration need not use up its time to show that.
func watchCycles(p *instrument.Package) {
	for _, f := range p.Files {
		labelled := map[ast.Stmt]bool{} // a block cannot stand between a loop and its label
		for n := range ast.Preorder(f.Syntax) {
			switch n := n.(type) {
			case *ast.LabeledStmt:
				labelled[n.Stmt] = true
			case *ast.ForStmt:
				if n.Post != nil || labelled[n] {
					continue
				}
				if state := loopState(p, n); state != nil {
					site := p.NewSite(n)
					site.Wrap(n, fmt.Sprintf("{ var %sseen [%d]uint64; ", prefix, 1+len(state)), " }")
					site.Insert(n.Body.Lbrace+1, fmt.Sprintf("%s.Turn(%sseen[:], %s);", SwitchName, prefix, strings.Join(state, ", ")))
				}
			}
		}
	}
}

// loopState returns an expression for the bits of each variable that a loop
// carries from one turn to the next. It returns nil if anything else may change.
func loopState(p *instrument.Package, loop *ast.ForStmt) (state []string) {
	for n := range ast.Preorder(loop) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if !onlyComputes(p, n) {
				return nil
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return nil
			}
		case *ast.SendStmt, *ast.SelectStmt, *ast.RangeStmt:
			return nil
		}
		targets, _ := instrument.Assigned(n)
		for _, target := range targets {
			name, ok := target.(*ast.Ident)
			if !ok {
				return nil
			}
			v := p.TypesInfo.ObjectOf(name)
			if v == nil || name.Name == "_" || loop.Body.Pos() < v.Pos() && v.Pos() < loop.Body.End() {
				continue
			}
			bits := bitsOf(v)
			if bits == "" {
				return nil
			}
			if !slices.Contains(state, bits) {
				state = append(state, bits)
			}
		}
	}
	return state
}

// onlyComputes reports whether a call has no effect, and a result that follows from its arguments.
func onlyComputes(p *instrument.Package, call *ast.CallExpr) bool {
	switch f := typeutil.Callee(p.TypesInfo, call).(type) {
	case *types.Builtin:
		return slices.Contains([]string{"len", "cap", "min", "max", "panic"}, f.Name())
	case *types.Func:
		return f.Pkg() != nil && slices.Contains([]string{"math", "math/bits"}, f.Pkg().Path()) && f.Pkg() != p.Types
	}
	return p.TypesInfo.Types[call.Fun].IsType()
}

// bitsOf returns the value of v as a uint64, or "" if it does not fit one.
func bitsOf(v types.Object) string {
	switch t := v.Type(); {
	case instrument.Is(t, types.IsInteger):
		return "uint64(" + v.Name() + ")"
	case instrument.Is(t, types.IsFloat):
		return SwitchName + ".FloatBits(float64(" + v.Name() + "))"
	case instrument.Is(t, types.IsBoolean):
		return SwitchName + ".BoolBits(bool(" + v.Name() + "))"
	}
	return ""
}
