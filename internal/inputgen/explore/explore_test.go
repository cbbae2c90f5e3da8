package explore

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/inputgen/branch"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// searches builds the subjects, and returns a function that begins a search of one.
func searches(t testing.TB) func(name string, o Options) *Search {
	prog, err := load.Packages(t.Context(), load.Config{}, "./testdata/subjects")
	if err != nil {
		t.Fatal(err)
	}
	pkg := prog.Packages[0]
	p, err := Build(t.Context(), pkg, pkg.Funcs, harness.Options{}, branch.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return func(name string, o Options) *Search {
		session := p.Start(t.Context())
		t.Cleanup(func() { _ = session.Close() })
		o.Optimiser = Optimisers()[0]
		return p.Likeliest(session, p.Targets[slices.IndexFunc(pkg.Funcs, func(f *load.Func) bool { return f.Short == name })], o)
	}
}

// pursueAll searches for every branch, and returns how many it missed.
func pursueAll(h *Search) int {
	var goals []*Goal
	for _, b := range h.Func.Branches() {
		goals = append(goals, h.Reach(b))
	}
	h.Sample(32)
	h.Pursue(goals)
	return len(slices.DeleteFunc(goals, (*Goal).Met))
}

func TestSearch(t *testing.T) {
	search := searches(t)

	t.Run("batches give what single calls do", func(t *testing.T) {
		h := search("Chain", Options{Seed: 1, Budget: 3000})
		h.Watch = func(batched *Trial) {
			if single := h.Try(batched.Args); !reflect.DeepEqual(single.Outcome, batched.Outcome) || !slices.Equal(single.Readings, batched.Readings) {
				t.Errorf("%s differs in a batch", h.Entry.Call(batched.Args))
			}
		}
		if missed := pursueAll(h); missed != 1 {
			t.Errorf("missed %d branches, want only the infeasible one", missed)
		}
		if h.spent < 3000 || h.spent > 3000+batchSize {
			t.Errorf("spent %d of a budget of 3000", h.spent)
		}
	})

	t.Run("calls follow from the seed", func(t *testing.T) {
		var runs [2][]law.Value
		for i := range runs {
			h := search("Chain", Options{Seed: 2, Budget: 8000})
			h.Watch = func(t *Trial) { runs[i] = append(runs[i], t.Args...) }
			pursueAll(h)
		}
		if len(runs[0]) == 0 || !law.Same(runs[0], runs[1]) {
			t.Error("two searches with one seed made different calls")
		}
	})

	t.Run("a death is blamed on its input", func(t *testing.T) {
		h := search("Fragile", Options{Seed: 3, Budget: 1000})
		h.Draw(1000)
		if len(h.Session.Deaths) != maxDeaths || !h.Died() {
			t.Errorf("the search ended after %d deaths, want %d", len(h.Session.Deaths), maxDeaths)
		}
		for _, death := range h.deaths {
			if int(death.Args[0].Nums[0])%3 != 0 {
				t.Errorf("%s is blamed", h.Entry.Call(death.Args))
			}
		}
	})

	t.Run("only the first call that hangs is waited out", func(t *testing.T) {
		h := search("Stuck", Options{Seed: 3, Budget: 1000})
		if h.Draw(1000); !h.Died() {
			t.Fatalf("the search ended after %d deaths", len(h.deaths))
		}
		for i, death := range h.deaths {
			if waited := strings.Contains(death.Outcome.Message, "endless loop"); waited != (i == 0) || int(death.Args[0].Nums[0])%3 != 0 {
				t.Errorf("death %d: %s", i, h.describeDeath(death))
			}
		}
	})

	t.Run("steps tell an endless call", func(t *testing.T) {
		h := search("Countdown", Options{})
		for x, want := range map[float64]bool{3: false, 3.5: true} {
			if got := h.Endless([]law.Value{law.Scalar(law.Float64, x)}); got != want || h.Session.Deaths != nil {
				t.Errorf("Countdown(%v): endless is %t, after %d deaths", x, got, len(h.Session.Deaths))
			}
		}
	})

	t.Run("a terse trial ends as a full one does", func(t *testing.T) {
		terse, full := search("Halves", Options{Terse: true}), search("Halves", Options{})
		for n, want := range []law.Failure{law.Refused, law.Panicked, law.Succeeded} {
			args := []law.Value{law.Scalar(law.Uint, float64(n)), law.Vector(law.Float64, 1, 2)}
			got, whole := terse.Try(args), full.Try(args)
			if got.Outcome.Failure != want || got.Outcome.Message != whole.Outcome.Message || got.Outcome.Results != nil || !slices.Equal(got.Readings, whole.Readings) {
				t.Errorf("Halves(%d) gives %v, and in full %v", n, got.Outcome, whole.Outcome)
			}
		}
	})
}

func BenchmarkPursue(b *testing.B) {
	search, calls := searches(b), 0
	for b.Loop() {
		h := search("Chain", Options{Budget: 20000})
		pursueAll(h)
		calls += h.Calls
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(calls), "ns/call")
}
