package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/incremental"
	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/diff/change"
	"github.com/metamorph-go/metamorph/internal/source/digest"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PKG...]",
		Short: "Run the relations, and report suspected faults",
		Long: `Check calls each function that takes numbers, and finds out which metamorphic
relations hold. A finding is a likely fault, such as the violation of a relation
that the function ought to satisfy. Findings set exit status 1, and the strongest
is printed first.

Check keeps its results in your cache folder, and the next run repeats only what
an edit can have changed. It changes none of your files, except that --accept
records today's findings in metamorph.baseline. Later runs read that file, and
fail only on new findings.

By default it calls no function that can reach files, the network or other
processes. To confirm a suggested fix it runs the package's tests, confined.

Each finding comes from one of these rules:`,
		Example: `  metamorph check ./...
  metamorph check --func Mean -v github.com/montanaflynn/stats
  metamorph check --accept ./...
  metamorph check --since main ./...
  metamorph check --sarif ./... > metamorph.sarif`,
	}
	for _, r := range rules.All {
		cmd.Long += fmt.Sprintf("\n  %-14s %s", r.Name, wrap(strings.Fields(r.Doc), 17))
	}
	audit, asJSON, accept := auditFlags(cmd), jsonFlag(cmd), acceptFlag(cmd)
	flags := cmd.Flags()
	sarif := flags.Bool("sarif", false, "print the findings as SARIF")
	ruleNames := flags.StringSlice("rules", nil, "apply only the rules with these `names`")
	since := flags.String("since", "", "check only the functions that the changes since the branch left `ref` can affect")
	noFix := flags.Bool("no-fix", false, "seek no fixes, and so do not run the package's tests")
	noCache := flags.Bool("no-cache", false, "check every function again, and keep no results")
	var show checkDetail
	flags.BoolVar(&show.relations, "relations", false, "also list the relations that hold and fail for each function")
	flags.BoolVarP(&show.verbose, "verbose", "v", false, "also state each relation, show every counterexample, and say why a rule held back")
	flags.BoolVarP(&show.quiet, "quiet", "q", false, "print only the findings and the totals")
	cmd.MarkFlagsMutuallyExclusive("json", "sarif", "quiet", "verbose")
	cmd.MarkFlagsMutuallyExclusive("json", "sarif", "quiet", "relations")
	cmd.MarkFlagsMutuallyExclusive("accept", "rules")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		only, err := rules.Select(*ruleNames)
		if err != nil {
			return err
		}
		brief := !*asJSON && !show.verbose && !show.relations
		update, finish := progress("checking")
		defer finish()
		o := audit.incremental(*since)
		o.NoCache, o.Rules = *noCache, rules.Options{Rules: only, Options: check.Options{
			Seed: *audit.seed, Jobs: *audit.jobs, Progress: update, Shrink: *asJSON || show.verbose, OnDemand: brief, Terse: brief,
		}}
		if *since != "" {
			args = change.Touched(cmd.Context(), o.Config, *since, args)
		}
		tree, err := incremental.Open(cmd.Context(), args, o)
		if err != nil {
			return err
		}
		gate, err := openGate(tree.Outlines(), "check", *accept)
		if err != nil {
			return err
		}
		tally, err := checkAgainst(cmd.Context(), tree, gate, *ruleNames == nil)
		if err != nil {
			return err
		}
		if !*noFix {
			tree.SuggestFixes(cmd.Context(), tally)
		}
		finish()
		switch out := cmd.OutOrStdout(); {
		case cmd.Context().Err() != nil:
			return cmd.Context().Err()
		case len(tally.Packages) == 0 && len(tally.Broken) > 0 && !*asJSON && !*sarif:
		case *asJSON:
			err = printJSON(out, checkReport{tally.Report(), gate})
		case *sarif:
			err = printJSON(out, rules.SARIF(tally.Findings))
		default:
			err = checkPrint(out, tally, gate, show)
		}
		return cmp.Or(err, checkStatus(tally.Broken, tally.Findings))
	}
	return cmd
}

// incremental returns the options that follow from the flags of a, and from --since.
func (a auditor) incremental(since string) incremental.Options {
	return incremental.Options{
		Config: *a.config, Partial: since != "", Together: *a.predictions != "",
		Predict: a.predict, Predictor: digest.Files(*a.model, *a.predictions),
		Load: func(ctx context.Context, patterns []string) (*load.Program, error) {
			prog, err := a.load(ctx, patterns)
			if err == nil && since != "" {
				err = keepAffected(ctx, prog, since)
			}
			return prog, err
		},
	}
}

// checkAgainst checks a tree, and leaves out the findings that the gate passes.
// Only with all the rules can it tell that an accepted finding is fixed.
func checkAgainst(ctx context.Context, tree *incremental.Tree, gate *gate, allRules bool) (*rules.Tally, error) {
	tally, err := tree.Check(ctx, 0)
	if err != nil {
		return nil, err
	}
	tally.Findings = slices.DeleteFunc(tally.Findings, gate.passesFinding)
	for seed := uint64(1); gate.accept && seed < acceptedSeeds && len(tally.Broken) == 0; seed++ {
		again, err := tree.Check(ctx, seed)
		if err != nil {
			return nil, err
		}
		for _, f := range again.Findings {
			gate.passesFinding(f)
		}
	}
	var tried []string
	var outlines []load.Outline
	for _, pkg := range tally.Packages {
		outlines = append(outlines, pkg.Outline)
		for _, f := range pkg.Checked() {
			if allRules {
				tried = append(tried, f.Name)
			}
		}
	}
	return tally, gate.close(tried, outlines)
}

// keepAffected leaves prog with the functions whose behaviour a branch can change, or whose doc comment it has.
func keepAffected(ctx context.Context, prog *load.Program, ref string) error {
	changes, err := change.Since(ctx, prog, ref)
	if err != nil {
		return err
	}
	said := func(f *load.Func) string {
		text := f.Decl.Doc.Text()
		for _, d := range f.Directives("") {
			text += d.Verb + " " + d.Text + "\n"
		}
		return text
	}
	old := map[string]string{}
	for _, f := range changes.Old.Funcs() {
		old[f.Name] = said(f)
	}
	for _, pkg := range prog.Packages {
		pkg.Funcs = slices.DeleteFunc(pkg.Funcs, func(f *load.Func) bool {
			before, known := old[f.Name]
			return !changes.Affects(f) && (!known || before == said(f))
		})
	}
	return changes.Close()
}

// acceptedSeeds is how many seeds --accept tries, so that a finding that only some show is recorded too.
const acceptedSeeds = 3

type checkReport struct {
	rules.Report
	*gate
}

func (g *gate) passesFinding(f *rules.Finding) bool {
	return g.passes(f.Rule.Symptom.String(), f.Message, append([]load.Ref{f.In}, f.Alike...), f.Affected)
}

// checkStatus puts a broken package before findings, since it may hide more.
func checkStatus(broken load.Broken, findings []*rules.Finding) error {
	if len(broken) == 0 && len(findings) > 0 {
		return errReported
	}
	return broken.Err()
}
