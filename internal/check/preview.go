package check

import (
	"slices"

	"github.com/metamorph-go/metamorph/internal/law"
)

// Preview returns a first look at the laws of a relation, which costs a fraction of their verdicts and has no
// counterexamples. Of the awkward inputs it tries only those on which a violation can be a finding.
// Most functions break nothing there, so a rule asks for the verdicts only if the preview shows something.
func (f *Function) Preview(r *law.Relation) []law.Verdict {
	previews, done := f.previews[r]
	if done || f.session == nil {
		return previews
	}
	for _, l := range f.laws(r) {
		if r.Inherit != nil {
			l.Forms = r.Inherit(f.Subject, l.Only, previewed{f})
		}
		if (r.Inherit == nil || l.Forms != nil) && (len(f.session.Deaths) == 0 || !r.Extreme()) {
			previews = append(previews, f.preview(l))
		}
	}
	if f.previews == nil {
		f.previews = map[*law.Relation][]law.Verdict{}
	}
	f.previews[r] = previews
	return previews
}

func (f *Function) preview(l law.Law) law.Verdict {
	effort := law.Effort{Rounds: 1, Preview: true, Classes: l.Relation.Robust}
	if l.Only != "" && effort.Classes != nil || l.Relation.Hazard != "" {
		effort.Classes = []law.Class{law.Long}
	}
	return f.screen(f.Subject, l, effort)
}

// repeats reports whether two equal calls of f give the same.
func (f *Function) repeats() bool {
	return f.screen(f.Subject, law.Law{Relation: law.Deterministic}, law.Effort{Rounds: 1, Preview: true}).Status != law.Violated
}

// previewed is the evidence that previews give.
type previewed struct{ *Function }

func (p previewed) Holds(l law.Law) bool { return p.preview(l).Status == law.Holds }

func (p previewed) Verdict(r *law.Relation, only string) law.Verdict { return p.Previewed(r, only) }

// Previewed returns the preview of a relation, with one argument changed or, for "", all.
func (f *Function) Previewed(r *law.Relation, only string) law.Verdict {
	previews := f.Preview(r)
	if i := slices.IndexFunc(previews, func(v law.Verdict) bool { return v.Law.Only == only }); i >= 0 {
		return previews[i]
	}
	return law.Verdict{Status: law.Undecided, Law: law.Law{Relation: r, Only: only}}
}
