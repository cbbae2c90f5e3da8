package law

import (
	"math/rand"
	"slices"
)

// A trial is one test of a relation: a source call and its follow-ups.
// The forms judge the outputs of the last call.
type trial struct {
	subject *Subject
	law     Law
	targets []int
	class   Class
	random  *rand.Rand
	runs    []*Run

	// What the change did, for the forms to read.
	amount   float64 // the shift or the factor
	axis     []int   // the permutation of an axis
	elements []int   // the same, of the elements of the first target
	offset   bool    // the amount is a large offset, which the follow-up must not lose to cancellation

	inverts  bool // the follow-up gives back the inputs, so it has outputs of its own
	lossless bool // the change brings no rounding, so only overflow can make a difference

	relative       float64   // see roundoff; 0 until it is needed
	ofUnshifted    float64   // likewise
	illConditioned bool      // a gross difference was put down to noise
	noise          []float64 // for each output; see measureNoise
}

// newTrial makes the follow-up calls. It returns nil if the change cannot be made.
func (s *Subject) newTrial(l Law, source *Run, class Class, seed uint64) *trial {
	if f := source.Outcome.Failure; f == Unmet || f >= Hung || source.Failed() && !l.Relation.Total {
		return nil
	}
	t := &trial{subject: s, law: l, targets: s.targets(l), class: class, runs: []*Run{source}}
	t.random = NewRand(s.Seed, hashed(l.Relation.Name), seed)
	if !l.Relation.change(t) {
		return nil
	}
	return t
}

// args returns a copy of the source's arguments.
func (t *trial) args() []Value { return slices.Clone(t.runs[0].Args) }

// drawn returns new ordinary arguments of the source's sizes.
func (t *trial) drawn() []Value {
	sizes, _ := t.subject.sizesOf(t.runs[0].Args)
	return t.subject.Generate(Generator{Rand: t.random, Class: Ordinary}, sizes)
}

// first returns the source's first target, or nil for a function with no data.
func (t *trial) first() Value {
	if len(t.targets) == 0 {
		return Value{Kind: Nil}
	}
	return t.runs[0].Args[t.targets[0]]
}

func (t *trial) last() *Run { return t.runs[len(t.runs)-1] }

func (t *trial) outputsOf(r *Run) []Value {
	if t.law.Relation.outputs != nil && (!r.Failed() || t.law.Relation.Ending) {
		return t.law.Relation.outputs(r)
	}
	return r.Outputs
}

// output returns an output of the i'th call, or nil if there is none such.
func (t *trial) output(i, out int) Value {
	if i >= len(t.runs) {
		return Value{Kind: Nil}
	}
	if outputs := t.outputsOf(t.runs[i]); out < len(outputs) {
		return outputs[out]
	}
	return Value{Kind: Nil}
}

// follow makes a follow-up call, unless its arguments are invalid or are the source's.
func (t *trial) follow(args []Value) bool {
	return !Same(args, t.runs[0].Args) && t.call(t.subject, args)
}

func (t *trial) call(s *Subject, args []Value) bool {
	args, ok := t.completed(s, args)
	if !ok {
		return false
	}
	r := s.Run(args)
	t.runs = append(t.runs, r)
	return r.Outcome.Failure != Unmet
}

// restart replaces the source call.
func (t *trial) restart(args []Value) bool {
	t.runs = nil
	return t.call(t.subject, args) && !t.runs[0].Failed()
}

// changed returns the source's arguments with f applied to each target.
func (t *trial) changed(f func(p *Param, v Value) Value) []Value {
	args := t.args()
	for _, i := range t.targets {
		if args[i].Kind.IsNumeric() {
			args[i] = rounded(f(&t.subject.Params[i], args[i]))
		}
	}
	return args
}

// mapped returns the source's arguments with f applied to each number of each target.
func (t *trial) mapped(f func(x float64) float64) []Value {
	return t.changed(func(_ *Param, v Value) Value {
		return v.Map(func(_ int, x float64) float64 { return f(x) })
	})
}

// conformed gives args back the structure that a change has broken.
func (t *trial) conformed(args []Value) []Value {
	for _, i := range t.targets {
		if p := &t.subject.Params[i]; p.Structure != SumsToOne {
			args[i] = p.Conform(args[i])
		}
	}
	return args
}

// choose picks one of the amounts, and a whole one for whole data.
func (t *trial) choose(amounts ...float64) float64 {
	whole := slices.ContainsFunc(t.targets, func(i int) bool { return !t.subject.Params[i].Kind.IsFloat() })
	for {
		if x := amounts[t.random.Intn(len(amounts))]; !whole || x == float64(int(x)) {
			return x
		}
	}
}

// followWithin makes a follow-up call with the given amount, which it moves
// toward neutral for as long as the data would leave its range.
func (t *trial) followWithin(amount, neutral float64, change func() []Value) bool {
	calls := len(t.runs)
	for try := 0; try < 6; try++ {
		t.amount = amount
		args := change()
		if t.follow(args) {
			return true
		}
		if len(t.runs) > calls || Same(args, t.runs[0].Args) || !t.first().Kind.IsFloat() {
			break
		}
		amount = neutral + (amount-neutral)/4
	}
	return false
}

// shuffle returns a permutation of n things that moves one at least, if it can.
func (t *trial) shuffle(n int) []int {
	for {
		if perm := t.random.Perm(n); n < 2 || !slices.IsSorted(perm) {
			return perm
		}
	}
}

// indices returns the numbers from lo up to but not including hi.
func indices(lo, hi int) []int {
	var list []int
	for i := lo; i < hi; i++ {
		list = append(list, i)
	}
	return list
}
