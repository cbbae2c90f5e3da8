package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/mutation/perturb"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

func perturbCommand() *cobra.Command {
	var builtIn strings.Builder
	for _, f := range perturb.Functions() {
		fmt.Fprintf(&builtIn, "\n  %-10s %s", f.Name, f.Expr)
	}
	cmd := &cobra.Command{
		Use:   "perturb [PKG...]",
		Short: "Show where a fault could hide from the package's tests",
		Long: `Perturb changes the value of a variable just after it is set, at one location at a
time, while the package's own tests run. A trial runs one test with one such change.
For each location, perturb reports the share of each of these:

  execution    the tests that reach it
  infection    the trials in which the value changed
  propagation  the infected trials that failed; where this is low, a fault could hide
  tolerance    the trials that passed

It changes none of your files. The built-in changes to a value x are:
` + builtIn.String(),
		Example: `  metamorph perturb .
  metamorph perturb --source --func Variance .
  metamorph perturb --at mean.go:14 --var sum --expr 'x + 20' .`,
	}
	var o perturb.Options
	config, asJSON, seed, jobs := runFlags(cmd), jsonFlag(cmd), seedFlag(cmd), jobsFlag(cmd)
	suiteFlags(cmd, &o.Tests)
	flags := cmd.Flags()
	flags.Func("with", "use only this `list` of the built-in functions", func(s string) error {
		functions, err := perturb.ParseFunctions(s)
		o.Functions = append(o.Functions, functions...)
		return err
	})
	flags.Func("expr", "use this Go `expression` of the value x, package math and the variables in scope", func(s string) error {
		f, err := perturb.ParseExpr(s)
		o.Functions = append(o.Functions, f)
		return err
	})
	flags.IntVar(&o.Trials, "trials", 20, "at most `n` trials at each location, drawn at random")
	at := flags.StringSlice("at", nil, "only the locations at `file[:line]`")
	flags.StringSliceVar(&o.Choice.Variables, "var", nil, "only the variables with this `name`")
	source := flags.Bool("source", false, "print the rates beside the source, not as a table")
	cmd.MarkFlagsMutuallyExclusive("json", "source")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if o.Trials < 1 {
			return errors.New("--trials must be 1 or more")
		}
		listing, err := load.List(ctx, *config, args...)
		if err != nil {
			return err
		}
		for _, place := range *at {
			if err := o.Choice.AddPlace(place, listing); err != nil {
				return fmt.Errorf("--at %s: %w", place, err)
			}
		}
		o.Seed, o.Tests.Jobs = *seed, *jobs
		run := func(pkg *load.Package, progress func(done, total int)) (*perturb.Report, error) {
			o.Progress = progress
			return perturb.Run(ctx, *config, pkg, o)
		}
		var all perturb.Report
		err = suiteEach(cmd, suiteOfListing(*config, listing), &o.Tests, run, func(pkg *load.Package, report *perturb.Report) error {
			suitePrintNotes(cmd, pkg, report.Notes)
			all.Add(report)
			return nil
		})
		switch out := cmd.OutOrStdout(); {
		case ctx.Err() != nil:
			return err
		case all.Results == nil && all.Skipped != nil:
			return errors.Join(err, fmt.Errorf("the perturbation compiles at no location; at %s: %s", load.Where(all.Skipped[0].Pos), all.Skipped[0].Reason))
		case all.Results == nil:
			return cmp.Or(err, errors.New("there is no location to perturb: none of the chosen code sets a number or a boolean"))
		case *asJSON:
			return errors.Join(err, printJSON(out, all.Document()))
		default:
			return errors.Join(err, perturbPrint(out, all, *source))
		}
	}
	return cmd
}
