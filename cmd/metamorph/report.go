package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/illustrate"
	"github.com/metamorph-go/metamorph/internal/check/page"
	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/diff"
	"github.com/metamorph-go/metamorph/internal/diff/change"
	"github.com/metamorph-go/metamorph/internal/emit/plot"
	"github.com/metamorph-go/metamorph/internal/emit/safefile"
	"github.com/metamorph-go/metamorph/internal/inputgen/explore"
	"github.com/metamorph-go/metamorph/internal/mutation/mutate"
	"github.com/metamorph-go/metamorph/internal/mutation/reach"
	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A reporter holds the flags of report.
type reporter struct {
	auditor
	out, since      string
	mutate, noTests bool
	tests           testrun.Options
}

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report --out FILE [PKG...]",
		Short: "Write one HTML page for a package",
		Long: `Report writes one HTML page that works offline, and answers four questions:

  What is wrong, and how do I fix it?  The findings of check, with plots.
  What did this branch change?         With --since, the differences that diff finds.
  Which functions are well tested?     What the package's tests reach, or with --mutate catch.
  What does each function obey?        The laws that held, in words.

It runs the package's tests confined, as mutate does. Findings that are not in
metamorph.baseline set exit status 1, as they do for check. Differences do not.`,
		Example: `  metamorph report --out report.html .
  metamorph report --out report.html --since main ./...
  metamorph report --out report.html --mutate ./stats`,
	}
	r, flags := &reporter{auditor: auditFlags(cmd)}, cmd.Flags()
	flags.StringVar(&r.out, "out", "report.html", "write the page to `file`")
	flags.StringVar(&r.since, "since", "", "also show what behaves differently since the branch left the git `ref`")
	flags.BoolVar(&r.mutate, "mutate", false, "show which mutants the tests catch, in place of which statements they run")
	flags.BoolVar(&r.noTests, "no-tests", false, "do not run the package's tests, and so seek no fixes either")
	suiteFlags(cmd, &r.tests)
	cmd.MarkFlagsMutuallyExclusive("mutate", "no-tests")
	cmd.RunE = r.run
	return cmd
}

func (r *reporter) run(cmd *cobra.Command, args []string) error {
	ctx, ours := cmd.Context(), safefile.Contains(page.Mark)
	if err := safefile.Check(r.out, ours); err != nil {
		return err
	}
	prog, err := r.load(ctx, args)
	if err != nil {
		return err
	}
	results := &page.Results{Program: prog}
	if r.since != "" { // first, so that a wrong ref costs no time
		if results.Branch, err = r.compare(ctx, prog); err != nil {
			return err
		}
	}
	if err := r.check(ctx, results); err != nil {
		return err
	}
	if len(results.Audit.Packages) == 0 && prog.Err() != nil { // an empty page must not replace a good one
		return prog.Err()
	}
	if !r.noTests {
		results.Tests = r.test(cmd, prog)
	}
	var html bytes.Buffer
	if err := cmp.Or(ctx.Err(), page.Write(&html, results)); err != nil {
		return err
	}
	if err := safefile.Write(r.out, html.Bytes(), ours); err != nil {
		return err
	}
	return r.conclude(cmd, results)
}

// conclude prints the totals. What a flag asked for and could not be had is an error.
func (r *reporter) conclude(cmd *cobra.Command, results *page.Results) (err error) {
	totals := count(len(results.Audit.Findings), "finding")
	if n := len(results.Accepted); n > 0 {
		totals += fmt.Sprintf("; %d accepted", n)
	}
	if b := results.Branch; b != nil {
		totals, err = fmt.Sprintf("%s; %s since %s", totals, count(len(b.Differences), "difference"), b.Ref), b.Broken.Err()
	}
	if r.mutate {
		err = errors.Join(err, results.Tests.Err)
	} else if !r.noTests && results.Tests.Err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "the page cannot show all that the tests reach: %v\n", results.Tests.Err)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", r.out, totals)
	return cmp.Or(err, checkStatus(results.Program.Broken, results.Audit.Findings))
}

// check fills in the findings, with their plots, and the laws.
func (r *reporter) check(ctx context.Context, results *page.Results) error {
	gate, err := openGate(results.Program.Outlines(), "check", false)
	if err != nil {
		return err
	}
	isNew := func(f *rules.Finding) bool { return !gate.knows(f.Rule.Symptom.String(), f.In) }
	results.Plots, results.Textbook = map[*rules.Finding]*plot.Plot{}, map[*check.Function]string{}
	var mu sync.Mutex
	var tried []string
	a, err := r.audit(ctx, results.Program, rules.Options{
		Options: check.Options{Inspect: func(f *check.Function) {
			noun := rules.Textbook(f)
			mu.Lock()
			defer mu.Unlock()
			results.Textbook[f] = noun
		}},
		Fix: func(f *rules.Finding) bool { return !r.noTests && isNew(f) },
		Found: func(f *rules.Finding) {
			if isNew(f) {
				results.Plots[f] = illustrate.Finding(ctx, f)
			}
		},
	})
	if err != nil {
		return err
	}
	var fresh []*rules.Finding
	for _, f := range a.Findings {
		if gate.passesFinding(f) {
			results.Accepted = append(results.Accepted, f)
		} else {
			fresh = append(fresh, f)
		}
	}
	for _, pkg := range a.Packages {
		for _, f := range pkg.Functions {
			tried = append(tried, f.Name)
		}
	}
	err = gate.close(tried, results.Program.Outlines())
	a.Findings, results.Audit, results.Fixed = fresh, a, gate.Fixed
	return err
}

// compare runs the code as it is and as it was, with the defaults of diff.
func (r *reporter) compare(ctx context.Context, prog *load.Program) (_ *page.Branch, err error) {
	changes, err := change.Since(ctx, prog, r.since)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, changes.Close()) }()
	update, finish := progress("comparing")
	defer finish()
	o := diff.Options{Progress: update}
	o.Optimiser, o.Seed, o.Jobs, o.Budget, o.Timeout = explore.Optimisers()[0], *r.seed, *r.jobs, diffBudget, explore.DefaultTimeout
	found, err := diff.Since(ctx, prog, r.since, o)
	if err != nil {
		return nil, err
	}
	return page.NewBranch(r.since, prog, changes, found)
}

// test runs the user's tests. A package whose tests fail does not stop the others, nor the page.
func (r *reporter) test(cmd *cobra.Command, prog *load.Program) *page.Tests {
	tests := &page.Tests{Mutated: r.mutate}
	if r.tests.Jobs = *r.jobs; r.mutate {
		_, tests.Err = mutateEach(cmd, suiteOfProgram(prog), mutate.Options{Tests: r.tests}, func(report *mutate.Report) error {
			tests.AddMutants(report)
			return nil
		})
		return tests
	}
	update, finish := progress("testing")
	defer finish()
	for i, pkg := range prog.Packages {
		update(i, len(prog.Packages))
		if report, err := reach.Run(cmd.Context(), prog.Config, pkg, r.tests); err != nil {
			tests.Err = errors.Join(tests.Err, err)
		} else {
			tests.AddReach(pkg, report)
		}
	}
	return tests
}
