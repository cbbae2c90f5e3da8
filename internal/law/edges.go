package law

import (
	"math"
	"slices"
)

// The relations that take an input to the edge of what a function accepts, or
// over it. Their forms say how the call then ends.
var (
	Redraw = declare(edge("redraw", "every argument is drawn afresh", nil, nil, func(t *trial) []Value {
		g := Generator{Rand: t.random, Class: Ordinary}
		return t.subject.Generate(g, t.subject.drawSizes(g, 0))
	}))
	KeepNone = declare(edge("keep-none", "the data is emptied", eachParam, hasLength, func(t *trial) []Value { return t.cutTo(0) }))
	KeepOne  = declare(edge("keep-one", "the data is cut to a length of 1", eachParam, hasLength, func(t *trial) []Value { return t.cutTo(1) }))
	KeepTwo  = declare(edge("keep-two", "the data is cut to a length of 2", eachParam, hasLength, func(t *trial) []Value { return t.cutTo(2) }))
	Flatten  = declare(edge("flatten", "all elements of the data are made equal", eachDataParam, hasElements, func(t *trial) []Value {
		return t.changed(func(_ *Param, v Value) Value { return v.Map(func(int, float64) float64 { return 2 }) })
	}))
	Unsort = declare(edge("unsort", "the data, which must be sorted, is reversed", eachParam, isSorted, func(t *trial) []Value {
		return t.changed(func(_ *Param, v Value) Value { return v.pickRows(backward(v.Rows)) })
	}))
	Mismatch = declare(edge("mismatch", "the data loses its last row, and nothing else does", eachParam, sharesLength, func(t *trial) []Value {
		return t.changed(func(_ *Param, v Value) Value { return v.pickRows(indices(0, v.Rows-1)) })
	}))

	PutNegative = declare(replacing("put-negative", "-1", func(p *Param, _ Sizes) (float64, bool) {
		return -1, p.Kind != Uint && (p.Role == Index || !p.Range.Contains(-1))
	}))
	PutZero = declare(replacing("put-zero", "0", func(p *Param, _ Sizes) (float64, bool) {
		return 0, !p.Range.Contains(0)
	}))
	PutLimit = declare(replacing("put-limit", "the end of its range", func(p *Param, sizes Sizes) (float64, bool) {
		return p.limit(sizes), p.Role == Index || p.Kind.IsFloat() && p.bounded()
	}))
	PutExcess = declare(replacing("put-excess", "one past the end of its range", func(p *Param, sizes Sizes) (float64, bool) {
		return p.limit(sizes) + 1, p.Role == Index || p.Kind.IsFloat() && p.bounded()
	}))
	PutInfinity = declare(propagated(replacing("put-infinity", "infinite", func(p *Param, _ Sizes) (float64, bool) {
		return math.Inf(1), p.Kind.IsFloat() && p.Role != Weights
	})))
	PutMinusInfinity = declare(propagated(replacing("put-minus-infinity", "minus infinity", func(p *Param, _ Sizes) (float64, bool) {
		return math.Inf(-1), p.Kind.IsFloat() && p.Range.Contains(-1)
	})))
	PutNan = declare(propagated(replacing("put-nan", "NaN", func(p *Param, _ Sizes) (float64, bool) {
		return math.NaN(), p.Kind.IsFloat()
	})))
)

// The forms that say how a call ends.
var (
	AnError    = rejection("an-error", "is an error")
	APanic     = rejection("a-panic", "is a deliberate panic")
	NotANumber = ending("not-a-number", "has a NaN")
	Unbounded  = ending("unbounded", "has an infinity")
	Nothing    = ending("nothing", "is empty")
	AllZero    = ending("all-zero", "is zero")
	AllOne     = ending("all-one", "is 1, or true")
	MinusOne   = ending("minus-one", "is -1")
	Finite     = Form{Name: "finite", Doc: "is finite", expect: func(t *trial, _ int, _ float64) (Value, bool) {
		return endingOf(t.last())[0], t.last().Finite()
	}}
)

func ending(name, doc string) Form {
	return Form{Name: name, Doc: doc, expect: func(t *trial, _ int, _ float64) (Value, bool) {
		return endingOf(t.last())[0], endingOf(t.last())[0].Text == name
	}}
}

func rejection(name, doc string) Form {
	f := ending(name, doc)
	f.Rejects = true
	return f
}

// endingOf returns the name of the form in which a call ended.
func endingOf(r *Run) []Value {
	has := func(test func(float64) bool) bool {
		return slices.ContainsFunc(r.Outputs, func(v Value) bool { return slices.ContainsFunc(v.Nums, test) })
	}
	name := "finite"
	switch {
	case r.Outcome.Failure == Refused:
		name = "an-error"
	case r.Accidental():
		name = "an-accident"
	case r.Failed():
		name = "a-panic"
	case has(math.IsNaN):
		name = "not-a-number"
	case !r.Finite():
		name = "unbounded"
	case !has(func(float64) bool { return true }):
		name = "nothing"
	case !has(func(x float64) bool { return x != 0 }):
		name = "all-zero"
	case !has(func(x float64) bool { return x != 1 }):
		name = "all-one"
	case !has(func(x float64) bool { return x != -1 }):
		name = "minus-one"
	}
	return []Value{{Kind: Text, Text: name}}
}

func edge(name, doc string, alone func(*Subject, *Param) bool, applies func(*Subject, []int) bool, change func(*trial) []Value) *Relation {
	return &Relation{
		Name: name, Family: "edge", Doc: doc, Descriptive: true, Ending: true, alone: alone,
		Forms:   []Form{AnError, APanic, NotANumber, Unbounded, Nothing, AllZero, AllOne, MinusOne, Finite},
		applies: applies,
		outputs: endingOf,
		change: func(t *trial) bool {
			if t.class != Ordinary || !t.runs[0].Finite() {
				return false
			}
			args := change(t)
			if Same(args, t.runs[0].Args) {
				return false
			}
			t.runs = append(t.runs, t.subject.Run(args))
			return t.last().Outcome.Failure != Unmet
		},
	}
}

// replacing returns the relation that puts a number in place of one element of one argument.
func replacing(name, what string, number func(p *Param, sizes Sizes) (float64, bool)) *Relation {
	applies := func(s *Subject, targets []int) bool {
		p := &s.Params[targets[0]]
		_, ok := number(p, Sizes{})
		return ok && len(targets) == 1 && p.Choices == nil && p.Kind < Bool && p.Role <= Index
	}
	return edge(name, "an element of the data becomes "+what, eachParam, applies, func(t *trial) []Value {
		sizes, _ := t.subject.sizesOf(t.runs[0].Args)
		return t.changed(func(p *Param, v Value) Value {
			x, _ := number(p, sizes)
			return v.with(t.random.Intn(len(v.Nums)), x)
		})
	})
}

// propagated makes r redundant unless the function has code for it, since arithmetic passes on NaN and infinity by itself.
func propagated(r *Relation) *Relation {
	r.Redundant = func(l Law, e Evidence) bool { return !l.Rejects() && !e.MentionsNonFinite() }
	return r
}

func eachDataParam(s *Subject, p *Param) bool { return p.Role == Data && eachParam(s, p) }

func (p *Param) bounded() bool {
	_, hi := p.Range.bounds()
	return !math.IsInf(hi, 0)
}

// limit returns the last value of an index, or the round number at which a range ends.
func (p *Param) limit(sizes Sizes) float64 {
	if p.Role == Index {
		return p.Range.Lo + float64(sizes.Of(p.Rows)-1)
	}
	return math.Ceil(p.Range.Hi)
}

func isSorted(s *Subject, targets []int) bool {
	return len(targets) == 1 && s.Params[targets[0]].Structure == Sorted
}

func hasLength(s *Subject, targets []int) bool {
	if slices.Equal(targets, s.With(Data)) {
		return len(s.Variables()) > 0
	}
	p := &s.Params[targets[0]]
	return p.Role == Data && p.Rank() == 1 && p.Rows.Variable() != 0 && !sharesLength(s, targets)
}

func sharesLength(s *Subject, targets []int) bool {
	p, users := &s.Params[targets[0]], 0
	for i := range s.Params {
		if q := &s.Params[i]; q.Rank() > 0 && (q.Rows == p.Rows || q.Cols == p.Rows) {
			users++
		}
	}
	return len(targets) == 1 && p.Rank() > 0 && p.Rows.Variable() != 0 && p.Structure < Permutation && (users > 1 || p.Rows == p.Cols)
}

// cutTo returns new arguments in which every variable is n, or only that of the one target.
func (t *trial) cutTo(n int) []Value {
	sizes, _ := t.subject.sizesOf(t.runs[0].Args)
	for _, v := range t.subject.Variables() {
		if t.law.Only == "" || v == t.subject.Params[t.targets[0]].Rows.Variable() {
			sizes[v] = n
		}
	}
	return t.subject.Generate(Generator{Rand: t.random, Class: Ordinary}, sizes)
}
