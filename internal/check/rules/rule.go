// Package rules decides which behaviour of a function is likely to be a fault.
//
// Most relations do not hold for most functions, so a violation is a finding
// only if some [Rule] had a reason to expect the relation. A rule is a value:
//
//	var flaky = &Rule{
//		Name: "flaky",
//		Doc:  "Two equal calls give different results.",
//		Run: func(p *Pass) {
//			if v := p.Func.Verdict(law.Deterministic, ""); v.Status == law.Violated {
//				p.Report(p.Violation(v.Law.Name(), v, "it takes only numbers"))
//			}
//		},
//	}
//
// [Run] applies [All] to a program, and merges the findings that have one cause.
// Building the calls and trying the catalogue are left to package check.
package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/predict"
)

// All is the rules, the strongest first.
var All = []*Rule{
	ownProperty,
	declared,
	knownFunction,
	distribution,
	meaning,
	objectLaw,
	cancellation,
	failsOnValidInput,
	awkwardInput,
	sibling,
	wrap,
	overflow,
	digits,
	changedInput,
	predicted,
}

// A Rule is one way to tell that a function is at fault.
// Its fixtures are in testdata/NAME.go.
type Rule struct {
	Name string // a finding gives it as its reason
	Doc  string // one sentence, for the help and docs/findings.md
	Run  func(*Pass)
	// Terms lists what its findings give as their relation, beyond its name and the catalogue.
	Terms []string
	// Refused, if set, runs in its place on a function that accepted no input.
	Refused func(*Pass)

	Symptom    Symptom
	Weight     float64 // of a finding that sets none
	Explicit   bool    // the user asked for each of its findings, so none is merged into another
	Rounding   bool    // a fix changes only rounding, and the results for extreme numbers
	Tentative  bool    // its findings are warnings
	Structural bool    // its faults take another algorithm, and not another token, so no fix is sought
}

// Names reports whether //metamorph:ignore can mean a finding of r by a word.
func (r *Rule) Names(word string) bool {
	word = strings.ToLower(word)
	return word == r.Name || slices.Contains(r.Terms, word)
}

// MarshalText returns the name of r.
func (r *Rule) MarshalText() ([]byte, error) { return []byte(r.Name), nil }

// A Symptom is how a fault shows. Findings with one symptom, in a
// function or in those that call it, are taken to have one cause.
// A baseline records its name.
type Symptom int

// The symptoms.
const (
	WrongResult Symptom = iota
	SideEffect
)

func (s Symptom) String() string { return [...]string{WrongResult: "result", SideEffect: "input"}[s] }

// A Pass is the run of one rule on one function. Passes on different functions run at the same time.
type Pass struct {
	// Func has the function's source, and runs a relation when asked for its verdict. Until the pass ends,
	// Func.Subject calls it, and Func.Adopt gives a subject for any of Func.Package.Functions.
	// Of those others, only the source and the Domain may be read.
	Func       *check.Function
	Prediction predict.Function
	// Terse says that nobody will read why the rule held back, so it need not look for what it would excuse.
	Terse bool

	rule     *Rule
	findings []*Finding
	heldBack []HeldBack
}

// Report records a finding, and sets its rule and its function.
func (p *Pass) Report(f Finding) {
	f.Rule, f.Func, f.In = p.rule, p.Func, p.Func.Ref()
	f.Fixable = !f.Rule.Structural && (f.Law != nil || f.Case != nil || f.Test != "")
	f.Weight, f.At, f.silenced = cmp.Or(f.Weight, p.rule.Weight, 0.5), cmp.Or(f.At, p.Func.Pos), f.ignored()
	p.findings = append(p.findings, &f)
}

// Wrong returns a finding of one call whose right value is known. The rule must still give its Relation, Message and Because.
func (p *Pass) Wrong(c Case) Finding {
	run := p.Func.Subject.Run(c.Args)
	c.got = run.Outputs
	want := c.Want.String()
	if len(run.Outputs) > 1 {
		want += fmt.Sprint(" as output ", c.Output+1)
	}
	return Finding{Case: &c, Counterexample: fmt.Sprintf("%s // %s; want %s", p.Func.Domain.Entry.Call(c.Args), strings.Join(strings.Fields(run.Answer()), " "), want)}
}

// Violation shrinks the counterexample of v, and returns it as a finding to report.
func (p *Pass) Violation(relation string, v law.Verdict, because string) Finding {
	const trials = 400 // many, since someone will read it
	v.Counterexample = p.Func.Subject.Shrink(v, trials)
	return Finding{
		Relation: relation, Law: &v.Law, Because: because,
		Message:        fmt.Sprintf("%s violates %s: %s", p.Func.Short, relation, v.Expected()),
		Counterexample: p.Func.Source(v.Counterexample),
	}
}

// A HeldBack says why a rule did not report something that looks like a fault.
type HeldBack struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

// HoldBack records that the rule saw what, and does not report it for the reason why.
func (p *Pass) HoldBack(what, why string) {
	if h := (HeldBack{p.rule.Name, what + ", but " + why}); !slices.Contains(p.heldBack, h) {
		p.heldBack = append(p.heldBack, h)
	}
}

// inspect runs some rules on f. For each symptom, the first rule that finds something has the say.
// A finding that is silenced has it too, so that its cause does not come back under another name.
func inspect(rules []*Rule, f *check.Function, prediction predict.Function, terse bool) (found []*Finding, heldBack []HeldBack) {
	for _, rule := range rules {
		if slices.ContainsFunc(found, func(old *Finding) bool { return old.Rule.Symptom == rule.Symptom }) {
			continue
		}
		p := Pass{Func: f, Prediction: prediction, Terse: terse, rule: rule}
		f.Revive()
		rule.Run(&p)
		fresh := slices.DeleteFunc(p.findings, func(one *Finding) bool { return slices.ContainsFunc(found, one.repeats) })
		if len(fresh) > 1 && !rule.Explicit { // any of them shows the fault, so take the surest, and then the quickest to read
			best := slices.MinFunc(fresh, func(a, b *Finding) int {
				return cmp.Or(cmp.Compare(b.Weight, a.Weight), len(a.Counterexample)-len(b.Counterexample))
			})
			best.silenced = slices.ContainsFunc(fresh, (*Finding).ignored)
			best.Weight += (1 - best.Weight) * (1 - 1/float64(len(fresh))) / 2 // several laws agree
			fresh = []*Finding{best}
		}
		found, heldBack = append(found, fresh...), append(heldBack, p.heldBack...)
	}
	return found, heldBack
}

// Select returns the rules with some names, in their order, or all for none.
func Select(names []string) ([]*Rule, error) {
	var known []string
	for _, r := range All {
		known = append(known, r.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no rule %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(All), func(r *Rule) bool { return names != nil && !slices.Contains(names, r.Name) }), nil
}
