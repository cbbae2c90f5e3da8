package testgen

import (
	"go/types"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/emit/casefile"
	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/mutation/mutate"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// The limits on the killSearch for one function's mutants.
const (
	mostInputs = 400
	mostTries  = 120  // of one mutant, which may well be equivalent
	mostCalls  = 6000 // of all mutants
)

// A killSearch looks for a few calls of one function that kill its mutants, and those of the helpers that it calls.
// It takes the inputs in order, the most ordinary first, and keeps each one that kills a mutant that is still alive.
type killSearch struct {
	*recorder
	f                 *check.Function
	entry             *harness.Entry
	doubt             doubt
	original, mutated *harness.Session

	tries map[int]int // for each mutant that was reached and is alive
	dead  map[int]bool
	kept  []*killer

	inputs, calls int // so far, of the original and of the mutants
	tinyIsUsual   bool
}

// A killer is a call, the mutants that it reaches, and those that it is kept for.
type killer struct {
	casefile.Case
	reaches, kills []int
	example        bool                     // it is kept even if it kills nothing
	mutated        map[int]*law.Observation // what it gives with some mutants on; nil if no test could make the call
}

func hasNegative(args []law.Value) bool {
	return slices.ContainsFunc(args, func(v law.Value) bool { return v.Rank > 0 && len(v.Nums) > 0 && slices.Min(v.Nums) < 0 })
}

// run returns the calls, the most ordinary first and then those that kill the most.
func (h *killSearch) run(in *inputs) (cases []casefile.Case) {
	h.dead = map[int]bool{}
	own := h.ownMutants()
	for ; h.inputs < mostInputs && h.calls < mostCalls && !h.original.Exhausted(); h.inputs++ {
		if h.kept != nil && h.inputs >= ordinaryInputs && (h.mutated.Exhausted() || !slices.ContainsFunc(slices.AppendSeq(slices.Clip(own), maps.Keys(h.tries)), h.isOpen)) {
			break
		}
		if args := in.next(); args != nil {
			reached := len(h.tries) + len(h.dead)
			if h.try(args) || len(h.tries)+len(h.dead) > reached {
				in.promising(args)
			}
		}
	}
	h.prune()
	if len(h.kept) > 1 {
		slices.SortStableFunc(h.kept[1:], func(a, b *killer) int { return len(b.kills) - len(a.kills) })
	}
	for _, k := range h.kept {
		cases = append(cases, k.Case)
	}
	return cases
}

// isOpen reports whether a mutant is worth another try.
func (h *killSearch) isOpen(m int) bool { return !h.dead[m] && h.tries[m] < mostTries }

// isQuarry reports whether it falls to this function's test to kill a mutant.
func (h *killSearch) isQuarry(m int) bool {
	f := h.mutants[m].Func
	return f == nil || f.Obj == h.f.Obj || !h.tested[f.Obj]
}

// ownMutants returns the quarry that the function's own code leads to.
func (h *killSearch) ownMutants() (own []int) {
	within := map[*types.Func]bool{}
	for _, f := range load.Closure(h.f.Func, func(f *load.Func) (helpers []*load.Func) {
		for _, fn := range f.Mentions() {
			if g := f.Pkg.Lookup(fn); g != nil && !h.tested[fn] {
				helpers = append(helpers, g)
			}
		}
		return helpers
	}) {
		within[f.Obj] = true
	}
	for i, m := range h.mutants {
		if m.Func != nil && within[m.Func.Obj] {
			own = append(own, i)
		}
	}
	return own
}

// try makes a call, and reports whether it is kept.
func (h *killSearch) try(args []law.Value) bool {
	seen, readings, ok := h.original.ObserveProbed(h.entry, args, 0)
	if !ok || seen.Accidental() || seen.Message == mutate.Runaway { // a crash is nothing to keep as it is
		return false
	}
	k := &killer{Case: casefile.Case{Args: args, Observed: seen}}
	for _, x := range readings {
		if m := int(x); h.isQuarry(m) {
			k.reaches = append(k.reaches, m)
		}
	}
	// The first call to succeed stands as an example, whatever it kills. So does the first with a
	// negative element, since a later change may treat those apart where no mutant does today.
	example := seen.Failure == law.Succeeded && says(seen) && !slices.ContainsFunc(h.kept, func(k *killer) bool {
		return k.example && (hasNegative(k.Args) || !hasNegative(args))
	})
	k.example = example
	if example && !h.settle(k) {
		return false
	}
	open := slices.DeleteFunc(slices.Clone(k.reaches), func(m int) bool { return !h.isOpen(m) })
	h.foresee(k, open)
	for _, m := range open {
		if h.tries[m]++; !h.kills(k, m) {
			continue
		}
		if k.kills == nil && !example { // only now is it worth the calls that this takes
			if !h.settle(k) {
				return false
			} else if !h.kills(k, m) {
				continue
			}
		}
		k.kills, h.dead[m] = append(k.kills, m), true
		delete(h.tries, m)
	}
	if k.kills == nil && !example {
		return false
	}
	h.kept = append(h.kept, k)
	return true
}

// says reports whether a call shows anything.
func says(o law.Observation) bool { return strings.Trim(o.String(), "{}_, ") != "" }

// settle records k, and reports whether it would give the same on any processor.
func (h *killSearch) settle(k *killer) bool {
	c, ok := casefile.Record(h.original, h.entry, k.Args)
	if !ok || c.Arithmetic != "" || !casefile.Passes(h.f.Pkg, c.Observed, k.Observed) {
		return false
	}
	// A tiny result may be what cancellation left, unless the function gives little else.
	tiny, nonFinite := extremes(c.Observed)
	if usual := h.kept == nil && h.inputs > ordinaryInputs || h.tinyIsUsual; tiny && !usual || h.doubt.extremes && (tiny || nonFinite) {
		return false
	}
	if (nonFinite || c.Observed.Failure != law.Succeeded || c.Observed.String() == "0") && slices.ContainsFunc(k.Args, isExtreme) { // an overflow or an underflow is nothing to keep as it is
		return false
	}
	h.tinyIsUsual = h.tinyIsUsual || tiny
	// A test that is for wide ints alone is better than none.
	if c.Observed.Wide && slices.ContainsFunc(h.kept, func(k *killer) bool { return !k.Observed.Wide }) {
		return false
	}
	for i := range c.Args {
		if h.doubt.arguments && (c.Args[i].Rank > 0 || c.Args[i].Parts != nil) {
			c.Unpinned = append(c.Unpinned, i)
		}
	}
	k.Case = c
	return true
}

func isExtreme(v law.Value) bool {
	return slices.ContainsFunc(v.Nums, func(x float64) bool { return x != 0 && !math.IsInf(x, 0) && math.Abs(math.Log10(math.Abs(x))) > 100 })
}

// extremes reports whether an outcome has a number that is so tiny that cancellation may have left it, and one that is not finite.
func extremes(o law.Observation) (tiny, nonFinite bool) {
	for _, word := range law.Word.FindAllString(strings.Join(slices.Concat(o.Results, o.Changes), " "), -1) {
		if x, err := strconv.ParseFloat(word, 64); err == nil {
			tiny, nonFinite = tiny || 1e-100 < math.Abs(x) && math.Abs(x) < 1e-5, nonFinite || math.IsNaN(x-x)
		}
	}
	return tiny, nonFinite
}

// foresee makes the call of k with each of some mutants on, all in one trip to the worker.
func (h *killSearch) foresee(k *killer, mutants []int) {
	settings := make([]int, len(mutants))
	for i, m := range mutants {
		settings[i] = m + 1
	}
	k.mutated = map[int]*law.Observation{}
	for i, o := range h.mutated.ObserveEach(h.entry, k.Args, settings) {
		k.mutated[mutants[i]] = o
	}
}

// kills reports whether the test of a call would fail with a mutant on.
func (h *killSearch) kills(k *killer, m int) bool {
	if h.mutated.Exhausted() {
		return false
	}
	h.calls++
	got, known := k.mutated[m]
	if !known {
		if o, _, ok := h.mutated.ObserveProbed(h.entry, k.Args, m+1); ok {
			got = &o
		}
	}
	if got == nil {
		return true
	}
	for _, i := range k.Unpinned {
		if i < len(got.Changes) && i < len(k.Observed.Changes) {
			got.Changes[i] = k.Observed.Changes[i]
		}
	}
	return got.Message == mutate.Runaway || !casefile.Passes(h.f.Pkg, k.Observed, *got)
}

// prune drops each call but the examples whose mutants the others kill too.
func (h *killSearch) prune() {
	for i := 1; i < len(h.kept); i++ {
		heirs := map[int]*killer{}
		for _, m := range h.kept[i].kills {
			at := slices.IndexFunc(h.kept[i+1:], func(later *killer) bool { return slices.Contains(later.reaches, m) && h.kills(later, m) })
			if at < 0 {
				break
			}
			heirs[m] = h.kept[i+1+at]
		}
		if kills := h.kept[i].kills; len(heirs) == len(kills) && !h.kept[i].example {
			for _, m := range kills {
				heirs[m].kills = append(heirs[m].kills, m)
			}
			h.kept = slices.Delete(h.kept, i, i+1)
			i--
		}
	}
}
