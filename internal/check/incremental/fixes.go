package incremental

import (
	"context"
	"slices"
	"sync"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/source/digest"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// maxFixPackages is in how many packages fixes are sought. Each takes several builds.
const maxFixPackages = 3

// fixes is what is kept of the searches in one package, by the digest of the finding.
type fixes map[string]search

type search struct {
	Fix   *storedFix
	Tests string // if they had a say, the sum of all that goes into them
}

// A storedFix is encoded field by field, where a rules.Fix gives only its patch.
type storedFix rules.Fix

// SuggestFixes seeks a fix for each of the first few findings that may have one. They must come from
// a check with a seed of 0. It leaves a finding as it is if the search goes wrong.
func (t *Tree) SuggestFixes(ctx context.Context, tally *rules.Tally) {
	byPackage, count := map[string][]*rules.Finding{}, 0
	for _, f := range tally.Findings {
		path := f.In.Package()
		own := slices.ContainsFunc(tally.Packages, func(s *rules.Summary) bool { return s.Path == path && s.Module != "" })
		if f.Fixable && own && count < rules.MaxFixes && (byPackage[path] != nil || len(byPackage) < maxFixPackages) {
			byPackage[path], count = append(byPackage[path], f), count+1
		}
	}
	for _, s := range slices.Backward(tally.Packages) { // the last may still be in memory
		if findings := byPackage[s.Path]; findings != nil {
			t.fixPackage(ctx, s, findings)
		}
	}
}

func (t *Tree) fixPackage(ctx context.Context, s *rules.Summary, findings []*rules.Finding) {
	if !t.remembers() {
		t.seek(ctx, s, findings)
		return
	}
	keyOf := func(f *rules.Finding) key { return t.memories[s.Path].Records[f.In.Name].Key }
	name := func(f *rules.Finding) string {
		return digest.Of(t.circumstances(), keyOf(f).Text, keyOf(f).Places, f.Message)
	}
	tests := sync.OnceValue(func() string { return t.sums.ofTests(s.Path) })
	path, old, kept := t.file("fixes", s.Path, t.Rules), fixes{}, fixes{}
	read(path, &old)
	findings = slices.DeleteFunc(findings, func(f *rules.Finding) bool {
		found, ok := old[name(f)]
		if ok = ok && keyOf(f) != (key{}) && (found.Tests == "" || found.Tests == tests()); ok {
			f.Fix, kept[name(f)] = (*rules.Fix)(found.Fix), found
		}
		return ok
	})
	if len(findings) == 0 || !t.seek(ctx, s, findings) {
		return
	}
	for _, f := range findings {
		found := search{Fix: (*storedFix)(f.Fix)}
		if f.FixTested {
			found.Tests = tests()
		}
		if f.FixSought {
			kept[name(f)] = found
		}
	}
	if now := newSums(ctx, t.Config, []string{s.Path}); now != nil && now.of[s.Path] == t.sums.of[s.Path] {
		write(path, &kept)
	}
}

// seek checks the functions of some findings again, since a search needs them ready to be called. It reports whether it could.
func (t *Tree) seek(ctx context.Context, s *rules.Summary, findings []*rules.Finding) bool {
	isPackage := func(p *load.Package) bool { return p.PkgPath == s.Path }
	if t.batch == nil || !slices.ContainsFunc(t.batch.Packages, isPackage) {
		if t.read(ctx, []string{s.Path}) != nil {
			return false
		}
	}
	predictions, err := t.batch.predictions()
	if err != nil {
		return false
	}
	original := func(again *rules.Finding) int {
		return slices.IndexFunc(findings, func(f *rules.Finding) bool { return f.In == again.In && f.Relation == again.Relation })
	}
	o := t.Rules
	o.Progress, o.NoProperties, o.Fix = nil, true, func(f *rules.Finding) bool { return original(f) >= 0 }
	o.Recall = func(p *check.Plan) map[*load.Func]check.Standing {
		others := map[*load.Func]check.Standing{}
		for _, f := range p.Funcs {
			i := slices.IndexFunc(s.Functions, func(r rules.Result) bool { return r.Name == f.Name })
			if i >= 0 && !slices.ContainsFunc(findings, func(found *rules.Finding) bool { return found.In.Name == f.Name }) {
				others[f] = s.Functions[i].Standing
			}
		}
		return others
	}
	prog := t.batch.Only(t.batch.Packages[slices.IndexFunc(t.batch.Packages, isPackage)])
	a, err := rules.Run(ctx, prog, predictions, o)
	if err != nil || prog.Err() != nil {
		return false
	}
	for _, again := range a.Findings {
		if i := original(again); i >= 0 {
			f := findings[i]
			f.Fix, f.FixSought, f.FixTested = again.Fix, again.FixSought, again.FixTested
		}
	}
	return true
}
