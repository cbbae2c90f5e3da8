package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/kill"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/mutate"
	"github.com/metamorph-go/metamorph/internal/suite"
)

func mutateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mutate [PKG...]",
		Short: "Measure how many small faults the package's tests catch",
		Long: `Mutate puts one small fault at a time into a package, and runs the package's own
tests. It shows each mutant that survives as a diff, and prints the mutation score:
100·D/(N-E), for D dead of N mutants, E of them equivalent to the original.

Mark a survivor that no test could kill with a comment on its line, or above:
//metamorph:equivalent [OPERATOR...]. It changes none of your files,
unless --kill asks it to search for inputs that kill the survivors and write them.

The operators, with a star for the selective set:

` + mutateOperatorTable(),
		Example: `  metamorph mutate ./...
  metamorph mutate --since main --threshold 80 ./...
  metamorph mutate --operators all --func Median .
  metamorph mutate --kill .
  metamorph mutate --matrix --run TestMetamorph .`,
	}
	var o mutate.Options
	config, asJSON, testOptions := packageFlags(cmd), jsonFlag(cmd), mutateTestFlags(cmd)
	flags := cmd.Flags()
	flags.Func("operators", "a `list` of operators and classes, \"selective\" (the default) or \"all\"", func(s string) (err error) {
		o.Operators, err = mutate.ParseOperators(s)
		return err
	})
	flags.Func("shard", "try only part `k/n` of the mutants, for k from 1 to n", func(s string) error {
		if _, err := fmt.Sscanf(s+"\n", "%d/%d\n", &o.Shard, &o.Shards); err != nil || o.Shard < 1 || o.Shard > o.Shards {
			return errors.New("write it like 2/4, with k from 1 to n")
		}
		o.Shard--
		return nil
	})
	flags.BoolVar(&o.Matrix, "matrix", false, "find every test and subtest that kills each mutant, and the smallest set that kills as many")
	flags.BoolVar(&o.NoCache, "no-cache", false, "neither use nor keep the verdicts of earlier runs")
	files := flags.StringSlice("file", nil, "only the files whose path ends in `pattern`, such as mean.go or 'stat/q*.go'")
	since := flags.String("since", "", "only the lines changed since the git `ref`")
	threshold := flags.Float64("threshold", 0, "exit with status 1 if the score is below `percent`")
	quiet := flags.BoolP("quiet", "q", false, "print no survivors")
	killer := killFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if !(0 <= *threshold && *threshold <= 100) {
			return errors.New("--threshold must be from 0 to 100")
		}
		config.Dependencies = *killer.on
		prog, err := load.Packages(ctx, *config, args...)
		if err == nil && *killer.on {
			err = kill.Tests.Writable(prog)
		}
		if err != nil {
			return err
		}
		chosen, err := mutateFiles(prog, *files...)
		if err != nil {
			return err
		}
		o.Tests = testOptions()
		out, errs := cmd.OutOrStdout(), []error{prog.Err()}
		var reports []*mutate.Report
		for _, pkg := range prog.Packages {
			changed := func(string, int) bool { return true }
			if *since != "" {
				if changed, err = mutate.ChangedSince(ctx, pkg.Dir, *since); err != nil {
					return err
				}
			}
			o.Lines = func(path string, line int) bool { return chosen[path] && changed(path, line) }
			update, finish := progress(pkg.PkgPath)
			o.Progress = update
			report, err := mutate.Run(ctx, prog.Config, pkg, o)
			if finish(); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				errs = append(errs, err)
				continue
			}
			mutatePrintNotes(cmd, pkg, report.Notes)
			if reports = append(reports, report); !*asJSON {
				errs = append(errs, mutatePrint(out, report, *quiet, o.Matrix))
			}
		}
		total := mutate.Count(reports...)
		switch {
		case reports == nil:
		case *asJSON:
			errs = append(errs, printJSON(out, mutate.NewDocument(reports, o.Matrix)))
		case len(total) == 0:
			fmt.Fprintln(out, "there is nothing to mutate")
		case len(reports) > 1:
			fmt.Fprintf(out, "total: %s\n", mutateSummary(total))
		}
		if *killer.on {
			if *asJSON {
				out = cmd.ErrOrStderr()
			}
			errs = append(errs, killer.run(cmd, out, prog, reports, o.Tests.Jobs))
		}
		if err := errors.Join(errs...); err != nil || total.Score() >= *threshold {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "the score is below the threshold of %g%%\n", *threshold)
		return errReported
	}
	return cmd
}

// mutateTestFlags adds the flags of the commands that run the user's tests.
func mutateTestFlags(cmd *cobra.Command) func() suite.Options {
	var o suite.Options
	pattern := func(to *string) func(string) error {
		return func(s string) error {
			_, err := regexp.Compile(s)
			*to = s
			return err
		}
	}
	cmd.Flags().Func("run", "use only the tests that match `regexp`, as go test does", pattern(&o.Run))
	cmd.Flags().Func("skip", "leave out the tests that match `regexp`, as go test does", pattern(&o.Skip))
	cmd.Flags().DurationVar(&o.Timeout, "timeout", 10*time.Minute, "how long the tests may take with no fault")
	jobs := jobsFlag(cmd)
	return func() suite.Options {
		o.Jobs = *jobs
		return o
	}
}

// mutateFiles returns the files that match any of the patterns, or all if there are none.
func mutateFiles(prog *load.Program, patterns ...string) (map[string]bool, error) {
	if patterns == nil {
		patterns = []string{"*"}
	}
	chosen := map[string]bool{}
	for _, pattern := range patterns {
		found := false
		whole, _ := filepath.Abs(pattern)
		tail := filepath.ToSlash(filepath.Clean(pattern))
		for _, pkg := range prog.Packages {
			for _, file := range pkg.GoFiles {
				parts := strings.Split(filepath.ToSlash(file), "/")
				ok, err := path.Match(tail, strings.Join(parts[max(len(parts)-1-strings.Count(tail, "/"), 0):], "/"))
				if err != nil {
					return nil, fmt.Errorf("the file pattern %q: %w", pattern, err)
				}
				if ok || file == whole {
					chosen[file], found = true, true
				}
			}
		}
		if !found && pattern != "*" {
			return nil, fmt.Errorf("no source file of the packages matches %q", pattern)
		}
	}
	return chosen, nil
}

func mutateOperatorTable() string {
	var b strings.Builder
	for _, o := range mutate.Operators() {
		star := " "
		if o.Selective {
			star = "*"
		}
		fmt.Fprintf(&b, "  %s %-16s  %-10s  %s\n", star, o.Name, o.Class, o.Doc)
	}
	return strings.TrimRight(b.String(), "\n")
}

func mutatePrintNotes(cmd *cobra.Command, pkg *load.Package, notes []string) {
	for _, note := range notes {
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", pkg.PkgPath, note)
	}
}

func mutatePrint(out io.Writer, report *mutate.Report, quiet, matrix bool) error {
	if len(report.Results) == 0 {
		return nil
	}
	var b strings.Builder
	if !quiet {
		mutatePrintSurvivors(&b, report.Results)
	}
	if matrix {
		mutatePrintMatrix(&b, report)
	}
	fmt.Fprintf(&b, "%s: %s", report.Package.PkgPath, mutateSummary(mutate.Count(report)))
	if report.Cached > 0 {
		fmt.Fprintf(&b, " (%d cached)", report.Cached)
	}
	_, err := fmt.Fprintln(out, b.String())
	return err
}

// mutatePrintSurvivors gives each survivor a diff, and each stretch that no test reaches a line.
func mutatePrintSurvivors(b *strings.Builder, results []mutate.Result) {
	in := func(r mutate.Result) string {
		if r.Func == nil {
			return ""
		}
		return " in " + r.Func.Short
	}
	for i := 0; i < len(results); i++ {
		switch r := results[i]; r.Status {
		case mutate.Survived:
			fmt.Fprintf(b, "%s:%d: survived%s: %s\n%s\n", load.Where(r.Pos), r.Pos.Column, in(r), r.Operator.Name, r.Diff())
		case mutate.Uncovered:
			n := 1
			for ; i+1 < len(results) && results[i+1].Status == r.Status && results[i+1].File == r.File && results[i+1].Func == r.Func; i++ {
				n++
			}
			fmt.Fprintf(b, "%s: no test reaches %s%s", load.Where(r.Pos), count(n, "mutant"), in(r))
			if last := results[i].Pos.Line; last > r.Pos.Line {
				fmt.Fprintf(b, ", from here to line %d", last)
			}
			b.WriteString("\n\n")
		}
	}
}

func mutatePrintMatrix(b *strings.Builder, report *mutate.Report) {
	set := report.SmallestSet()
	table := tabwriter.NewWriter(b, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "kills\talone\tneeded\t  test")
	for _, row := range report.Rows() {
		needed := ""
		if slices.Contains(set.Tests, row.Test) {
			needed = "yes"
		}
		fmt.Fprintf(table, "%d\t%d\t%s\t  %s\n", row.Kills, row.Alone, needed, row.Test)
	}
	_ = table.Flush() // a Builder does not fail
	smallest := "the smallest set"
	if !set.Proved {
		smallest += " found"
	}
	fmt.Fprintf(b, "\n%s that kills as many has %d of %s\n", smallest, len(set.Tests), count(len(report.Tests), "test"))
}

// mutateSummary rounds the score down, so that it never seems to meet a threshold that it misses.
func mutateSummary(t mutate.Tally) string {
	text := fmt.Sprintf("score %.1f%%: %d of %s killed", math.Floor(t.Score()*10+1e-9)/10, t.Dead(), count(t.Killable(), "mutant"))
	for _, part := range []struct {
		status mutate.Status
		format string
	}{
		{mutate.TimedOut, " (%d by a time-out)"},
		{mutate.Survived, ", %d survived"},
		{mutate.Uncovered, ", %d not covered"},
		{mutate.Equivalent, "; %d equivalent"},
		{mutate.Broken, "; %d did not build"},
	} {
		if t[part.status] > 0 {
			text += fmt.Sprintf(part.format, t[part.status])
		}
	}
	return text
}
