package rules

import (
	"regexp"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Report is the results in the form that "check --json" prints.
type Report struct {
	Functions []FunctionReport `json:"functions"`
	Skipped   []load.Skip      `json:"skipped"`
	Broken    []load.Skip      `json:"broken,omitempty"`
}

// A FunctionReport has the three categories first, then the relations that apply to the function.
type FunctionReport struct {
	Name      string           `json:"name"`
	Pos       string           `json:"pos"`
	Relations []RelationReport `json:"relations"`
	Findings  []*Finding       `json:"findings"`
	HeldBack  []HeldBack       `json:"held_back,omitempty"`
	Notes     []string         `json:"notes,omitempty"`
}

// A RelationReport is one verdict.
type RelationReport struct {
	Relation       string           `json:"relation"`
	Status         law.Status       `json:"status"`
	Probability    *float64         `json:"probability,omitempty"`
	Argument       string           `json:"argument,omitempty"` // the one that was changed
	Partner        string           `json:"partner,omitempty"`
	Law            string           `json:"law,omitempty"`
	Forms          []FormReport     `json:"forms,omitempty"`
	Vacuous        bool             `json:"constant_output,omitempty"`
	BrokenBy       law.Class        `json:"broken_by,omitempty"`
	Counterexample string           `json:"counterexample,omitempty"`
	Alone          []RelationReport `json:"alone,omitempty"` // the same, for each argument
}

// Label returns the relation's name, with its argument or partner.
func (r RelationReport) Label() string {
	if which := r.Argument + folders.ReplaceAllString(r.Partner, ""); which != "" {
		return r.Relation + "(" + which + ")"
	}
	return r.Relation
}

var folders = regexp.MustCompile(`[^,]*/`)

// A FormReport is how one output answered a change.
type FormReport struct {
	Form     string   `json:"form"`
	Constant *float64 `json:"constant,omitempty"`
}

// FunctionReport returns the results for one function as plain data.
func (a *Audit) FunctionReport(f *check.Function) FunctionReport {
	r := FunctionReport{Name: f.Name, Pos: load.Where(f.Pos), Findings: findingsIn(a.Findings, f.Ref()), HeldBack: a.heldBack[f], Notes: f.Notes}
	add := func(name string, v law.Verdict) {
		entry := relationReport(f, name, v)
		if p, ok := probability(a.Predictions[f.Name], name); ok {
			entry.Probability = &p
		}
		r.Relations = append(r.Relations, entry)
	}
	for _, c := range law.Categories() {
		add(c.Name, f.Any(c.Relations))
	}
	for _, v := range f.AllVerdicts() {
		if last := &r.Relations[len(r.Relations)-1]; v.Law.Only != "" && last.Relation == v.Law.Relation.Name {
			last.Alone = append(last.Alone, relationReport(f, last.Relation, v))
		} else {
			add(v.Law.Relation.Name, v)
		}
	}
	return r
}

func findingsIn(all []*Finding, f load.Ref) []*Finding {
	found := []*Finding{}
	for _, one := range all {
		if one.In == f {
			found = append(found, one)
		}
	}
	return found
}

func relationReport(f *check.Function, name string, v law.Verdict) RelationReport {
	r := RelationReport{Relation: name, Status: v.Status, Argument: v.Law.Only}
	for _, p := range v.Law.Partners {
		r.Partner = strings.TrimPrefix(r.Partner+","+f.Partners[p].Name, ",")
	}
	switch v.Status {
	case law.Holds:
		r.Law, r.Vacuous = v.Law.String(), v.Vacuous
		for _, form := range v.Law.Forms {
			entry := FormReport{Form: form.Name}
			if form.HasConstant() {
				entry.Constant = &form.Constant
			}
			r.Forms = append(r.Forms, entry)
		}
	case law.Violated:
		r.Law, r.BrokenBy, r.Counterexample = v.Expected(), v.Counterexample.Class, f.Source(v.Counterexample)
	}
	return r
}
