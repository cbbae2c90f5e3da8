package page

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/metamorph-go/metamorph/internal/mutation/mutate"
	"github.com/metamorph-go/metamorph/internal/mutation/reach"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Tests is what the user's own tests reach, or what they catch. It takes reports of one kind only.
type Tests struct {
	Mutated bool     // it counts mutants, and not statements
	Notes   []string // on tests that were left out, and the like
	Err     error    // why some package has no results

	parts []*part
	index map[string]*part
}

// A part is a function, or the code of one file that is outside any.
type part struct {
	score
	pkg   *load.Package
	fn    *load.Func
	file  string
	marks []line // without their text
	tests []string
}

// A score counts statements or mutants.
type score struct{ Good, Missed, Unreached int }

func (s score) Total() int { return s.Good + s.Missed + s.Unreached }

// Percent rounds down, so that only a full score is 100.
func (s score) Percent() int { return 100 * s.Good / s.Total() }

func (t *Tests) partOf(pkg *load.Package, f *load.Func, file string) *part {
	key := file
	if f != nil {
		key = f.Name
	}
	if t.index == nil {
		t.index = map[string]*part{}
	}
	if t.index[key] == nil {
		t.index[key] = &part{pkg: pkg, fn: f, file: file}
		t.parts = append(t.parts, t.index[key])
	}
	return t.index[key]
}

func (t *Tests) addNotes(pkg *load.Package, notes []string) {
	for _, note := range notes {
		t.Notes = append(t.Notes, pkg.PkgPath+": "+note)
	}
}

// AddReach adds the statements of a package.
func (t *Tests) AddReach(pkg *load.Package, r *reach.Report) {
	t.addNotes(pkg, r.Notes)
	for _, s := range r.Statements {
		p := t.partOf(pkg, s.Func, s.Func.Pos.Filename)
		if s.Reached {
			p.Good++
			continue
		}
		p.Unreached++
		for number := s.First; number <= s.Last; number++ {
			p.marks = append(p.marks, line{Number: number, Mark: unreached})
		}
	}
}

// AddMutants adds those mutants of a package that count in its score.
func (t *Tests) AddMutants(r *mutate.Report) {
	t.addNotes(r.Package, slices.Concat(r.Notes, r.Dropped))
	for _, m := range r.Results {
		if (mutate.Tally{m.Status: 1}).Killable() == 0 {
			continue
		}
		p := t.partOf(r.Package, m.Func, m.Pos.Filename)
		switch p.tests = append(p.tests, m.CoveredBy...); m.Status {
		case mutate.Survived:
			p.Missed, p.marks = p.Missed+1, append(p.marks, line{Number: m.Pos.Line, Mark: missed, Notes: []string{"Not caught: " + m.Description()}})
		case mutate.Uncovered:
			p.Unreached, p.marks = p.Unreached+1, append(p.marks, line{Number: m.Pos.Line, Mark: unreached})
		default:
			p.Good++
		}
		p.tests = slices.Compact(slices.Sorted(slices.Values(p.tests)))
	}
}

type testsView struct {
	score
	None, Some, All []partView // by how much of each the tests reach or catch, the most work first
}

type partView struct {
	score
	Label, Where string
	Lines        listing // only of those in Some
	Tests        string  // that reach it
}

// tested returns nil if nothing was measured.
func (w *writer) tested() *testsView {
	if w.Tests == nil || w.Tests.parts == nil {
		return nil
	}
	var all testsView
	byGaps := func(a, b *part) int { return cmp.Compare(b.Total()-b.Good, a.Total()-a.Good) }
	for _, p := range slices.SortedStableFunc(slices.Values(w.Tests.parts), byGaps) {
		all.score = score{all.Good + p.Good, all.Missed + p.Missed, all.Unreached + p.Unreached}
		v := partView{score: p.score, Label: "other code in " + w.label(p.pkg, filepath.Base(p.file)), Where: load.Relative(p.file)}
		if p.fn != nil {
			v.Label, v.Where = w.name(p.fn), load.Where(p.fn.Pos)
		}
		switch p.Total() {
		case p.Good:
			all.All = append(all.All, v)
		case p.Unreached:
			all.None = append(all.None, v)
		default:
			const named = 4
			if v.Lines, v.Tests = w.marked(p), list(p.tests, "and"); len(p.tests) > named+1 {
				v.Tests = list(append(p.tests[:named:named], fmt.Sprint(len(p.tests)-named, " others")), "and")
			}
			all.Some = append(all.Some, v)
		}
	}
	return &all
}

func (w *writer) marked(p *part) listing {
	lines := numbered(w.file(p.file), 1, len(w.file(p.file)))
	if p.fn != nil {
		lines = w.source(p.fn)
	}
	for _, m := range p.marks {
		lines.mark(m.Number, m.Mark, m.Notes...)
	}
	return lines
}
