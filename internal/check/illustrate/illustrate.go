// Package illustrate measures the points of a plot that shows a finding.
//
// Given the finding that Growth(1.2e-11) loses 11 of its digits, [Finding] calls Growth from 1e-19 to 10,
// and counts the digits that each call loses. It also plots a function beside the textbook formula
// from which it departs, and a density, a CDF or a quantile function beside the rest of its distribution.
//
// Every point is a call of the compiled function. The calls are made in a process of their own
// once the findings are known, so they change no finding.
package illustrate

import (
	"context"
	"fmt"
	"go/types"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/emit/plot"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Finding returns a plot of f, or nil if none would say more than its counterexample.
// It must be called while the program of f is open, as [rules.Options.Found] is.
func Finding(ctx context.Context, f *rules.Finding) *plot.Plot {
	session := f.Func.Package.Program.Start(ctx)
	session.Lives = 1 // a call that hangs costs a second, and its neighbours would too
	m := measurer{f, session, f.Func.Domain.Subject(session, 1)}
	var p *plot.Plot
	switch {
	case f.Law != nil && f.Law.Relation.Hazard == law.Cancellation:
		p = m.lossToShift()
	case f.Arithmetic != nil:
		p = m.lossToRounding()
	case f.Reference != nil:
		p = m.besideFormula()
	case f.Relation == "distribution":
		p = m.besideFamily()
	}
	if session.Close() != nil || session.Refused != nil || p == nil || len(p.Xs) < fewestPoints {
		return nil
	}
	return p
}

// The points of a plot.
const usualPoints, fewestPoints = 60, 4

// A measurer calls the function of one finding.
type measurer struct {
	*rules.Finding
	session *harness.Session
	subject *law.Subject
}

// run calls the function. It returns nil if the call fails, or takes an argument out of the range in which the counterexample has it.
func (m measurer) run(args, counterexample []law.Value) *law.Run {
	for i, p := range m.subject.Params {
		outside := func(x float64) bool { return !p.Range.Contains(x) }
		if args[i].Kind.IsFloat() {
			args[i] = (&law.Param{}).Conform(args[i])
		}
		if slices.ContainsFunc(args[i].Nums, outside) && !slices.ContainsFunc(counterexample[i].Nums, outside) {
			return nil
		}
	}
	if r := m.subject.Run(args); !r.Failed() {
		return r
	}
	return nil
}

// variables returns the indices of the arguments that are floats, and free to take other values.
func (m measurer) variables(args []law.Value) (found []int) {
	for i, p := range m.subject.Params {
		if args[i].Kind.IsFloat() && len(args[i].Nums) > 0 && p.Choices == nil && p.Role < law.Index {
			found = append(found, i)
		}
	}
	return found
}

// nameOf names the k'th number of the i'th argument.
func (m measurer) nameOf(args []law.Value, i, k int) string {
	leaf, v := m.Func.Domain.Entry.Leaves[i], args[i]
	t := leaf.Type
	if named := load.Named(t); named != nil {
		t = named
	}
	switch record, ok := t.Underlying().(*types.Struct); {
	case v.Rank == 0:
		return leaf.Name
	case ok && leaf.Records && record.NumFields() == len(v.Nums):
		return leaf.Name + "." + record.Field(k).Name()
	case v.Rank == 2:
		return fmt.Sprintf("%s[%d][%d]", leaf.Name, k/v.Cols, k%v.Cols)
	}
	return fmt.Sprintf("%s[%d]", leaf.Name, k)
}

// changed returns args with each number of some of them changed.
func changed(args []law.Value, which []int, change func(k int, x float64) float64) []law.Value {
	args = slices.Clone(args)
	for _, i := range which {
		args[i] = args[i].Map(change)
	}
	return args
}

// including returns rising points with one more among them.
func including(points []float64, x float64) []float64 {
	return slices.Compact(slices.Sorted(slices.Values(append(points, x))))
}
