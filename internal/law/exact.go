package law

import (
	"math"
	"slices"
)

// The exact relations that keep the sizes of the input.
var (
	Shift = declare(&Relation{
		Name: "shift", Family: "shift", Total: true, alone: eachData, Robust: []Class{Zeros, Ties, Negatives, Ascending, Long},
		Doc:   "c is added to the data",
		Forms: []Form{Unchanged, Shifted, ShiftedPerElement},
		change: func(t *trial) bool {
			return t.followWithin(t.choose(1, 2, 5, -1, -3, 0.3125, -1.28125, 2.703125), 0, t.shifted)
		},
	})
	// LargeShift tells a stable algorithm from one that loses its digits to
	// cancellation: it allows for the rounding of the input, and for no more.
	LargeShift = declare(&Relation{
		Name: "large-shift", Family: "shift", Total: true, alone: eachData, Hazard: Cancellation, Inherit: stableForms,
		Doc:     "a large c is added to the data",
		Forms:   []Form{Unchanged, Shifted},
		applies: func(s *Subject, targets []int) bool { return s.Params[targets[0]].Kind.IsFloat() },
		change:  largeShift,
	})
	ShiftTogether = declare(together(Shift, "shift-together", "c is added to the data and to the real options"))
	Scale         = declare(&Relation{
		Name: "scale", Family: "scale", Total: true, alone: eachDataOrWeights, Robust: []Class{Ascending},
		Doc:   "the data is multiplied by k",
		Forms: []Form{Unchanged, Scaled, ScaledPerRow, LogShifted},
		change: func(t *trial) bool {
			return t.followWithin(t.choose(2, 3, 4, 0.5, 1.5), 1, func() []Value {
				return t.mapped(func(x float64) float64 { return x * t.amount })
			})
		},
	})
	ScaleTogether = declare(together(Scale, "scale-together", "the data and the real options are multiplied by k"))
	HugeScale     = declare(extremeScale("huge-scale", "huge", Overflow, 600, 1020, 1020))
	TinyScale     = declare(extremeScale("tiny-scale", "tiny", Underflow, -600, -1000))
	Negate        = declare(&Relation{
		Name: "negate", Family: "negate", Total: true, alone: eachData, Robust: []Class{Long},
		Doc:    "the data changes sign",
		Forms:  []Form{Unchanged, Negated, Complemented},
		change: func(t *trial) bool { return t.follow(t.mapped(func(x float64) float64 { return 0 - x })) },
	})
	NegateOne = declare(&Relation{
		Name: "negate-one", Family: "negate", Total: true,
		Doc:     "one element of the data changes sign",
		Forms:   []Form{Unchanged, Negated},
		applies: hasElements,
		change:  func(t *trial) bool { return t.negateOne(func(Value) int { return 1 }) },
	})
	NegateRow = declare(&Relation{
		Name: "negate-row", Family: "negate", Total: true,
		Doc:     "one row of the data changes sign",
		Forms:   []Form{Unchanged, Negated},
		applies: hasMatrix,
		change:  func(t *trial) bool { return t.negateOne(func(v Value) int { return v.Cols }) },
	})
	Reverse = declare(&Relation{
		Name: "reverse", Family: "reverse", Total: true, Robust: []Class{Long},
		Doc:       "the data is reversed",
		Forms:     []Form{Unchanged, Reversed, Negated, ReversedAndNegated},
		Redundant: impliedBy(PermuteElements),
		applies:   func(s *Subject, targets []int) bool { return hasElements(s, targets) && !hasMatrix(s, targets) },
		change:    func(t *trial) bool { return t.rearrange(backward) },
	})
	Rotate = declare(&Relation{
		Name: "rotate", Family: "reverse", Total: true,
		Doc:       "the first element or row of the data is moved to the end",
		Forms:     []Form{Unchanged, Permuted},
		Redundant: impliedBy(PermuteElements, PermuteRows),
		applies:   func(s *Subject, targets []int) bool { return hasElements(s, targets) && !hasSquare(s, targets) },
		change: func(t *trial) bool {
			if hasMatrix(t.subject, t.targets) {
				return t.permuteAxis(true, false, onward)
			}
			return t.rearrange(onward)
		},
	})
	Transpose = declare(&Relation{
		Name: "transpose", Family: "transpose", Total: true, Robust: []Class{Zeros, Ties, Short, Long},
		Doc:     "the data is transposed",
		Forms:   []Form{Unchanged, Transposed},
		applies: hasMatrix,
		change:  func(t *trial) bool { return t.follow(t.transposed()) },
	})
	PermuteBoth = declare(&Relation{
		Name: "permute-both", Family: "transpose", Total: true, Robust: []Class{Zeros, Ties, Long},
		Doc:     "the rows and the columns of the data are permuted alike",
		Forms:   []Form{Unchanged, Permuted, RowsPermuted},
		applies: hasSquare,
		change:  func(t *trial) bool { return t.permuteAxis(true, true, t.shuffle) },
	})
	SwapRows = declare(&Relation{
		Name: "swap-rows", Family: "transpose", Total: true, Robust: []Class{Zeros, Ties},
		Doc:     "two rows of the data are swapped",
		Forms:   []Form{Negated},
		applies: hasSquare,
		change: func(t *trial) bool {
			return t.permuteAxis(true, false, func(n int) []int {
				perm := indices(0, n)
				if pair := t.random.Perm(n); n > 1 {
					perm[pair[0]], perm[pair[1]] = pair[1], pair[0]
				}
				return perm
			})
		},
	})
	SwapArguments = declare(&Relation{
		Name: "swap-arguments", Family: "swap", Total: true, Robust: []Class{Long},
		Doc:     "the first two data arguments are swapped",
		Forms:   []Form{Unchanged, Negated, Transposed, Inverted, Reversed},
		applies: hasPair,
		change:  swapArguments,
	})
	SameArguments = declare(&Relation{
		Name: "same-arguments", Family: "swap", Robust: []Class{Long},
		Doc:     "the second data argument is made equal to the first",
		Forms:   []Form{Zero, One, FirstInput, FirstInputDoubled, FirstInputSquared},
		applies: hasPair,
		change: func(t *trial) bool {
			args := t.args()
			args[t.targets[1]] = t.first()
			return t.class != Ties && t.class != Zeros && t.follow(args)
		},
	})
	Level = declare(&Relation{
		Name: "level", Family: "level", Robust: []Class{Long},
		Doc:     "every element of the data is set to c",
		Forms:   []Form{Zero, LevelValue, One},
		applies: hasElements,
		change: func(t *trial) bool {
			return t.followWithin(t.choose(2, 3, 5), 0, func() []Value {
				return t.mapped(func(float64) float64 { return t.amount })
			})
		},
	})
	Superpose = declare(&Relation{
		Name: "superpose", Family: "superpose", alone: eachData, Robust: []Class{Long},
		Doc:    "the data is the sum of two inputs",
		Forms:  []Form{Summed},
		change: superpose,
	})

	KeepsInput = declare(&Relation{
		Name: "keeps-input", Family: "purity", Purity: true,
		Doc:     "the function is called",
		Forms:   []Form{InputKept},
		change:  func(*trial) bool { return true },
		outputs: inputsAfter,
	})
	Deterministic = declare(&Relation{
		Name: "deterministic", Family: "purity", Purity: true, Total: true,
		Doc:    "the call is repeated",
		Forms:  []Form{Unchanged},
		change: func(t *trial) bool { return t.call(t.subject, t.args()) },
	})
)

func (t *trial) shifted() []Value {
	return t.mapped(func(x float64) float64 { return x + t.amount })
}

func largeShift(t *trial) bool {
	// The square of the shift leaves no digits for the data, which is coarse enough to be shifted exactly.
	t.amount, t.offset = 1<<28, true
	if t.first().Kind == Float32 {
		t.amount = 1 << 14
	}
	coarse := t.mapped(func(x float64) float64 { return math.Round(x*256) / 256 })
	return t.class == Ordinary && t.restart(coarse) && t.runs[0].Finite() && t.follow(t.shifted()) && !t.last().Failed()
}

// stableForms returns how the outputs answer a small shift, for those that a
// large one should treat alike: the slope of a regression, if not its intercept.
func stableForms(s *Subject, only string, e Evidence) []Form {
	v, sample := e.Verdict(Shift, only), s.Sample()
	if sample == nil || v.Vacuous || v.Status != Holds && (len(sample.Outputs) < 2 || len(sample.Outputs) > maxAlone) {
		return nil
	}
	var free, forms []Form
	for range sample.Outputs {
		free = append(free, Free)
	}
	for out, value := range sample.Outputs {
		one := slices.Clone(free)
		one[out] = Unchanged
		switch {
		case !value.Kind.IsFloat():
			continue
		case v.Status == Holds && out < len(v.Law.Forms) && v.Law.Forms[out].Name != ShiftedPerElement.Name:
			one[out] = v.Law.Forms[out]
		case !e.Holds(Law{Relation: Shift, Only: only, Forms: one}):
			continue
		}
		if forms == nil {
			forms = slices.Clone(free)
		}
		forms[out] = one[out]
	}
	return forms
}

// lowDegreeForms returns how the outputs answer scaling, if that is with a degree
// so low that an extreme factor leaves them in range.
func lowDegreeForms(_ *Subject, only string, e Evidence) []Form {
	v := e.Verdict(Scale, only)
	steep := func(f Form) bool { return f.Name != Unchanged.Name && (f.Name != Scaled.Name || f.Constant != 1) }
	if v.Status != Holds || v.Vacuous || slices.ContainsFunc(v.Law.Forms, steep) {
		return nil
	}
	return v.Law.Forms
}

// extremeScale tells whether a function avoids overflow or underflow in its
// working, where its result has none. Powers of two scale exactly.
func extremeScale(name, size string, hazard Hazard, exponents ...int) *Relation {
	return &Relation{
		Name: name, Family: "scale", Total: true, Hazard: hazard, Inherit: lowDegreeForms,
		Doc:   "the data is multiplied by a " + size + " k",
		Forms: []Form{Unchanged, Scaled},
		applies: func(s *Subject, targets []int) bool {
			return s.Params[targets[0]].Kind == Float64 && hasElements(s, targets)
		},
		change: func(t *trial) bool {
			ordinary := t.runs[0]
			t.amount, t.lossless = math.Ldexp(1, -exponents[t.random.Intn(len(exponents))]), true
			extreme := t.mapped(func(x float64) float64 { return x / t.amount })
			if t.class != Ordinary || !ordinary.Finite() || !t.follow(extreme) {
				return false
			}
			t.runs[0], t.runs[1] = t.runs[1], ordinary // so that they are compared at an ordinary size
			for _, v := range ordinary.Outputs {
				if math.IsInf(v.magnitude()/t.amount, 0) {
					return false
				}
			}
			return true
		},
	}
}

// together returns r with the options changed too that may be in the units of the data, as a threshold is.
func together(r *Relation, name, doc string) *Relation {
	return &Relation{
		Name: name, Family: r.Family, Doc: doc, Forms: r.Forms,
		applies: func(s *Subject, _ []int) bool { return s.Measures() != nil },
		change: func(t *trial) bool {
			t.targets = append(t.targets, t.subject.Measures()...)
			return r.change(t)
		},
	}
}

// Measures returns the real options that have no bounds or, if there are none, no upper bound.
func (s *Subject) Measures() []int {
	var free, positive []int
	for _, i := range s.With(Option) {
		switch p := &s.Params[i]; {
		case !p.Kind.IsFloat() || p.Choices != nil || p.Rank() > 0 || p.bounded():
		case p.Range == Range{}:
			free = append(free, i)
		default:
			positive = append(positive, i)
		}
	}
	if free == nil {
		return positive
	}
	return free
}

// negateOne negates the same run of elements in every target that is long enough.
func (t *trial) negateOne(width func(Value) int) bool {
	where := t.random.Float64()
	return t.follow(t.changed(func(_ *Param, v Value) Value {
		return v.Map(func(i int, x float64) float64 {
			if w := width(v); v.Rank > 0 && i/w == int(where*float64(len(v.Nums)/w)) {
				return 0 - x
			}
			return x
		})
	}))
}

func onward(n int) []int {
	order := indices(0, n)
	for i := range order {
		order[i] = (i + 1) % n
	}
	return order
}

func backward(n int) []int {
	order := indices(0, n)
	slices.Reverse(order)
	return order
}

func (t *trial) transposed() []Value {
	return t.changed(func(_ *Param, v Value) Value { return v.Transposed() })
}

// swapArguments swaps the weights too, if each of the two has its own.
func swapArguments(t *trial) bool {
	args := t.args()
	for _, pair := range [][]int{t.targets, t.subject.With(Weights)} {
		if len(pair) >= 2 {
			args[pair[0]], args[pair[1]] = args[pair[1]], args[pair[0]]
		}
	}
	return t.follow(args)
}

func superpose(t *trial) bool {
	drawn := t.drawn()
	other, both := t.args(), t.args()
	for _, i := range t.targets {
		if len(drawn[i].Nums) != len(both[i].Nums) {
			return false
		}
		other[i] = drawn[i]
		both[i] = rounded(both[i].Map(func(j int, x float64) float64 { return x + other[i].Nums[j] }))
	}
	return t.call(t.subject, other) && t.follow(both)
}

// inputsAfter returns the arguments, but for destinations, as the call left them.
func inputsAfter(r *Run) []Value {
	var inputs []Value
	for i := range r.Args {
		if r.Subject.Params[i].Role != Destination {
			inputs = append(inputs, r.After(i))
		}
	}
	return inputs
}
