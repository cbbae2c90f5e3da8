package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/diff/change"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PKG...]",
		Short: "Run the relations, and report suspected faults",
		Long: `Check calls each function that takes numbers, and finds out which metamorphic
relations hold. A violation of one that the function ought to satisfy is a finding.
It prints the findings, the strongest at the top, and they set exit status 1.

It changes none of your files, but that --accept records today's findings in
metamorph.baseline. Later runs read that file, and fail only on new findings.
By default it calls no function that can reach files, the network or other processes.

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
	var show checkDetail
	flags.BoolVar(&show.relations, "relations", false, "also list the relations that hold and fail for each function")
	flags.BoolVarP(&show.verbose, "verbose", "v", false, "also state each relation, show every counterexample, and say why a rule held back")
	flags.BoolVarP(&show.quiet, "quiet", "q", false, "print only the findings and the totals")
	cmd.MarkFlagsMutuallyExclusive("json", "sarif", "relations", "verbose", "quiet")
	cmd.MarkFlagsMutuallyExclusive("accept", "rules")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		only, err := rules.Select(*ruleNames)
		if err != nil {
			return err
		}
		prog, err := audit.load(cmd.Context(), args)
		if err == nil && *since != "" {
			err = keepAffected(cmd.Context(), prog, *since)
		}
		if err != nil {
			return err
		}
		gate, err := openGate(prog, "check", *accept)
		if err != nil {
			return err
		}
		brief := !*asJSON && !show.verbose && !show.relations
		a, err := audit.audit(cmd.Context(), prog, rules.Options{
			Options: check.Options{Shrink: *asJSON || show.verbose, OnDemand: brief, Terse: brief},
			Rules:   only, Fix: func(f *rules.Finding) bool {
				return !*noFix && !*accept && !gate.knows(f.Rule.Symptom.String(), f.Func.Func)
			},
		})
		if err != nil {
			return err
		}
		a.Findings = slices.DeleteFunc(a.Findings, gate.passesFinding)
		for seed := uint64(1); *accept && seed < acceptedSeeds && prog.Err() == nil; seed++ {
			again, err := audit.audit(cmd.Context(), prog, rules.Options{Options: check.Options{Seed: seed, OnDemand: true, Terse: true}})
			if err != nil {
				return err
			}
			for _, f := range again.Findings {
				gate.passesFinding(f)
			}
		}
		var tried []*load.Func
		for _, pkg := range a.Packages {
			for _, f := range pkg.Functions {
				if *ruleNames == nil {
					tried = append(tried, f.Func)
				}
			}
		}
		if err := gate.close(tried); err != nil {
			return err
		}
		switch out := cmd.OutOrStdout(); {
		case *asJSON:
			err = printJSON(out, checkReport{a.Report(prog), gate})
		case *sarif:
			err = printJSON(out, rules.SARIF(a.Findings))
		case len(a.Packages) > 0 || prog.Err() == nil:
			err = checkPrint(out, a, gate, show)
		}
		return cmp.Or(err, checkStatus(prog, a))
	}
	return cmd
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
	return g.passes(f.Rule.Symptom.String(), f.Message, append([]*load.Func{f.Func.Func}, f.Alike...), f.Affected)
}

// checkStatus puts a broken package before findings, since it may hide more.
func checkStatus(prog *load.Program, a *rules.Audit) error {
	if prog.Err() == nil && len(a.Findings) > 0 {
		return errReported
	}
	return prog.Err()
}
