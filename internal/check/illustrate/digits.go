package illustrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/metamorph-go/metamorph/internal/check/precision"
	"github.com/metamorph-go/metamorph/internal/emit/plot"
	"github.com/metamorph-go/metamorph/internal/law"
)

// A path leads from ordinary calls through a counterexample, as one positive number grows or shrinks.
type path struct {
	label string // of that number
	at    float64
	args  func(t float64) []law.Value
}

// lossToRounding plots the digits that are lost along the path on which that varies most.
func (m measurer) lossToRounding() (best *plot.Plot) {
	fault, unrounded := m.Arithmetic, precision.Unrounded(m.Func)
	if unrounded == nil || !fault.Want.Kind.IsFloat() {
		return nil
	}
	const clearly = 4 // digits, by which a later path must do better
	widest := -clearly / 2.0
	for _, path := range m.pathsThrough(fault.Args) {
		p := digitsPlot(path.label, fault.Want.Kind)
		p.Marked = []float64{path.at}
		for _, t := range including(powersAround(path.at), path.at) {
			r := m.run(path.args(t), fault.Args)
			if r == nil || fault.Output >= len(r.Outputs) {
				continue
			}
			first := 0
			for _, v := range r.Outputs[:fault.Output] {
				first += len(v.Nums)
			}
			got := r.Outputs[fault.Output].Nums
			if fault.Partial && fault.Element < len(got) {
				got, first = got[fault.Element:][:1], first+fault.Element
			}
			if exact := unrounded(r.Args); first+len(got) <= len(exact) {
				addLoss(p, t, got, exact[first:][:len(got)])
			}
		}
		if len(p.Xs) >= usualPoints/4 && floats.Max(p.Got)-floats.Min(p.Got) > widest+clearly {
			best, widest = p, floats.Max(p.Got)-floats.Min(p.Got)
		}
	}
	if best != nil {
		best.Caption = fmt.Sprintf("The digits that %s loses, against the same code without rounding.", m.Func.Short)
	}
	return best
}

// powersAround returns numbers from ordinary ones to well beyond x.
func powersAround(x float64) []float64 {
	far := 1.5 * math.Log10(x)
	return floats.LogSpan(make([]float64, usualPoints), math.Pow(10, max(-300, min(far-2, -1))), math.Pow(10, min(300, max(far+2, 1))))
}

// pathsThrough returns the ways in which some arguments may be extreme, the most particular first.
func (m measurer) pathsThrough(args []law.Value) []path {
	const near, most = 0.01, 12
	var particular, large []path
	size := func(v law.Value) float64 { return floats.Norm(v.Nums, math.Inf(1)) }
	// away moves the numbers of some arguments from an origin, by a factor that is 1 at the counterexample.
	away := func(label string, at float64, which []int, origin func(k int, x float64) float64) path {
		return path{label, at, func(t float64) []law.Value {
			if t == at {
				return slices.Clone(args)
			}
			return changed(args, which, func(k int, x float64) float64 { return origin(k, x) + (x-origin(k, x))/at*t })
		}}
	}
	zero := func(int, float64) float64 { return 0 }
	variables, largest := m.variables(args), 0.0
	var offset []int
	for n, i := range variables {
		v, name := args[i], m.subject.Params[i].Name
		largest = max(largest, size(v))
		for _, j := range variables[:n] {
			if w := args[j]; v.SameShape(w) && floats.Distance(v.Nums, w.Nums, math.Inf(1)) < near*size(v) {
				label := fmt.Sprintf("distance of %s from %s", name, m.subject.Params[j].Name)
				particular = append(particular, away(label, floats.Distance(v.Nums, w.Nums, math.Inf(1)), []int{i}, func(k int, _ float64) float64 { return w.Nums[k] }))
			}
		}
		if one := math.Copysign(1, v.Nums[0]); v.Rank == 0 && math.Abs(v.Nums[0]-one) < near {
			particular = append(particular, away(fmt.Sprintf("distance of %s from %g", name, one), math.Abs(v.Nums[0]-one), []int{i}, func(int, float64) float64 { return one }))
		}
		if v.Rank > 0 && floats.Max(v.Nums)-floats.Min(v.Nums) < near*size(v) {
			offset = append(offset, i)
		}
		if v.Rank > 0 || v.Nums[0] < 0 {
			name = "size of " + name
		}
		large = append(large, away(name, size(v), []int{i}, zero))
		for k := 0; v.Rank > 0 && len(v.Nums) <= 4 && k < len(v.Nums); k++ {
			large = append(large, away("size of "+m.nameOf(args, i, k), math.Abs(v.Nums[k]), []int{i}, func(other int, x float64) float64 {
				if other == k {
					return 0
				}
				return x
			}))
		}
	}
	if offset != nil {
		from := args[offset[0]].Nums[0]
		particular = append(particular, path{"distance of " + m.namesOf(offset) + " from 0", math.Abs(from), func(t float64) []law.Value {
			return changed(args, offset, func(_ int, x float64) float64 { return x - from + math.Copysign(t, from) })
		}})
	}
	extreme := func(p path) float64 { return math.Abs(math.Log(p.at)) }
	slices.SortStableFunc(large, func(a, b path) int { return cmp.Compare(extreme(b), extreme(a)) })
	if len(variables) > 1 {
		large = slices.Insert(large, min(len(large), most/2), away("size of "+m.namesOf(variables), largest, variables, zero))
	}
	paths := slices.DeleteFunc(append(particular, large...), func(p path) bool { return !(1e-300 < p.at && p.at < 1e300) })
	return paths[:min(len(paths), most)]
}

func (m measurer) namesOf(which []int) string {
	var names []string
	for _, i := range which {
		names = append(names, m.subject.Params[i].Name)
	}
	return strings.Join(names, ", ")
}

// lossToShift plots the digits that are lost as ordinary data moves from zero, where the law says what the output should be.
func (m measurer) lossToShift() *plot.Plot {
	sample, moved := m.subject.Sample(), m.subject.With(law.Data)
	if m.Law.Only != "" {
		moved = []int{slices.IndexFunc(m.subject.Params, func(p law.Param) bool { return p.Name == m.Law.Only })}
	}
	if sample == nil {
		return nil
	}
	var best *plot.Plot
	for out, form := range m.Law.Forms {
		if form.Name == law.Free.Name || out >= len(sample.Outputs) || !sample.Outputs[out].Kind.IsFloat() {
			continue
		}
		p := digitsPlot("c, which is added to "+m.namesOf(moved), sample.Args[moved[0]].Kind)
		p.Caption = fmt.Sprintf("The digits that %s loses as ordinary numbers are moved by c, against its result when they are moved back.", m.Func.Short)
		for _, c := range floats.LogSpan(make([]float64, usualPoints), 1, math.Pow(10, p.Bounds[1]-2)) {
			there := m.run(changed(sample.Args, moved, func(_ int, x float64) float64 { return x + c }), sample.Args)
			if there == nil {
				continue
			}
			// What the addition rounded off stays off, so that it does not count against the function.
			back := m.subject.Run(changed(there.Args, moved, func(_ int, x float64) float64 { return x - c }))
			if out < min(len(there.Outputs), len(back.Outputs)) && there.Outputs[out].SameShape(back.Outputs[out]) {
				addLoss(p, c, there.Outputs[out].Nums, back.Outputs[out].Map(func(_ int, y float64) float64 { return y + form.Constant*c }).Nums)
			}
		}
		if best == nil || floats.Sum(p.Got) > floats.Sum(best.Got) {
			best = p
		}
	}
	return best
}

// digitsPlot returns an empty plot whose bounds are none and all of the digits of a kind of float.
func digitsPlot(label string, kind law.Kind) *plot.Plot {
	digits := 16.0
	if kind == law.Float32 {
		digits = 7
	}
	return &plot.Plot{
		X: plot.Axis{Label: label, Log: true}, Y: plot.Axis{Label: fmt.Sprintf("digits lost, of %g", digits)},
		Bounds: []float64{0, digits},
	}
}

// addLoss adds a point to a digitsPlot, unless the right value is unknown, zero or out of range.
// An error counts against the largest number of the output, as it does in package precision.
func addLoss(p *plot.Plot, x float64, got, want []float64) {
	digits, size := p.Bounds[1], floats.Norm(want, math.Inf(1))
	if limit := map[float64]float64{7: 1e37, 16: 1e307}[digits]; floats.HasNaN(want) || !(1/limit < size && size < limit) {
		return
	}
	lost := digits
	if !floats.HasNaN(got) {
		lost = min(digits, max(0, digits+math.Log10(floats.Distance(got, want, math.Inf(1))/size)))
	}
	p.Xs, p.Got = append(p.Xs, x), append(p.Got, lost)
}
