package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/check/testgen"
	"github.com/metamorph-go/metamorph/internal/mutation/mutate"
	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

func genCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gen [PKG...]",
		Short: "Write a short Go test for each function",
		Long: `Gen writes a test of at most 20 lines for each exported function into
` + testgen.Tests.FileName() + `. A test records a few calls with the results that they
give today, so read those once. It also states a few laws, such as that the order
of the data does not matter, and tries each on many inputs.

The tests of a module share one package, ` + load.SupportFolder + `, which gen writes
too. Running gen again on the same code changes nothing.

With --func it replaces the tests of the matching functions, and keeps the others.`,
		Example: `  metamorph gen ./... && go test ./...
  metamorph gen --findings --func Median .`,
	}
	audit, asJSON := auditFlags(cmd), jsonFlag(cmd)
	selection := new(testgen.Selection)
	cmd.Flags().BoolVar(&selection.Unexported, "unexported", false, "also test what other packages cannot call or make")
	cmd.Flags().BoolVar(&selection.Findings, "findings", false, "also write each finding, as a test that fails")
	minimal := cmd.Flags().Bool("minimal", false, "keep only the smallest set of calls and laws that kills as many mutants as all of them")
	cmd.MarkFlagsMutuallyExclusive("findings", "minimal")
	cmd.Flags().IntVar(&selection.Rounds, "rounds", 4, "write only the relations that survive `n` times the trials of a test")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if selection.Rounds < 1 {
			return errors.New("--rounds must be 1 or more")
		}
		prog, err := audit.load(ctx, args)
		if err != nil {
			return err
		}
		if err := testgen.Tests.Writable(prog); err != nil {
			return err
		}
		a, err := audit.audit(ctx, prog, rules.Options{Options: check.Options{OnDemand: true, Terse: !selection.Unexported, Inspect: selection.Inspect}, Subjects: true})
		if err != nil {
			return err
		}
		selection.Seed, selection.Jobs = *audit.seed, *audit.jobs
		selection.Heed(a)
		errs := []error{prog.Err()}
		summaries := []testgen.Summary{}
		for _, pkg := range a.Packages {
			ofProperties, err := selection.WriteProperties(ctx, prog.Config, pkg.Package, a.Properties)
			summaries, errs = append(summaries, ofProperties...), append(errs, err)
			summary, err := genWrite(ctx, prog, pkg, selection)
			if err == nil && *minimal && summary.Functions > 0 {
				summary, err = genMinimal(ctx, prog.Config, pkg, selection, testrun.Options{Jobs: *audit.jobs})
			}
			if err != nil {
				errs = append(errs, err)
			} else {
				summaries = append(summaries, summary)
			}
		}
		out := cmd.OutOrStdout()
		if *asJSON {
			return errors.Join(append(errs, printJSON(out, summaries))...)
		}
		genPrint(out, summaries, len(a.Findings))
		return errors.Join(errs...)
	}
	return cmd
}

func genWrite(ctx context.Context, prog *load.Program, pkg *check.Package, selection *testgen.Selection) (testgen.Summary, error) {
	update, finish := progress("recording")
	defer finish()
	if err := selection.Record(ctx, prog, pkg, update); err != nil {
		return testgen.Summary{}, err
	}
	return selection.Write(ctx, prog.Config, pkg)
}

func genPrint(out io.Writer, summaries []testgen.Summary, findings int) {
	written := 0
	for _, s := range summaries {
		if written += s.Findings; s.Properties > 0 {
			fmt.Fprintf(out, "%s: %s of your own properties\n", s.File, count(s.Properties, "test"))
		} else if s.Functions == 0 {
			fmt.Fprintf(out, "%s: nothing is worth a test; \"metamorph check\" says why, and --unexported tests more\n", s.Package)
		} else {
			fmt.Fprintf(out, "%s: %s and %s of %s\n", s.File, count(s.Calls, "call"), count(s.Relations, "law"), count(s.Functions, "function"))
		}
		for _, note := range s.Notes {
			fmt.Fprintln(out, "\t"+note)
		}
	}
	if written > 0 {
		fmt.Fprintf(out, "%s written as failing tests\n", count(written, "finding"))
	}
	if findings > written {
		fmt.Fprintf(out, "%s not written; see \"metamorph check\", or add --findings\n", count(findings-written, "finding"))
	}
}

// genMinimal writes the tests of pkg again, without those that add nothing to the mutants killed.
func genMinimal(ctx context.Context, c load.Config, pkg *check.Package, selection *testgen.Selection, tests testrun.Options) (testgen.Summary, error) {
	update, finish := progress("mutating")
	defer finish()
	tests.Run = selection.Pattern(pkg)
	// A relation also guards the functions that its own calls, so --func does not narrow the mutants.
	report, err := mutate.Run(ctx, load.Config{Dir: c.Dir, Tags: c.Tags, AllowEffects: c.AllowEffects}, pkg.Package, mutate.Options{
		Tests: tests, Matrix: true, Progress: update,
	})
	if err != nil {
		return testgen.Summary{}, err
	}
	needed := report.SmallestSet().Tests
	selection.Keep(pkg, func(test, subtest string) bool {
		tried := slices.ContainsFunc(report.Tests, func(name string) bool { return strings.HasPrefix(name+"/", test+"/") })
		return !tried || slices.Contains(needed, test) || slices.Contains(needed, test+"/"+subtest)
	})
	return selection.Write(ctx, c, pkg)
}
