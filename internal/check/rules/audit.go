package rules

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/properties"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/predict"
)

// An Audit is what was predicted of a program, what was observed, and where the two differ.
type Audit struct {
	Packages    []*check.Package
	Findings    []*Finding // the strongest first
	Silenced    []*Finding // by a directive
	Properties  []*properties.Result
	Predictions map[string]predict.Function // by name

	// Summaries has one for each package, if Options.Summarise is set.
	Summaries []*Summary

	heldBack map[*check.Function][]HeldBack
}

// Options say how to look for findings.
type Options struct {
	check.Options
	Rules []*Rule // nil for all
	// Subjects asks for what a written test of each property needs.
	Subjects bool
	// NoProperties leaves them out, whatever the rules.
	NoProperties bool
	// Summarise asks for Audit.Summaries.
	Summarise bool
	// Fix, if set, chooses the findings for which a fix is sought.
	Fix func(*Finding) bool
	// Found, if set, is given each finding that is to be shown, while the program of its package is still open.
	Found func(*Finding)
}

// Run checks prog, and looks for findings.
func Run(ctx context.Context, prog *load.Program, predictions []predict.Function, o Options) (*Audit, error) {
	rules := o.Rules
	if rules == nil {
		rules = All
	}
	a := &Audit{Predictions: map[string]predict.Function{}, heldBack: map[*check.Function][]HeldBack{}}
	for _, f := range predictions {
		a.Predictions[f.Name] = f
	}
	var mu sync.Mutex
	pending := map[*check.Package][]*Finding{}
	also := o.Inspect
	o.Inspect = func(f *check.Function) {
		found, heldBack := inspect(rules, f, a.Predictions[f.Name], o.Terse)
		if also != nil {
			also(f)
		}
		mu.Lock()
		defer mu.Unlock()
		pending[f.Package], a.heldBack[f] = append(pending[f.Package], found...), heldBack
	}
	o.Objects = slices.Contains(rules, objectLaw)
	o.Refused = func(f *check.Function) bool {
		p := Pass{Func: f}
		for _, p.rule = range rules {
			if p.rule.Refused != nil && p.findings == nil {
				p.rule.Refused(&p)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		pending[f.Package] = append(pending[f.Package], p.findings...)
		return p.findings != nil
	}
	o.Finish = func(pkg *check.Package) {
		mu.Lock() // later packages are still being inspected
		found := slices.DeleteFunc(pending[pkg], func(f *Finding) bool { return !slices.Contains(pkg.Functions, f.Func) })
		delete(pending, pkg)
		for _, f := range found {
			f.reach()
		}
		if o.Summarise {
			a.Summaries = append(a.Summaries, a.summarise(pkg, found, o.Terse))
		}
		mu.Unlock()
		a.Findings, a.Silenced = merge(slices.Concat(a.Findings, a.Silenced, found))
		if o.Fix != nil {
			a.suggestFixes(ctx, prog.Config, pkg, a.Findings, o)
		}
		for _, f := range a.Findings {
			if o.Found != nil && f.Func.Package == pkg {
				o.Found(f)
			}
		}
	}
	var err error
	a.Packages, err = check.Run(ctx, prog, o.Options)
	if err == nil && slices.Contains(rules, ownProperty) && !o.NoProperties {
		a.Properties, err = properties.Check(ctx, prog, properties.Options{Seed: o.Seed, Jobs: o.Jobs, Subjects: o.Subjects})
	}
	var violated []*Finding
	for _, r := range a.Properties {
		var found []*Finding
		if r.Counterexample != nil {
			found = []*Finding{broken(r)}
		}
		violated = append(violated, found...)
		if i := slices.IndexFunc(a.Summaries, func(s *Summary) bool { return s.Path == r.Tested.PkgPath }); i >= 0 {
			a.Summaries[i].Properties = append(a.Summaries[i].Properties, summariseProperty(r, found))
		}
	}
	a.Findings = append(violated, a.Findings...)
	return a, err
}

// Funcs returns the functions that were checked, of those that are named.
func (a *Audit) Funcs(named []load.Ref) (funcs []*load.Func) {
	for _, pkg := range a.Packages {
		for _, f := range pkg.Functions {
			if slices.Contains(named, f.Ref()) {
				funcs = append(funcs, f.Func)
			}
		}
	}
	return funcs
}

func probability(f predict.Function, relation string) (float64, bool) {
	for _, p := range f.Relations {
		if p.Relation == relation {
			return p.Probability, true
		}
	}
	return 0, false
}

// ReadPredictions reads stored predictions, which must be about some package of prog.
func ReadPredictions(path string, prog *load.Program) ([]predict.Function, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	report, err := predict.ReadReport(path, f)
	if err != nil || len(report.Functions) == 0 {
		return nil, err
	}
	for _, pkg := range prog.Packages {
		if slices.ContainsFunc(report.Functions, func(f predict.Function) bool { return strings.HasPrefix(f.Name, pkg.PkgPath+".") }) {
			return report.Functions, nil
		}
	}
	return nil, fmt.Errorf("%s is about other packages: it has %s, and nothing of %s", path, report.Functions[0].Name, prog.Packages[0].PkgPath)
}
