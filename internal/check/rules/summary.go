package rules

import (
	"encoding/json"
	"fmt"
	"go/token"
	"regexp"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/properties"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Summary is the results for one package as plain data, which can outlast its source, and be stored as JSON.
type Summary struct {
	load.Outline
	Functions  []Result // the numeric ones, in source order
	Properties []Result
}

// A Result is that of one function. Its findings are not yet merged, so it depends on no other result.
type Result struct {
	load.Ref
	check.Standing
	Decided   bool
	Relations []RelationReport
	HeldBack  []HeldBack
	Notes     []string
	Found     []plainFinding
}

// A plainFinding has those fields of a finding that need no source.
type plainFinding struct {
	Relation, Rule, Because, Message, Counterexample, Remedy, Cause, Rival string

	Weight            float64
	At                token.Position
	Calls             []string
	Fixable, Silenced bool
}

func plain(findings []*Finding) (all []plainFinding) {
	for _, f := range findings {
		all = append(all, plainFinding{
			Relation: f.Relation, Rule: f.Rule.Name, Because: f.Because, Message: f.Message, Counterexample: f.Counterexample, Remedy: f.Remedy,
			Cause: f.Cause, Rival: f.Rival, Weight: f.Weight, At: f.At, Calls: f.calls, Fixable: f.Fixable, Silenced: f.silenced,
		})
	}
	return all
}

// findings returns new copies, since merging changes them.
func (r *Result) findings() (all []*Finding) {
	for _, f := range r.Found {
		all = append(all, &Finding{
			Relation: f.Relation, Rule: All[slices.IndexFunc(All, func(r *Rule) bool { return r.Name == f.Rule })], In: r.Ref,
			Because: f.Because, Message: f.Message, Counterexample: f.Counterexample, Remedy: f.Remedy,
			Cause: f.Cause, Rival: f.Rival, Weight: f.Weight, At: f.At, calls: f.Calls, Fixable: f.Fixable, silenced: f.Silenced,
		})
	}
	return all
}

var namesALine = regexp.MustCompile(`\.(go|s):\d`)

// HasPlaces reports whether r speaks of a line other than that of its function.
func (r *Result) HasPlaces() bool {
	relations, _ := json.Marshal(r.Relations) // what cannot be encoded is not stored either
	return r.Found != nil || namesALine.Match(fmt.Append(relations, r.Skipped, r.HeldBack, r.Notes))
}

// summarise returns the summary of a package. Of a function that was recalled it has only the standing.
func (a *Audit) summarise(pkg *check.Package, found []*Finding, terse bool) *Summary {
	s := &Summary{Outline: pkg.Outline()}
	checked := map[*load.Func]*check.Function{}
	for _, f := range pkg.Functions {
		checked[f.Func] = f
	}
	for _, fn := range pkg.Funcs {
		standing, numeric := pkg.Standings[fn]
		if !numeric {
			continue
		}
		r := Result{Ref: fn.Ref(), Standing: standing}
		if f := checked[fn]; f != nil && !f.Recalled {
			r.Decided, r.Found = f.Decided(), plain(slices.DeleteFunc(slices.Clone(found), func(one *Finding) bool { return one.Func != f }))
			if !terse {
				report := a.FunctionReport(f)
				r.Relations, r.HeldBack, r.Notes = report.Relations, report.HeldBack, report.Notes
			}
		}
		s.Functions = append(s.Functions, r)
	}
	return s
}

func summariseProperty(p *properties.Result, found []*Finding) Result {
	r := Result{Ref: p.Ref(), Relations: []RelationReport{{Relation: p.Short, Status: law.Holds}}, Found: plain(found)}
	if p.Counterexample != nil {
		r.Relations[0].Status, r.Relations[0].Counterexample = law.Violated, p.Entry.Call(p.Counterexample)
	}
	return r
}

// A Tally is the summaries of some packages, and their findings once those are merged.
type Tally struct {
	Packages []*Summary
	Findings []*Finding // the strongest first
	Silenced []*Finding // by a directive
	Broken   load.Broken
}

// NewTally merges the findings of some packages.
func NewTally(packages []*Summary, broken load.Broken) *Tally {
	t := &Tally{Packages: packages, Broken: broken}
	var found, violated []*Finding
	for _, s := range packages {
		for _, r := range s.Functions {
			found = append(found, r.findings()...)
		}
		for _, r := range s.Properties {
			violated = append(violated, r.findings()...)
		}
	}
	t.Findings, t.Silenced = merge(found)
	t.Findings = append(violated, t.Findings...)
	return t
}

// Report returns t in the form that "check --json" prints.
func (t *Tally) Report() Report {
	report := Report{Functions: []FunctionReport{}, Skipped: []load.Skip{}, Broken: t.Broken}
	var properties []FunctionReport
	for _, s := range t.Packages {
		report.Skipped = append(report.Skipped, s.Skips()...)
		for _, r := range s.Checked() {
			report.Functions = append(report.Functions, t.FunctionReport(r))
		}
		for _, r := range s.Properties {
			properties = append(properties, t.FunctionReport(r))
		}
	}
	report.Functions = append(report.Functions, properties...)
	return report
}

// FunctionReport returns a result with the findings that are left to it.
func (t *Tally) FunctionReport(r Result) FunctionReport {
	return FunctionReport{Name: r.Name, Pos: load.Where(r.Pos), Relations: r.Relations, Findings: findingsIn(t.Findings, r.Ref), HeldBack: r.HeldBack, Notes: r.Notes}
}

// Checked returns the functions that were not skipped.
func (s *Summary) Checked() []Result {
	return slices.DeleteFunc(slices.Clone(s.Functions), func(r Result) bool { return r.Skipped != "" })
}

// Skips returns the others.
func (s *Summary) Skips() (skips []load.Skip) {
	for _, r := range s.Functions {
		if r.Skipped != "" {
			skips = append(skips, load.Skip{Name: r.Name, Reason: r.Skipped})
		}
	}
	return skips
}
