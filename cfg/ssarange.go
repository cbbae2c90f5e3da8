package cfg

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// placeRanges finds the statement behind each range loop of fn, since SSA gives
// their tests and steps no position. Blocks come in the order of the source.
func (t *translator) placeRanges(fn *ssa.Function) {
	var bodies []*ssa.BasicBlock
	for _, b := range fn.Blocks {
		if strings.HasPrefix(b.Comment, "range") && strings.HasSuffix(b.Comment, ".body") {
			bodies = append(bodies, b)
		}
	}
	if len(bodies) == 0 || fn.Syntax() == nil {
		return
	}
	var starts []token.Pos
	ast.Inspect(fn.Syntax(), func(n ast.Node) bool {
		// Function literals, and loops over functions, have blocks of their own.
		if slices.ContainsFunc(fn.AnonFuncs, func(inner *ssa.Function) bool { return inner.Syntax() == n }) {
			return false
		}
		if loop, ok := n.(*ast.RangeStmt); ok && n != fn.Syntax() {
			starts = append(starts, loop.For)
		}
		return true
	})
	if len(starts) != len(bodies) {
		return // one is empty or cannot be reached, and there is no telling which
	}
	for i, b := range bodies {
		t.ranges[b] = starts[i]
		if head := b.Idom(); head.Comment == strings.TrimSuffix(b.Comment, "body")+"loop" && head.Succs[0] == b {
			t.ranges[head] = starts[i]
		}
	}
}
