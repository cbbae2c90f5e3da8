package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/testgen"
)

func genCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gen [PKG...]",
		Short: "Write the relations that hold as Go tests",
		Long: `Gen writes the relations that hold into ` + testgen.TestsFile + `, with one
test a function and one subtest a relation. They need only the standard library and
` + testgen.SupportFile + `, which it writes too. Running it again changes nothing.

With --func it replaces the tests of the matching functions, and keeps the others.`,
		Example: `  metamorph gen ./... && go test ./...
  metamorph gen --findings --func Median .`,
	}
	audit, asJSON := auditFlags(cmd), jsonFlag(cmd)
	withFindings := cmd.Flags().Bool("findings", false, "also write each finding, as a test that fails")
	selection := new(testgen.Selection)
	cmd.Flags().IntVar(&selection.Rounds, "rounds", 8, "write only the relations that survive `n` times the trials of a test")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if selection.Rounds < 1 {
			return errors.New("--rounds must be 1 or more")
		}
		prog, err := audit.load(ctx, args)
		if err != nil {
			return err
		}
		for _, pkg := range prog.Packages {
			if err := testgen.Writable(pkg); err != nil {
				return err
			}
		}
		a, err := audit.audit(ctx, prog, check.Options{Inspect: selection.Inspect})
		if err != nil {
			return err
		}
		for _, f := range a.Findings {
			if *withFindings {
				selection.Add(f.Func, f.Verdict.Law)
			}
		}
		errs := []error{prog.Err()}
		summaries := []testgen.Summary{}
		for _, pkg := range a.Packages {
			if summary, err := selection.Write(ctx, prog.Config, pkg); err != nil {
				errs = append(errs, err)
			} else {
				summaries = append(summaries, summary)
			}
		}
		out := cmd.OutOrStdout()
		if *asJSON {
			return errors.Join(append(errs, printJSON(out, summaries))...)
		}
		for _, s := range summaries {
			if s.Functions == 0 {
				fmt.Fprintf(out, "%s: no relation is worth a test; \"metamorph check\" says why\n", s.Package)
			} else {
				fmt.Fprintf(out, "%s: %s of %s\n", s.File, count(s.Relations, "relation"), count(s.Functions, "function"))
			}
		}
		if n := len(a.Findings); n > 0 && *withFindings {
			fmt.Fprintf(out, "%s written as failing tests\n", count(n, "finding"))
		} else if n > 0 {
			fmt.Fprintf(out, "%s not written; see \"metamorph check\", or add --findings\n", count(n, "finding"))
		}
		return errors.Join(errs...)
	}
	return cmd
}
