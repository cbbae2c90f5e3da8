package cover

import (
	"context"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/emit/casefile"
	"github.com/metamorph-go/metamorph/internal/inputgen/explore"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// shrinkBudget is the calls spent on making one case plain.
const shrinkBudget = 400

// A need is something that one case of a table must do.
type need struct {
	purpose string
	witness *explore.Trial
	met     func(*explore.Trial) bool
	rows    int // how many of the chosen ones meet it
}

// A row is a trial, and the needs that it meets.
type row struct {
	*explore.Trial
	meets []*need
}

func newRow(t *explore.Trial, needs []*need) *row {
	return &row{t, slices.DeleteFunc(slices.Clone(needs), func(n *need) bool { return !n.met(t) })}
}

// open counts the needs of r that no chosen row meets.
func (r *row) open() int {
	count := 0
	for _, n := range r.meets {
		if n.rows == 0 {
			count++
		}
	}
	return count
}

// tally counts r as chosen, or with -1 as dropped.
func (r *row) tally(by int) {
	for _, n := range r.meets {
		n.rows += by
	}
}

// table returns plain cases that meet all needs, none of which can be left out.
func (s searcher) table(needs []*need) []casefile.Case {
	rows := s.choose(needs)
	for i, r := range slices.Backward(rows) {
		if !slices.ContainsFunc(r.meets, func(n *need) bool { return n.rows == 1 }) {
			r.tally(-1)
			rows = slices.Delete(rows, i, i+1)
		}
	}

	// Each need is credited to the first row that meets it, and the rows follow the source.
	var cases []casefile.Case
	place := map[*row]int{}
	for _, n := range needs {
		r := rows[slices.IndexFunc(rows, func(r *row) bool { return n.met(r.Trial) })]
		if _, placed := place[r]; !placed {
			recorded, ok := casefile.RecordGuarded(s.Session, s.Entry, r.Args, s.Endless)
			if !ok {
				continue
			}
			place[r], cases = len(cases), append(cases, recorded)
		}
		if c := &cases[place[r]]; n.purpose != "" {
			c.Purposes = append(c.Purposes, n.purpose)
		}
	}
	return cases
}

// choose takes the witness that meets the most open needs and shrinks it, until none is open.
func (s searcher) choose(needs []*need) (chosen []*row) {
	witnesses := map[*explore.Trial]*row{}
	for {
		var best *row
		most, weighed := 0, map[*row]bool{}
		for _, n := range needs {
			if n.rows > 0 || weighed[witnesses[n.witness]] {
				continue
			}
			if witnesses[n.witness] == nil {
				witnesses[n.witness] = newRow(n.witness, needs)
			}
			r := witnesses[n.witness]
			gain := r.open()
			if !r.Panicked() { // a call that panics stands only for what no other call can
				gain += len(needs)
			}
			if weighed[r] = true; gain > most {
				best, most = r, gain
			}
		}
		if best == nil {
			return chosen
		}
		r := newRow(s.Shrink(best.Trial, shrinkBudget, func(t *explore.Trial) bool {
			lost := func(n *need) bool { return n.rows == 0 && !n.met(t) }
			return !slices.ContainsFunc(best.meets, lost) && (!t.Panicked() || best.Panicked())
		}), needs)
		r.tally(1)
		chosen = append(chosen, r)
	}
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
			if table := file.Table(t.Entry, t.Cases); len(f.Tables) > 1 && table != "" {
				body.WriteString("{\n" + table + "}\n")
			} else {
				body.WriteString(table)
			}
		}
		file.Set(f.Func, variant, body.String())
	}
	return file.Write(ctx, c)
}
