package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/diff/kill"
	"github.com/metamorph-go/metamorph/internal/mutation/mutate"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// mutateFlags holds the flags of mutate.
type mutateFlags struct {
	options   mutate.Options
	config    *load.Config
	jobs      *int
	dropped   []string // see mutate.Report
	files     []string
	threshold float64
	quiet     bool
	asJSON    *bool
	killer    killer
}

func mutateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mutate [PKG...]",
		Short: "Measure how many small faults the package's tests catch",
		Long: `Mutate puts one small fault at a time into a package, and runs the package's own
tests. Each faulty version is a mutant, and a test that fails on it kills it. Mutate
shows each survivor as a diff, and prints the percentage of mutants that were killed.
It changes none of your files, unless --kill asks it to write tests.

If a survivor behaves exactly as the original does, leave it out of the score with
the comment //metamorph:equivalent [OPERATOR...] on its line or above it.

An operator is a kind of fault. A star marks those of the default set, "selective":

` + mutateOperatorTable(),
		Example: `  metamorph mutate ./...
  metamorph mutate --since main --threshold 80 ./...
  metamorph mutate --operators all --func Median .
  metamorph mutate --kill .
  metamorph mutate --matrix --run TestMetamorph .`,
	}
	f := &mutateFlags{config: runFlags(cmd), asJSON: jsonFlag(cmd), jobs: jobsFlag(cmd), killer: killFlags(cmd)}
	suiteFlags(cmd, &f.options.Tests)
	o, flags := &f.options, cmd.Flags()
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
	flags.StringSliceVar(&f.files, "file", nil, "only the files whose path ends in `pattern`, such as mean.go or 'stat/q*.go'")
	flags.StringVar(&o.Since, "since", "", "only the lines changed since the git `ref`")
	flags.Float64Var(&f.threshold, "threshold", 0, "exit with status 1 if the score is below `percent`")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print no survivors")
	cmd.RunE = f.run
	return cmd
}

func (f *mutateFlags) run(cmd *cobra.Command, args []string) error {
	if !(0 <= f.threshold && f.threshold <= 100) {
		return errors.New("--threshold must be from 0 to 100")
	}
	listing, err := load.List(cmd.Context(), *f.config, args...)
	if err != nil {
		return err
	}
	for _, pattern := range f.files {
		files, err := listing.Files(pattern)
		if err != nil {
			return err
		}
		f.options.Files = append(f.options.Files, files...)
	}
	f.options.Tests.Jobs = *f.jobs
	var total mutate.Tally
	if *f.killer.on {
		total, err = f.mutateAndKill(cmd, args)
	} else {
		total, err = f.mutate(cmd, suiteOfListing(*f.config, listing), func(*mutate.Report) {})
	}
	if err != nil || f.threshold == 0 {
		return err
	}
	return f.judge(cmd, total)
}

// judge holds the score against the threshold. Mutants that were not made or not tried are no pass.
func (f *mutateFlags) judge(cmd *cobra.Command, total mutate.Tally) error {
	worst := mutate.Tally{mutate.Survived: total[mutate.Untried]}
	worst.Add(total)
	mayBeEmpty := f.options.Since != "" || f.options.Shards > 1
	switch {
	case total.Score() < f.threshold:
		fmt.Fprintf(cmd.ErrOrStderr(), "the score is below the threshold of %g%%\n", f.threshold)
		return errReported
	case worst.Score() < f.threshold:
		return fmt.Errorf("the threshold cannot be judged: it depends on %s that only the tests which were left out may reach", count(total[mutate.Untried], "mutant"))
	case total.Killable()+total[mutate.Equivalent] > 0, len(total) == 0 && mayBeEmpty && f.dropped == nil:
		return nil
	case total[mutate.Broken] > 0:
		return errors.New("the threshold cannot be judged: the tests compile with no mutant")
	case f.dropped != nil:
		return fmt.Errorf("the threshold cannot be judged: there is no mutant, since %s", strings.Join(f.dropped, "; "))
	}
	return errors.New("the threshold cannot be judged: there is no mutant; generated files and ignored functions have none")
}

// mutateEach mutates the packages in turn, and shows each report. It returns the tally of all.
func mutateEach(cmd *cobra.Command, source suiteSource, o mutate.Options, show func(*mutate.Report) error) (mutate.Tally, error) {
	total := mutate.Tally{}
	run := func(pkg *load.Package, progress func(done, total int)) (*mutate.Report, error) {
		o.Progress = progress
		return mutate.Run(cmd.Context(), source.config, pkg, o)
	}
	return total, suiteEach(cmd, source, &o.Tests, run, func(pkg *load.Package, report *mutate.Report) error {
		suitePrintNotes(cmd, pkg, report.Notes)
		total.Add(mutate.Count(report))
		return show(report)
	})
}

// mutate prints the results of each package as they come, or of all at the end as JSON.
func (f *mutateFlags) mutate(cmd *cobra.Command, source suiteSource, keep func(*mutate.Report)) (mutate.Tally, error) {
	out, document, reports := cmd.OutOrStdout(), mutate.NewDocument(f.options.Matrix, len(source.paths) > 1), 0
	total, err := mutateEach(cmd, source, f.options, func(report *mutate.Report) error {
		keep(report)
		reports, f.dropped = reports+1, append(f.dropped, report.Dropped...)
		if *f.asJSON {
			document.Add(report)
			return nil
		}
		return mutatePrint(out, report, f.quiet, f.options.Matrix)
	})
	switch {
	case reports == 0 || cmd.Context().Err() != nil || err != nil && len(total) == 0:
	case *f.asJSON:
		err = errors.Join(err, printJSON(out, document))
	case len(total) == 0:
		fmt.Fprintln(out, strings.Join(append([]string{"there is nothing to mutate"}, f.dropped...), "; "))
	case reports > 1:
		fmt.Fprintf(out, "total: %s\n", mutateSummary(total))
	}
	return total, err
}

// mutateAndKill holds all the packages at once, with their dependencies, since the search must know what each can reach.
func (f *mutateFlags) mutateAndKill(cmd *cobra.Command, args []string) (mutate.Tally, error) {
	f.config.Dependencies = true
	prog, err := load.Packages(cmd.Context(), *f.config, args...)
	if err != nil {
		return nil, err
	}
	if err := kill.Tests.Writable(prog); err != nil {
		return nil, err
	}
	for _, pkg := range prog.Packages {
		tidied, err := kill.Tests.Tidy(cmd.Context(), prog.Config, pkg)
		if err != nil {
			return nil, err
		}
		suitePrintNotes(cmd, pkg, tidied.Notes)
	}
	var reports []*mutate.Report
	total, err := f.mutate(cmd, suiteOfProgram(prog), func(r *mutate.Report) { reports = append(reports, r) })
	if err := cmd.Context().Err(); err != nil {
		return nil, err
	}
	out, broken := cmd.OutOrStdout(), prog.Err()
	if *f.asJSON {
		out = cmd.ErrOrStderr()
	}
	return total, errors.Join(broken, err, f.killer.run(cmd, out, prog, reports, f.options.Tests.Jobs))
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
