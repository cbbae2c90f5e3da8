package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/perturb"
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
time, while the package's own tests run. A trial is one test with one perturbation
function. For each location it reports four rates:

  execution    the tests that reach it
  infection    the trials in which the value changed
  propagation  the infected trials that failed; where this is low, a fault could hide
  tolerance    the trials that passed

It changes none of your files. The built-in perturbation functions:
` + builtIn.String(),
		Example: `  metamorph perturb .
  metamorph perturb --source --func Variance .
  metamorph perturb --at mean.go:14 --var sum --expr 'x + 20' .`,
	}
	var o perturb.Options
	config, asJSON, seed, testOptions := packageFlags(cmd), jsonFlag(cmd), seedFlag(cmd), mutateTestFlags(cmd)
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
	flags.IntVar(&o.Trials, "trials", 20, "at most `n` trials a location, drawn at random")
	at := flags.StringSlice("at", nil, "only the locations at `file[:line]`")
	variables := flags.StringSlice("var", nil, "only the variables with this `name`")
	source := flags.Bool("source", false, "print the rates beside the source, not as a table")
	cmd.MarkFlagsMutuallyExclusive("json", "source")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if o.Trials < 1 {
			return errors.New("--trials must be 1 or more")
		}
		prog, err := load.Packages(ctx, *config, args...)
		if err != nil {
			return err
		}
		if o.Keep, err = perturbFilter(prog, *at, *variables); err != nil {
			return err
		}
		o.Seed, o.Tests = *seed, testOptions()
		var all perturb.Report
		errs := []error{prog.Err()}
		for _, pkg := range prog.Packages {
			update, finish := progress(pkg.PkgPath)
			o.Progress = update
			report, err := perturb.Run(ctx, prog.Config, pkg, o)
			if finish(); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				errs = append(errs, err)
				continue
			}
			mutatePrintNotes(cmd, pkg, report.Notes)
			all.Results, all.Skipped = append(all.Results, report.Results...), append(all.Skipped, report.Skipped...)
		}
		switch out := cmd.OutOrStdout(); {
		case all.Results == nil && all.Skipped != nil:
			errs = append(errs, fmt.Errorf("the perturbation compiles at no location; at %s: %s", load.Where(all.Skipped[0].Pos), all.Skipped[0].Reason))
		case all.Results == nil:
			return cmp.Or(errors.Join(errs...), errors.New("there is no location to perturb: none of the chosen code sets a number or a boolean"))
		case *asJSON:
			errs = append(errs, printJSON(out, all.Document()))
		default:
			errs = append(errs, perturbPrint(out, all, *source))
		}
		return errors.Join(errs...)
	}
	return cmd
}

func perturbFilter(prog *load.Program, places, variables []string) (func(perturb.Location) bool, error) {
	type fileLine struct {
		path string
		line int // zero for all
	}
	chosen := map[fileLine]bool{}
	for _, place := range places {
		line := 0
		if i := strings.LastIndex(place, ".go:"); i >= 0 {
			number, _, _ := strings.Cut(place[i+len(".go:"):], ":") // editors add a column
			if line, _ = strconv.Atoi(number); line < 1 {
				return nil, fmt.Errorf("--at %s: %q is not a line number", place, number)
			}
			place = place[:i+len(".go")]
		}
		files, err := mutateFiles(prog, place)
		if err != nil {
			return nil, err
		}
		for path := range files {
			chosen[fileLine{path, line}] = true
		}
	}
	return func(at perturb.Location) bool {
		base, _, _ := strings.Cut(at.Variable, "[")
		return (places == nil || chosen[fileLine{at.File.Path, 0}] || chosen[fileLine{at.File.Path, at.Pos.Line}]) &&
			(variables == nil || slices.Contains(variables, at.Variable) || slices.Contains(variables, base))
	}, nil
}

func perturbPrint(out io.Writer, report perturb.Report, source bool) error {
	var b strings.Builder
	if source {
		perturbPrintSource(&b, report.Results)
	} else {
		perturbPrintTable(&b, report.Results)
	}
	var tolerance perturb.Rate
	unreached, silent := 0, 0
	for _, r := range report.Results {
		tolerance.Of, tolerance.Cases = tolerance.Of+r.Tolerance().Of, tolerance.Cases+r.Trials
		if r.Reaching == 0 {
			unreached++
		} else if r.Failed == 0 {
			silent++
		}
	}
	for _, s := range report.Skipped {
		fmt.Fprintf(&b, "%s: skipped %s: %s\n", load.Where(s.Pos), s.Variable, s.Reason)
	}
	fmt.Fprintf(&b, "%s: %d that no test reaches, %d where no test noticed; failure tolerance %s in %s\n",
		count(len(report.Results), "location"), unreached, silent, perturbPercent(tolerance), count(tolerance.Cases, "trial"))
	_, err := io.WriteString(out, b.String())
	return err
}

// perturbPercent keeps 0% and 100% for none and all.
func perturbPercent(r perturb.Rate) string {
	switch percent := 100 * r.Value(); {
	case r.Cases == 0:
		return "-"
	case 0 < percent && percent < 1:
		return "<1%"
	case 99 < percent && percent < 100:
		return ">99%"
	default:
		return fmt.Sprintf("%.0f%%", percent)
	}
}

// perturbPrintTable puts the best hiding places first.
func perturbPrintTable(b *strings.Builder, results []perturb.Result) {
	results = slices.Clone(results)
	slices.SortStableFunc(results, func(x, y perturb.Result) int { return cmp.Compare(x.Propagation().Value(), y.Propagation().Value()) })
	table := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "location\tfunction\tvariable\texecution\tinfection\tpropagation\ttolerance\ttrials")
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%s\t%s\t%9s\t%9s\t%11s\t%9s\t%6d\n", load.Where(r.Pos), r.Func.Short, r.Variable,
			perturbPercent(r.Execution()), perturbPercent(r.Infection()), perturbPercent(r.Propagation()), perturbPercent(r.Tolerance()), r.Trials)
	}
	_ = table.Flush() // a Builder does not fail
	b.WriteString("\n")
}

func perturbPrintSource(b *strings.Builder, results []perturb.Result) {
	for len(results) > 0 {
		f, file := results[0].Func, results[0].File
		width := len("variable")
		for i := 0; i < len(results) && results[i].Func == f; i++ {
			width = max(width, len([]rune(results[i].Variable)))
		}
		row := func(mark, variable string, rates ...string) string {
			return fmt.Sprintf("%1s %-*s %5s %5s %5s %5s", mark, width, variable, rates[0], rates[1], rates[2], rates[3])
		}
		fmt.Fprintf(b, "%s  %s\n", row("", "variable", "exec", "infec", "prop", "toler"), load.Where(f.Pos))
		line := f.Pkg.Fset.PositionFor(f.Decl.Pos(), false).Line
		for text := range strings.Lines(file.Source(f.Decl)) {
			var margins []string
			for ; len(results) > 0 && results[0].Func == f && results[0].Pos.Line == line; results = results[1:] {
				r, mark := results[0], ""
				if r.Failed == 0 {
					mark = "!"
				}
				margins = append(margins, row(mark, r.Variable, perturbPercent(r.Execution()), perturbPercent(r.Infection()), perturbPercent(r.Propagation()), perturbPercent(r.Tolerance())))
			}
			if margins == nil {
				margins = []string{row("", "", "", "", "", "")}
			}
			margins[0] = strings.TrimRight(fmt.Sprintf("%s %5d  %s", margins[0], line, strings.ReplaceAll(text, "\t", "    ")), " \r\n")
			b.WriteString(strings.Join(margins, "\n") + "\n")
			line++
		}
		b.WriteString("\n")
	}
}
