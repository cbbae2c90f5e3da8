package testgen

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/failure"
	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/emit/gofile"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// This file keeps tests from pinning what a finding calls a fault.

// A doubt is what the fixes of some findings may change.
type doubt struct {
	results   bool // for any input
	extremes  bool // results that are tiny or not finite
	arguments bool // what becomes of them
}

// faults is the doubts that the findings of each function raise.
type faults struct {
	own      map[*types.Func]doubt
	declared map[*types.Func]*load.Func
}

// of returns the doubts about f and all that it calls.
func (all faults) of(f *check.Function) (d doubt) {
	if len(all.own) == 0 {
		return d
	}
	for _, fn := range used(f, all.declared) {
		own := all.own[fn]
		d = doubt{d.results || own.results, d.extremes || own.extremes, d.arguments || own.arguments}
	}
	return d
}

// Heed takes note of the findings of an audit, and drops the laws that their fixes might break.
func (s *Selection) Heed(a *rules.Audit) {
	own, declared := map[*types.Func]doubt{}, map[*types.Func]*load.Func{}
	for _, pkg := range a.Packages {
		for _, f := range load.Declared(pkg.Package) {
			declared[f.Obj] = f
		}
	}
	for _, finding := range a.Findings {
		if finding.Func.Domain == nil { // it is of a property
			continue
		}
		for _, f := range suspects(a, finding) {
			d := own[f.Obj]
			d.arguments = d.arguments || finding.Rule.Symptom == rules.SideEffect
			slight := finding.Rule.Rounding || finding.Relation == string(failure.NoNaN) && finding.Case != nil // a gap between right results
			d.extremes = d.extremes || slight
			// What was merged into a finding may have been of any rule.
			d.results = d.results || finding.Rule.Symptom != rules.SideEffect && (!slight || slices.Contains(finding.Affected, f.Ref()) && !slices.Contains(finding.Alike, f.Ref()))
			own[f.Obj] = d
		}
		if s.Findings && (finding.Law != nil || finding.Case != nil || finding.Test != "") {
			p := s.planOf(finding.Func)
			p.findings = append(p.findings, finding)
		}
	}
	s.faults = faults{own, declared}
	for f, p := range s.plans {
		p.claims = slices.DeleteFunc(p.claims, func(c claim) bool {
			return s.faults.touchLawsOf(f) || slices.ContainsFunc(c.Partners, func(partner *law.Subject) bool { return s.faults.touchLawsOf(f.Partners[partner]) })
		})
	}
}

// suspects returns the functions in which the fix of a finding may lie.
func suspects(a *rules.Audit, f *rules.Finding) []*load.Func {
	all := append([]*load.Func{f.Func.Func}, a.Funcs(f.Affected)...)
	if f.Law != nil {
		for _, partner := range f.Law.Partners {
			all = append(all, f.Func.Partners[partner].Func)
		}
	}
	for _, g := range f.Func.Reached() { // the line at fault may be in a callee, which has other callers
		if g.Contains(f.At) {
			all = append(all, g)
		}
	}
	return all
}

// used returns the functions that a call of f may run, those that make its arguments included.
func used(f *check.Function, declared map[*types.Func]*load.Func) []*types.Func {
	names := gofile.Identifiers(f.Domain.Entry.Source())
	return load.Closure(nil, func(fn *types.Func) (next []*types.Func) {
		if g := declared[fn]; g != nil {
			return g.Mentions()
		} else if fn != nil {
			return nil
		}
		for obj, g := range declared {
			receiver, _, _ := strings.Cut(g.Short, ".")
			if g.Pkg == f.Pkg && names[obj.Name()] && obj.Name() != f.Obj.Name() && (receiver == g.Short || names[receiver] || strings.HasPrefix(f.Short, receiver+".")) {
				next = append(next, obj)
			}
		}
		return append(next, f.Obj)
	})
}

// touchLawsOf reports whether a fix might break a law of f. An argument that it changes is one of the outputs.
func (all faults) touchLawsOf(f *check.Function) bool {
	d := all.of(f)
	return d.results || d.arguments && slices.ContainsFunc(f.Domain.Params, func(p law.Param) bool { return p.Written })
}

// notes says of which functions nothing is recorded, and whose findings are the cause.
func (all faults) notes(pkg *check.Package) []string {
	var names, causes []string
	for _, f := range pkg.Functions {
		if !all.of(f).results || !f.Obj.Exported() {
			continue
		}
		names = append(names, f.Short)
		for _, fn := range used(f, all.declared) {
			if all.own[fn].results && !slices.Contains(causes, load.ShortName(fn)) {
				causes = append(causes, load.ShortName(fn))
			}
		}
	}
	if names == nil {
		return nil
	}
	slices.Sort(causes)
	return []string{fmt.Sprintf("no results of %s are recorded, because they may be wrong; fix or silence the findings in %s, and run gen again", someOf(names), someOf(causes))}
}

// someOf lists the first few names.
func someOf(names []string) string {
	const shown = 6
	if len(names) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
