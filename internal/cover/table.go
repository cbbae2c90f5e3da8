package cover

import (
	"context"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/casefile"
	"github.com/metamorph-go/metamorph/internal/hunt"
	"github.com/metamorph-go/metamorph/internal/load"
)

// shrinkBudget is the calls spent on making one case plain.
const shrinkBudget = 400

// A need is something that one case of a table must do.
type need struct {
	purpose string
	witness *hunt.Trial
	met     func(*hunt.Trial) bool
}

// table returns plain cases that meet all needs, none of which can be left out.
func (s searcher) table(needs []need) []casefile.Case {
	var rows []*hunt.Trial
	for open := needs; len(open) > 0; {
		// A call that panics stands only for what no other call can.
		best, most := open[0].witness, 0
		for _, n := range open {
			gain := len(metBy(n.witness, open))
			if !n.witness.Panicked() {
				gain += len(needs)
			}
			if gain > most {
				best, most = n.witness, gain
			}
		}
		duty := metBy(best, open)
		row := s.Shrink(best, shrinkBudget, func(t *hunt.Trial) bool {
			return len(metBy(t, duty)) == len(duty) && (!t.Panicked() || best.Panicked())
		})
		rows, open = append(rows, row), slices.DeleteFunc(slices.Clone(open), func(n need) bool { return n.met(row) })
	}
	for i := len(rows) - 1; i >= 0; i-- {
		others := slices.Delete(slices.Clone(rows), i, i+1)
		if !slices.ContainsFunc(metBy(rows[i], needs), func(n need) bool { return !slices.ContainsFunc(others, n.met) }) {
			rows = others
		}
	}

	// Each need is credited to the first row that meets it, and the rows follow the source.
	var cases []casefile.Case
	place := map[*hunt.Trial]int{}
	for _, n := range needs {
		row := rows[slices.IndexFunc(rows, n.met)]
		if _, placed := place[row]; !placed {
			observed, ok := s.Session.Observe(s.Entry, row.Args)
			if !ok {
				continue
			}
			place[row], cases = len(cases), append(cases, casefile.Case{Args: row.Args, Observed: observed})
		}
		if c := &cases[place[row]]; n.purpose != "" {
			c.Purposes = append(c.Purposes, n.purpose)
		}
	}
	return cases
}

func metBy(t *hunt.Trial, needs []need) []need {
	return slices.DeleteFunc(slices.Clone(needs), func(n need) bool { return !n.met(t) })
}

// Tests is the file that Write writes.
var Tests = casefile.Kind{Name: "cover", About: `These tests take the branches of each function. They record what the code does
today, which need not be what it should do, so read the results once. After an
intended change of behaviour, run "metamorph cover --write" again.`}

// Write writes the cases of p as tests. It keeps the tests of other functions and of other paths.
func (p *Package) Write(ctx context.Context, c load.Config) (casefile.Summary, error) {
	file, err := Tests.Open(p.Package, p.scope)
	if err != nil {
		return casefile.Summary{}, err
	}
	variant := ""
	if p.path != nil {
		variant = p.path.name()
	} else {
		for _, f := range p.Funcs { // it may be skipped now
			file.Set(f, "", "")
		}
	}
	for _, f := range p.Functions {
		var body strings.Builder
		for _, t := range f.Tables {
			body.WriteString(file.Table(t.Entry, t.Cases))
		}
		file.Set(f.Func, variant, body.String())
	}
	return file.Write(ctx, c)
}
