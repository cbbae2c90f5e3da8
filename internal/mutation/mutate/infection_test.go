package mutate

import (
	"testing"

	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

func TestOnlyAnInfectedTestCanKill(t *testing.T) {
	p := open(t, "./testdata/compare")
	_, mutants := list(t, p, Scope{Operators: Operators()})
	switches, err := newSchema(p, mutants)
	if err != nil {
		t.Fatal(err)
	}
	switches.watchInfection(mutants)
	tests, err := testrun.Open(t.Context(), load.Config{}, p, testrun.Options{OnlyReaching: true})
	if err != nil {
		t.Fatal(err)
	}
	defer tests.Close() //nolint:errcheck // scratch files
	unwatched := *switches
	unwatched.infected = nil
	spared, killed := 0, 0
	for _, m := range mutants {
		site := switches.infection(m)
		if site == nil {
			if m.Operator.Name == "boundary" {
				t.Errorf("%s is not watched", m.Description())
			}
			continue
		}
		got, err := trial{tests: tests, switches: switches}.try(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		want, err := trial{tests: tests, switches: &unwatched}.try(t.Context(), m)
		if err != nil || got.Status != want.Status {
			t.Errorf("%s: %s, but %s if every test that reaches it runs (%v)", m.Description(), got.Status, want.Status, err)
		}
		if len(tests.Reaching(site.ID)) == 0 {
			spared++
		} else if got.Status == Killed {
			killed++
		}
	}
	if spared < 4 || killed < 4 {
		t.Errorf("%d mutants needed no run, and %d were killed", spared, killed)
	}
}
