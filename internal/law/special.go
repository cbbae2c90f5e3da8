package law

import (
	"math"
	"slices"
)

// The relations of inputs that hold NaN or an infinity. Code for such cases is
// written branch by branch, so a slip in one shows as a loss of symmetry.
var (
	NegateSpecial  = declare(amongSpecials(Negate, "negate-special", Unchanged, Negated))
	SwapSpecial    = declare(amongSpecials(SwapArguments, "swap-special", Unchanged, Negated, Reversed))
	PermuteSpecial = declare(amongSpecials(PermuteElements, "permute-special", Unchanged, Permuted, SameElement))

	Limit = declare(&Relation{
		Name: "limit", Family: "special", Descriptive: true, NonFinite: true, alone: eachParam,
		Doc:   "a huge element of the data becomes infinite",
		Forms: []Form{Unchanged},
		applies: func(s *Subject, targets []int) bool {
			return len(targets) == 1 && slices.ContainsFunc(s.Params[targets[0]].specials(), func(x float64) bool { return x > 0 })
		},
		change: func(t *trial) bool {
			p, where := &t.subject.Params[t.targets[0]], t.random.Int()
			with := func(x float64) []Value {
				return t.changed(func(_ *Param, v Value) Value { return v.with(where%len(v.Nums), x) })
			}
			infinities := p.specials()[1:]
			infinity := infinities[t.random.Intn(len(infinities))]
			return t.restart(with(math.Copysign(1<<44, infinity))) && t.follow(with(infinity))
		},
	})
)

// amongSpecials returns r for inputs in which some numbers are not finite.
func amongSpecials(r *Relation, name string, forms ...Form) *Relation {
	return &Relation{
		Name: name, Family: "special", Descriptive: true, NonFinite: true, Doc: r.Doc + ", with NaN or infinity in it", Forms: forms,
		applies: func(s *Subject, targets []int) bool {
			return (r.applies == nil || r.applies(s, targets)) && s.Params[targets[0]].specials() != nil
		},
		change: func(t *trial) bool {
			args := t.changed(func(p *Param, v Value) Value {
				specials := p.specials()
				if specials == nil || len(t.targets) > 1 && t.random.Intn(3) == 0 {
					return v
				}
				return v.with(t.random.Intn(len(v.Nums)), specials[t.random.Intn(len(specials))])
			})
			if Same(args, t.runs[0].Args) {
				return false
			}
			if !t.restart(args) { // it may refuse such numbers, but only on purpose
				return len(t.runs) > 0 && t.runs[0].Accidental()
			}
			return r.change(t)
		},
	}
}

// specials returns NaN and the infinities at which the range of p ends, if it takes any number in that.
func (p *Param) specials() []float64 {
	if !p.Kind.IsFloat() || p.Choices != nil || p.Role > Option || p.Structure != General {
		return nil
	}
	lo, hi := p.Range.bounds()
	return slices.DeleteFunc([]float64{math.NaN(), lo, hi}, finite)
}

func finite(x float64) bool { return !math.IsNaN(x - x) }

// completed is like Subject.Completed, but a special relation may pass what is not finite.
func (t *trial) completed(s *Subject, args []Value) ([]Value, bool) {
	if !t.law.Relation.NonFinite {
		return s.Completed(args)
	}
	tame := slices.Clone(args)
	for i, v := range args {
		if specials := s.Params[i].specials(); specials != nil && v.Kind.IsNumeric() {
			ordinary := Generator{Rand: NewRand()}.ordinary(&s.Params[i])
			tame[i] = rounded(v.Map(func(_ int, x float64) float64 {
				if finite(x) {
					return x
				}
				return ordinary
			}))
		}
	}
	tame, ok := s.Completed(tame)
	for i := range tame {
		if s.Params[i].specials() != nil {
			tame[i] = args[i]
		}
	}
	return tame, ok
}

// sameSpecials reports whether two values of one shape have the same NaNs and infinities in the same places.
func sameSpecials(a, b Value) bool {
	return slices.EqualFunc(a.Nums, b.Nums, func(x, y float64) bool {
		return finite(x) && finite(y) || x == y || math.IsNaN(x) && math.IsNaN(y)
	})
}
