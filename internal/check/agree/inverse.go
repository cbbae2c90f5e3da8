package agree

import (
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// roundedConstants is the error that a round trip may have, since constants such as 0.621 miles to the kilometre are rounded.
const roundedConstants = 5e-3

var lossy = names.Compile(`approx\w*|lossy|round(s|ed|ing)?|truncat\w+|clamp\w*|quantiz\w+|fast|unnormali[sz]ed|not\snormali[sz]ed`)

// roundTrips checks that f and g undo each other. Neither is known to accept every input,
// so it is enough that they do so in one direction, on small or on ordinary numbers.
func roundTrips(f side, g relative) []Disagreement {
	if !f.Obj.Exported() && !g.tie.Firm || f.calls(g.side) && g.calls(f) {
		return nil
	}
	var broken, patchy *survey
	undone, partly := false, false
	for _, pair := range [][2]side{{g.side, f}, {f, g.side}} {
		for _, leading := range []bool{false, true} {
			v := roundTrip(pair[0], pair[1], leading).survey(pair[0].subject, []share{{law.Ordinary, 8}, {small, 24}})
			for _, class := range []law.Class{law.Ordinary, small} {
				undone = undone || len(ofClass(v.agreed, class)) > len(ofClass(v.refuted, class))
			}
			if len(v.refuted) >= 6 && (broken == nil || !partly && v.sharesOutputs()) {
				broken, partly = v, v.sharesOutputs()
			}
			if v.refuted == nil && v.agreed != nil {
				break
			}
			if v = v.inRange(); patchy == nil && len(v.agreed) >= 8 && len(v.refuted) >= 2 {
				patchy = v
			}
		}
	}
	name := g.nameFor(f)
	because := "their names say that each undoes the other"
	var d Disagreement
	switch {
	case broken != nil && !undone && partly:
		d = broken.disagreement("inverse", "and "+name+" do not undo each other", because+", and part of the input does come back; either may be at fault", 0.75)
	case lossy.MatchString(f.Short+" "+f.doc()+" "+g.doc()) || !g.tie.Firm:
		return nil
	case isConfigured(f) && isConfigured(g.side) && !isArithmetic(f, g.side):
		return nil
	case broken != nil && !undone:
		d = broken.disagreement("inverse", "and "+name+" do not undo each other", because+"; either may be at fault", 0.65)
	case patchy != nil:
		d = patchy.disagreement("inverse", "and "+name+" do not always undo each other", because+", as it does for like inputs; either may be at fault", 0.6)
	default:
		return nil
	}
	d.Rival = g.Func
	return []Disagreement{d}
}

// isConfigured reports whether s converts its arguments as several numbers in its receiver say, such as the axis and the flattening
// of an ellipsoid. Drawn ones need not make sense together, so a round trip that fails shows little.
func isConfigured(s side) bool {
	settings, data := 0, false
	for _, leaf := range s.entry.Leaves {
		switch {
		case !leaf.Kind.IsFloat():
		case leaf.Receiver || !leaf.Direct:
			settings += max(1, leaf.Rows)
		default:
			data = true
		}
	}
	return data && settings > 1
}

var partial = names.Compile(`a?(sin|cos|tan)h?|sincos|log|pow|sqrt`)

// isArithmetic reports whether the functions use nothing that is periodic, or defined for only some numbers.
func isArithmetic(sides ...side) bool {
	return !slices.ContainsFunc(sides, func(s side) bool {
		return slices.ContainsFunc(s.Reached(), func(f *load.Func) bool {
			return slices.ContainsFunc(f.Mentions(), func(fn *types.Func) bool { return partial.MatchString(fn.Name()) })
		})
	})
}

// inRange returns the part of a survey of round trips that has small inputs, and in which nothing seems to have left a range or been clamped to one.
func (v *survey) inRange() *survey {
	suspect := func(s sample) bool {
		return s.class != small || slices.ContainsFunc(slices.Concat(numbers(s.calls[0].Outputs), s.got), func(x float64) bool { return x <= 0 || x == math.Round(x) })
	}
	agreed := slices.DeleteFunc(ofClass(v.agreed, small), func(s sample) bool { return s.gap() > 1e-5 })
	return &survey{v.subject, v.compare, agreed, slices.DeleteFunc(slices.Clone(v.refuted), suspect)}
}

// roundTrip compares the data of there with what back makes of its answer. The two may share
// settings, such as a white point or a receiver, which are their leading or their trailing inputs.
func roundTrip(there, back side, leading bool) comparison {
	from, to := there.inputs(), back.inputs()
	split := func(inputs []int, settings int) (data, rest []int) {
		if leading {
			return inputs[settings:], inputs[:settings]
		}
		return inputs[:len(inputs)-settings], inputs[len(inputs)-settings:]
	}
	join := func(data, rest []law.Value) []law.Value {
		if leading {
			return slices.Concat(rest, data)
		}
		return slices.Concat(data, rest)
	}
	return func(args []law.Value) *trial {
		args = there.onCircle(args)
		first := there.call(args)
		if !first.Finite() || len(answers(first)) == 0 {
			return nil
		}
		middle := answers(first)[0].values
		for settings := range min(len(from), len(to)) {
			data, rest := split(from, settings)
			receiving, shared := split(to, settings)
			fed, ok := back.fed(receiving, middle)
			isPart := func(i int) bool { return !back.entry.Leaves[i].Direct }
			splits := slices.ContainsFunc(receiving, isPart) && slices.ContainsFunc(shared, isPart) && !leading // it would go to one field of a receiver
			if !ok || splits || leading && settings == 0 || !slices.EqualFunc(rest, shared, func(i, j int) bool { return fits(there.entry.Leaves[i], back.entry.Leaves[j]) }) {
				continue
			}
			other, ok := back.completed(join(fed, pick(args, rest)))
			second := back.call(other)
			if !ok || !second.Finite() || len(answers(second)) == 0 {
				return nil
			}
			got := answers(second)[0]
			t := &trial{calls: []Call{first, second}, got: numbers(got.values), want: numbers(pick(args, data)), first: got.first, slack: roundedConstants}
			if len(t.got) != len(t.want) || isCoarse(numbers(middle)) && (!isCoarse(t.want) || !t.agrees() && len(t.want) == 1) || isScaledByLength(t) {
				return nil
			}
			// What comes back may be another name for the same thing, as 370° is for 10°.
			if same, ok := there.fed(data, got.values); ok && !t.agrees() {
				if again, ok := there.completed(join(same, pick(args, rest))); ok {
					if twice := matched(first, there.call(again)); twice != nil && twice.agrees() {
						t.want = t.got
					}
				}
			}
			return t
		}
		return nil
	}
}

// onCircle makes the sine and the cosine of one angle of each two arguments that are named so, as sinLat and cosLat or sε and cε are.
func (s side) onCircle(args []law.Value) []law.Value {
	isFloat := func(l *harness.Leaf) bool { return l.Rank == 0 && l.Kind.IsFloat() }
	for i, sine := range s.entry.Leaves {
		for j, cosine := range s.entry.Leaves {
			for _, prefix := range [][2]string{{"sin", "cos"}, {"s", "c"}} {
				angle, ok := strings.CutPrefix(strings.ToLower(sine.Name), prefix[0])
				if ok && strings.ToLower(cosine.Name) == prefix[1]+angle && isFloat(sine) && isFloat(cosine) {
					sin, cos := math.Sincos(math.Atan2(args[i].Nums[0], args[j].Nums[0]))
					args = with(args, i, s.subject.Params[i].Conform(law.Scalar(sine.Kind, sin)))
					args = with(args, j, s.subject.Params[j].Conform(law.Scalar(cosine.Kind, cos)))
				}
			}
		}
	}
	return args
}

func pick(values []law.Value, indices []int) (picked []law.Value) {
	for _, i := range indices {
		picked = append(picked, values[i])
	}
	return picked
}

// fed returns values for some leaves of s that hold just the numbers of outputs.
func (s side) fed(leaves []int, outputs []law.Value) ([]law.Value, bool) {
	rest := numbers(outputs)
	var values []law.Value
	for k, i := range leaves {
		leaf, source := s.entry.Leaves[i], outputs[0]
		if len(leaves) == len(outputs) { // they may be of several kinds, as a year and a fraction of a day are
			source = outputs[k]
		}
		rows, cols := max(1, leaf.Rows), max(1, leaf.Cols)
		if leaf.Rank == 2 && leaf.Cols == 0 {
			cols = max(1, source.Cols)
		}
		if leaf.Rank > 0 && leaf.Rows == 0 {
			rows = len(rest) / cols
		}
		if rows == 0 || rows*cols > len(rest) || leaf.Kind.IsFloat() != source.Kind.IsFloat() || leaf.Kind >= law.Bool || source.Exact != nil {
			return nil, false
		}
		values = append(values, law.Value{Kind: leaf.Kind, Rank: leaf.Rank, Rows: rows, Cols: cols, Nums: rest[:rows*cols]})
		rest = rest[rows*cols:]
	}
	return values, len(rest) == 0
}

// isCoarse reports whether numbers are rounded to a few decimals.
func isCoarse(xs []float64) bool {
	return !slices.ContainsFunc(xs, func(x float64) bool { return math.Abs(x*1000-math.Round(x*1000)) > 1e-6 })
}

// isScaledByLength reports whether a list came back multiplied by a whole number, as it does through transforms that leave scaling to the caller.
func isScaledByLength(t *trial) bool {
	factor := math.Round(magnitude(t.got) / magnitude(t.want))
	if len(t.calls[0].Subject.Variables()) == 0 || factor < 2 {
		return false
	}
	scaled := &trial{got: t.got, want: slices.Clone(t.want)}
	for i := range scaled.want {
		scaled.want[i] *= factor
	}
	return scaled.agrees()
}
