package rules

import (
	"cmp"
	"slices"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

// merge leaves one finding for each cause, the heaviest first, and sets apart those that a directive silences.
func merge(all []*Finding) (shown, silenced []*Finding) {
	slices.SortStableFunc(all, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), slices.Index(All, a.Rule)-slices.Index(All, b.Rule),
			cmp.Compare(a.In.Pos.Filename, b.In.Pos.Filename), cmp.Compare(a.In.Pos.Line, b.In.Pos.Line))
	})
	for _, f := range foldCallers(foldCauses(dropRivalled(all))) {
		if f.silenced {
			silenced = append(silenced, f)
		} else {
			shown = append(shown, f)
		}
	}
	return shown, silenced
}

// dropRivalled drops each finding whose rival has a surer one.
func dropRivalled(all []*Finding) (kept []*Finding) {
	for _, f := range all {
		surer := func(g *Finding) bool {
			return g != f && g.In.Name == f.Rival && g.Rule.Symptom == f.Rule.Symptom && (g.Rival == "" || slices.Contains(kept, g))
		}
		if !slices.ContainsFunc(all, surer) {
			kept = append(kept, f)
		}
	}
	return kept
}

// foldCauses folds each finding into the first that names the same cause.
func foldCauses(all []*Finding) []*Finding {
	first := map[string]*Finding{}
	return slices.DeleteFunc(all, func(f *Finding) bool {
		g := first[f.Cause]
		if g == nil || f.Cause == "" || f.Rule.Explicit {
			first[f.Cause] = cmp.Or(g, f)
			return false
		}
		g.Alike, g.silenced = append(g.Alike, f.In), g.silenced || f.silenced
		g.affects(f)
		return true
	})
}

// foldCallers folds each finding into a like one in a function that it calls.
func foldCallers(all []*Finding) []*Finding {
	calls := func(f *Finding, g load.Ref) bool {
		_, found := slices.BinarySearch(f.calls, g.Name)
		return found
	}
	beneath := func(f, g *Finding) bool {
		called := calls(f, g.In) || slices.ContainsFunc(g.Alike, func(h load.Ref) bool { return calls(f, h) })
		return f != g && called && !calls(g, f.In) && f.Rule.Symptom == g.Rule.Symptom
	}
	causes := slices.DeleteFunc(slices.Clone(all), func(f *Finding) bool {
		return !f.Rule.Explicit && slices.ContainsFunc(all, func(g *Finding) bool { return beneath(f, g) && !beneath(g, f) })
	})
	for _, f := range all {
		if i := slices.IndexFunc(causes, func(g *Finding) bool { return beneath(f, g) }); i >= 0 && !slices.Contains(causes, f) {
			causes[i].affects(f)
		}
	}
	return causes
}

// affects notes that g was folded into f.
func (f *Finding) affects(g *Finding) {
	for _, fn := range append([]load.Ref{g.In}, g.Affected...) {
		if fn != f.In && !slices.Contains(f.Affected, fn) {
			f.Affected, f.Callers = append(f.Affected, fn), append(f.Callers, fn.Short)
		}
	}
}
