package page

import (
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/emit/plot"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

type findingView struct {
	*rules.Finding
	Headline text
	Names    string // by which the filter finds it
	Plot     *plot.Plot
	Sources  []sourceView
	Patch    listing
	Changed  bool // the branch changed a function of Sources
}

// advice says by rule where to start on a finding that has neither a remedy nor a fix of its own.
var advice = map[string]string{
	"property":      "Step through this call. If the property does not apply to such arguments, say so with //metamorph:requires.",
	"declared":      "Step through these calls. If the function is right, correct its //metamorph:holds directive.",
	"known":         "Set the code beside the usual definition, and step through this call. If you mean another formula, say which in the doc comment.",
	"distribution":  "Check its formula, and the way that it reads the parameters, against the other functions of the distribution.",
	"meaning":       "Step through these calls. If the name promises more than you mean, say what you mean in the doc comment.",
	"object":        "Step through these calls, and look for the field that one of them fails to update, to copy or to reset.",
	"sibling":       "Step through both calls, and find where they part.",
	"changed-input": "Work on a copy, such as slices.Clone makes, or say in the doc comment that it changes the argument.",
	"predicted":     "Only the model expected this, so first decide whether the function should obey it.",
}

// Advice returns what to do, or "" if the suggested fix says it all.
func (v findingView) Advice() string {
	if v.Remedy != "" || v.Fix != nil {
		return v.Remedy
	}
	return advice[v.Rule.Name]
}

// A sourceView is a function, or the lines around a fault that lies in another package.
type sourceView struct {
	Title string
	Lines listing

	file string
	fn   *load.Func // or nil
}

func (w *writer) findings() (views []findingView) {
	for _, f := range w.Audit.Findings {
		v := findingView{Finding: f, Headline: headline(f), Plot: w.Plots[f]}
		if len(w.Program.Packages) > 1 {
			v.Headline = text(f.Func.Pkg.Name+": ") + v.Headline
		}
		// A finding that knows no line stands at the name of a function.
		if source := w.show(&v, f.At); source.fn == nil || source.fn.Pos != f.At {
			source.Lines.mark(f.At.Line, atFault, "The fault shows here.")
		} else if f.Arithmetic != nil {
			w.show(&v, f.Arithmetic.At).Lines.mark(f.Arithmetic.At.Line, atFault, "The digits are lost here.")
		}
		if f.Fix != nil {
			w.show(&v, f.Fix.Pos).Lines.mark(f.Fix.Pos.Line, atFault, "The suggested fix changes this line.")
			for change := range strings.Lines(f.Fix.Diff) {
				v.Patch = append(v.Patch, line{Text: strings.TrimSuffix(change[1:], "\n"), Mark: map[byte]mark{'-': removed, '+': added}[change[0]]})
			}
		}
		names := []string{w.name(f.Func.Func)}
		for _, s := range v.Sources {
			if s.fn != nil {
				names = append(names, w.name(s.fn))
				v.Changed = v.Changed || w.Branch != nil && slices.ContainsFunc(w.Branch.edits, func(e edit) bool { return e.Name == s.fn.Name })
			}
		}
		for _, g := range w.Audit.Funcs(f.Affected) {
			names = append(names, w.name(g))
		}
		v.Names = strings.Join(slices.Compact(names), " ")
		views = append(views, v)
	}
	return views
}

// show returns the source around a position, which it adds to v unless v has it.
func (w *writer) show(v *findingView, at token.Position) sourceView {
	for _, s := range v.Sources {
		if s.file == at.Filename && slices.ContainsFunc(s.Lines, func(l line) bool { return l.Number == at.Line }) {
			return s
		}
	}
	s := sourceView{Title: filepath.Base(at.Filename), file: at.Filename}
	s.Lines = numbered(w.file(at.Filename), max(1, at.Line-contextLines), at.Line+contextLines)
	funcs := append([]*load.Func{v.Func.Func}, load.Declared(v.Func.Pkg)...) // a property may be in a test file
	if i := slices.IndexFunc(funcs, func(f *load.Func) bool { return f.Contains(at) }); i >= 0 {
		s.Title, s.Lines, s.fn = funcs[i].Short, w.source(funcs[i]), funcs[i]
	}
	v.Sources = append(v.Sources, s)
	return s
}

// headline returns the message of f, without the name of a relation.
func headline(f *rules.Finding) text {
	expected, named := strings.CutPrefix(f.Message, f.Func.Short+" violates "+f.Relation+": ")
	if !named {
		return text(f.Message)
	}
	if f.Law != nil {
		l := *f.Law
		for _, form := range l.Relation.Forms { // a law that never held has no forms, but the message states one
			if one := (law.Law{Relation: l.Relation, Only: l.Only, Forms: []law.Form{form}}); l.Forms == nil && one.String() == expected {
				l = one
			}
		}
		if sentences := wordsFor(f.Func).sentences([]law.Law{l}); l.Forms != nil && sentences != nil {
			expected = strings.ToLower(string(sentences[0][:1])) + strings.TrimSuffix(string(sentences[0][1:]), ".")
		}
	}
	return text(f.Func.Short + " should obey this, and does not: " + expected)
}

// A callView is a line of a counterexample, in parts.
type callView struct{ Code, Got, Want string }

func splitCalls(counterexample string) (calls []callView) {
	for call := range strings.SplitSeq(counterexample, "\n") {
		var c callView
		c.Code, c.Got, _ = strings.Cut(call, " // ")
		if i := strings.LastIndex(c.Got, "; want "); i >= 0 {
			c.Got, c.Want = c.Got[:i], c.Got[i+len("; want "):]
		}
		calls = append(calls, c)
	}
	return calls
}
