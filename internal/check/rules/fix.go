package rules

import (
	"context"
	"fmt"
	"go/token"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/repair"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/mutation/mutate"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A Fix is a change of one token after which a finding is gone.
type Fix struct {
	Pos         token.Position
	Description string
	Diff        string // the lines that it changes, each after - or +
	Patch       string // a unified diff, for patch -p1 in the current folder
}

// MarshalText returns the patch.
func (f *Fix) MarshalText() ([]byte, error) { return []byte(f.Patch), nil }

func newFix(m *mutate.Mutant) *Fix {
	f := &Fix{Pos: m.Pos, Description: m.Description(), Diff: m.Diff()}
	f.Pos.Filename = m.File.Path
	f.Patch = f.patch(string(m.File.Text))
	return f
}

// MaxFixes is how many findings, the strongest first, get a search for a fix.
const MaxFixes = 12

// suggestFixes looks for fixes to the findings of one package. It leaves a finding as it is if that goes wrong.
func (a *Audit) suggestFixes(ctx context.Context, c load.Config, pkg *check.Package, findings []*Finding, o Options) {
	rules := slices.DeleteFunc(slices.Clone(All), func(r *Rule) bool { return r.Structural })
	findings = slices.DeleteFunc(slices.Clone(findings), func(f *Finding) bool {
		return !f.Fixable || f.Func.Package != pkg || !o.Fix(f)
	})
	var faults []repair.Fault
	for _, f := range findings[:min(len(findings), MaxFixes)] {
		fault := repair.Fault{Func: f.Func, Test: f.Test, Quiet: func(g *check.Function) bool {
			found, _ := inspect(rules, g, a.Predictions[g.Name], true)
			return !slices.ContainsFunc(found, func(other *Finding) bool { return other.Rule.Symptom == f.Rule.Symptom })
		}}
		if f.Law != nil || f.Case != nil {
			fault.Mended = f.mendedIn
		}
		faults = append(faults, fault)
	}
	if faults == nil || pkg.Writable() != nil {
		return
	}
	results, _ := repair.Find(ctx, c, pkg, faults)
	for i, r := range results {
		if findings[i].FixSought, findings[i].FixTested = true, r.Tested; r.Fix != nil {
			findings[i].Fix = newFix(r.Fix)
		}
	}
}

// mendedIn reports whether g, a version of the function of f, obeys its law or gives its wanted value.
func (f *Finding) mendedIn(g *check.Function) bool {
	if f.Law != nil {
		return g.Retry(*f.Law, f.Func) == law.Holds
	}
	run, c := g.Subject.Run(f.Case.Args), f.Case
	outputs := run.Outputs
	if wanted := (&law.Run{Outputs: []law.Value{c.Want}}); f.restored != nil {
		return (run.Finite() || !run.Failed() && !wanted.Finite()) && !law.Same(outputs, c.got) && f.restored(g)
	}
	return c.Output < len(outputs) && slices.EqualFunc(outputs[c.Output].Nums, c.Want.Nums, func(got, want float64) bool {
		return got == want || math.Abs(got-want) <= c.Tolerance || math.IsNaN(got) && math.IsNaN(want)
	})
}

// lines returns the whole lines that the fix changes, as they are and as they become.
func (f *Fix) lines() (before, after []string) {
	for line := range strings.Lines(f.Diff) {
		if line[0] == '-' {
			before = append(before, line[1:])
		} else {
			after = append(after, line[1:])
		}
	}
	return before, after
}

func (f *Fix) patch(source string) string {
	const context = 3
	all := slices.Collect(strings.Lines(source))
	before, after := f.lines()
	first, end := f.Pos.Line-1, f.Pos.Line-1+len(before)
	above, below := all[max(first-context, 0):first], all[end:min(end+context, len(all))]
	path, shared := filepath.ToSlash(load.Relative(f.Pos.Filename)), len(above)+len(below)
	text := fmt.Appendf(nil, "--- a/%s\n+++ b/%[1]s\n@@ -%d,%d +%[2]d,%[4]d @@\n", path, first-len(above)+1, shared+len(before), shared+len(after))
	for i, lines := range [][]string{above, all[first:end], after, below} {
		for _, line := range lines {
			if i == 2 && strings.HasSuffix(all[first], "\r\n") {
				line = strings.TrimSuffix(line, "\n") + "\r\n"
			}
			text = append(append(text, " -+ "[i]), line...)
		}
	}
	if text[len(text)-1] != '\n' {
		text = append(text, "\n\\ No newline at end of file\n"...)
	}
	return string(text)
}
