package precision

import (
	"math"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/precision/bigmath"
	"github.com/metamorph-go/metamorph/internal/check/precision/interp"
	"github.com/metamorph-go/metamorph/internal/law"
)

// Unrounded returns f as its code would be without rounding, or nil if it cannot be interpreted. The result
// gives the numbers of all the outputs of a call, with NaN for one that is no float or cannot be known.
func Unrounded(f *check.Function) func(args []law.Value) []float64 {
	machine, err := f.Package.Interpreter().Machine(f.Domain.Entry, f.Package.Program.Scope)
	if err != nil {
		return nil
	}
	o := interp.Options{Steps: sampleSteps, Scale: func(int, int) float64 { return 0 }}
	for _, p := range f.Domain.Params {
		o.Written = append(o.Written, p.Written)
	}
	return func(args []law.Value) []float64 {
		call, err := machine.Call(args, o)
		if err != nil || !readsInput(call) {
			return nil
		}
		return exactNumbers(call)
	}
}

// readsInput reports whether some float of the outputs is computed from an argument. If none is, a branch
// has chosen a constant. Rounding may have decided that branch, and the trace cannot tell what the other gives.
func readsInput(call interp.Call) bool {
	reads := make([]bool, len(call.Trace))
	for i, n := range call.Trace {
		reads[i] = n.Input || n.Op != nil && (reads[n.X] || reads[n.Y])
	}
	return slices.ContainsFunc(floatNodes(numbersOf(call)), func(node int32) bool { return reads[node] })
}

func exactNumbers(call interp.Call) []float64 {
	numbers := numbersOf(call)
	rough, exact := call.Trace.Exact(coarse, floatNodes(numbers), nil), call.Trace.Exact(fine, floatNodes(numbers), nil)
	values := make([]float64, len(numbers))
	for i, n := range numbers {
		values[i] = math.NaN()
		if n.Kind.IsFloat() && rough[n.Node] != nil && exact[n.Node] != nil {
			if x := bigmath.Float64(exact[n.Node]); math.Abs(x-bigmath.Float64(rough[n.Node])) <= 0x1p-52*math.Abs(x) {
				values[i] = x
			}
		}
	}
	return values
}

func floatNodes(numbers []interp.Number) (nodes []int32) {
	for _, n := range numbers {
		if n.Kind.IsFloat() {
			nodes = append(nodes, n.Node)
		}
	}
	return nodes
}
