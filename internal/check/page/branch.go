package page

import (
	"fmt"
	"slices"
	"strings"

	textdiff "github.com/rogpeppe/go-internal/diff"

	"github.com/metamorph-go/metamorph/internal/diff"
	"github.com/metamorph-go/metamorph/internal/diff/change"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Branch is what has changed since a git ref, in the source and in what it does.
type Branch struct {
	Ref string
	*diff.Report

	edits []edit
}

// An edit is a function that is new or has changed.
type edit struct {
	*load.Func
	before listing // nil if it is new
}

// NewBranch returns the changes to prog. It keeps nothing of the set, which may then be closed.
func NewBranch(ref string, prog *load.Program, changes *change.Set, report *diff.Report) (*Branch, error) {
	b := &Branch{Ref: ref, Report: report}
	old := map[string]*load.Func{}
	for _, f := range changes.Old.Funcs() {
		old[f.Name] = f
	}
	for _, f := range prog.Funcs() {
		if !changes.Changed(f) {
			continue
		}
		e := edit{Func: f}
		if was := old[f.Name]; was != nil {
			text, err := changes.Old.Config.Overlay.ReadFile(was.Pos.Filename)
			if err != nil {
				return nil, err
			}
			e.before = linesOf(was, splitLines(text))
		}
		b.edits = append(b.edits, e)
	}
	return b, nil
}

// Edited returns how many functions are new or have changed.
func (b *Branch) Edited() int { return len(b.edits) }

// A changeView is a function that was edited, or behaves differently, or both.
type changeView struct {
	*load.Func
	Label       string
	Status      string
	Differences []*diff.Difference
	Lines       listing // nil unless it was edited
}

// changes returns those that behave differently first.
func (w *writer) changes() (views []changeView) {
	b := w.Branch
	if b == nil {
		return nil
	}
	viewOf := func(f *load.Func) *changeView {
		i := slices.IndexFunc(views, func(v changeView) bool { return v.Name == f.Name })
		if i < 0 {
			i, views = len(views), append(views, changeView{Func: f, Label: w.name(f)})
		}
		return &views[i]
	}
	for _, d := range b.Differences {
		v := viewOf(d.Func)
		v.Differences, v.Status = append(v.Differences, d), "behaves differently"
	}
	for _, e := range b.edits {
		v := viewOf(e.Func)
		if v.Lines = w.source(e.Func); e.before != nil {
			v.Lines = merged(e.before, v.Lines)
		}
		skipped := slices.ContainsFunc(b.Skipped, func(s load.Skip) bool { return s.Name == e.Name })
		switch {
		case v.Differences != nil:
		case e.before == nil:
			v.Status = "is new"
		case skipped || slices.ContainsFunc(b.Broken, func(s load.Skip) bool { return s.Name == e.Pkg.PkgPath }):
			v.Status = "was edited, and could not be compared"
		default:
			v.Status = "was edited, and no difference was traced to it"
		}
	}
	for _, u := range b.Unreached {
		v := viewOf(u.Func)
		if v.Lines == nil {
			v.Lines = w.source(u.Func)
		}
		for _, number := range u.Lines {
			v.Lines.mark(number, added, "No call reached this line, so it was not compared.")
		}
		v.Status = strings.TrimPrefix(v.Status+"; no call reached "+count(len(u.Lines), "changed line"), "; ")
	}
	return views
}

// merged returns the lines of after with the new ones marked, and among them those that only before has.
func merged(before, after listing) (all listing) {
	text := func(l listing) (b []byte) {
		for _, one := range l {
			b = append(append(b, one.Text...), '\n')
		}
		return b
	}
	next := 0 // in after
	for i, step := range splitLines(textdiff.Diff("", text(before), "", text(after))) {
		var start, ignored int
		switch {
		case i < 3 || step == "": // the header, and the end
		case step[0] == '@':
			_, _ = fmt.Sscanf(step, "@@ -%d,%d +%d", &ignored, &ignored, &start) // it has just been printed so
			all, next = append(all, after[next:max(next, start-1)]...), max(next, start-1)
		case step[0] == '-':
			all = append(all, line{Text: step[1:], Mark: removed})
		default:
			if all, next = append(all, after[next]), next+1; step[0] == '+' {
				all[len(all)-1].Mark = added
			}
		}
	}
	return append(all, after[next:]...)
}
