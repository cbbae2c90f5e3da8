package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/finding"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/mrs"
	"github.com/metamorph-go/metamorph/predict"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PKG...]",
		Short: "Run the relations, and report suspected faults",
		Long: `Check calls each function that takes numbers, and finds out which metamorphic
relations hold. A violation of one that the function ought to satisfy is a finding.
Findings come first, the strongest at the top, and set exit status 1.

It changes none of your files. By default it calls no function that can reach the
file system, the network or other processes.`,
		Example: `  metamorph check ./...
  metamorph check --func Mean -v github.com/montanaflynn/stats
  metamorph check --sarif ./... > metamorph.sarif`,
	}
	audit, asJSON := auditFlags(cmd), jsonFlag(cmd)
	sarif := cmd.Flags().Bool("sarif", false, "print the findings as SARIF")
	verbose := cmd.Flags().BoolP("verbose", "v", false, "state each relation, and show every counterexample")
	quiet := cmd.Flags().BoolP("quiet", "q", false, "print only the findings and the totals")
	cmd.MarkFlagsMutuallyExclusive("json", "sarif", "verbose", "quiet")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		prog, a, err := audit.run(cmd.Context(), args, check.Options{Shrink: *asJSON || *verbose})
		if err != nil {
			return err
		}
		switch out := cmd.OutOrStdout(); {
		case *asJSON:
			err = printJSON(out, a.Report(prog))
		case *sarif:
			err = printJSON(out, finding.SARIF(a.Findings))
		case len(a.Packages) > 0 || prog.Err() == nil:
			err = checkPrint(out, a, *quiet, *verbose)
		}
		return cmp.Or(err, checkStatus(prog, a))
	}
	return cmd
}

// checkStatus puts a broken package before findings, since it may hide more.
func checkStatus(prog *load.Program, a *finding.Audit) error {
	if prog.Err() == nil && len(a.Findings) > 0 {
		return errReported
	}
	return prog.Err()
}

// An auditor holds the flags of the commands that run relations.
type auditor struct {
	config             *load.Config
	model, predictions *string
	seed               *uint64
	jobs               *int
	allowEffects       *bool
}

func auditFlags(cmd *cobra.Command) auditor {
	a := auditor{
		config:       packageFlags(cmd),
		model:        predictModelFlag(cmd),
		predictions:  cmd.Flags().String("predictions", "", "read the predictions from `file`, as \"metamorph predict --json\" wrote it"),
		seed:         seedFlag(cmd),
		jobs:         jobsFlag(cmd),
		allowEffects: effectsFlag(cmd),
	}
	cmd.MarkFlagsMutuallyExclusive("model", "predictions")
	return a
}

func (a auditor) load(ctx context.Context, patterns []string) (*load.Program, error) {
	a.config.Dependencies = true
	return load.Packages(ctx, *a.config, patterns...)
}

func (a auditor) run(ctx context.Context, patterns []string, o check.Options) (*load.Program, *finding.Audit, error) {
	prog, err := a.load(ctx, patterns)
	if err != nil {
		return nil, nil, err
	}
	audit, err := a.audit(ctx, prog, o)
	return prog, audit, err
}

func (a auditor) audit(ctx context.Context, prog *load.Program, o check.Options) (*finding.Audit, error) {
	predictions, err := a.predict(ctx, prog)
	if err != nil {
		return nil, err
	}
	update, finish := progress("checking")
	defer finish()
	o.Seed, o.Jobs, o.AllowEffects, o.Progress = *a.seed, *a.jobs, *a.allowEffects, update
	return finding.Run(ctx, prog, predictions, o)
}

func (a auditor) predict(ctx context.Context, prog *load.Program) (*predict.Report, error) {
	if *a.predictions != "" {
		f, err := os.Open(*a.predictions)
		if err != nil {
			return nil, err
		}
		defer f.Close() //nolint:errcheck // only read
		report, err := predict.ReadReport(*a.predictions, f)
		if err == nil && len(report.Functions) > 0 && len(prog.Packages) > 0 && !slices.ContainsFunc(report.Functions, func(f predict.Function) bool {
			return slices.ContainsFunc(prog.Packages, func(pkg *load.Package) bool { return strings.HasPrefix(f.Name, pkg.PkgPath+".") })
		}) {
			err = fmt.Errorf("%s is about other packages: it has %s, and nothing of %s", *a.predictions, report.Functions[0].Name, prog.Packages[0].PkgPath)
		}
		return report, err
	}
	model, err := predictModel(ctx, *a.model)
	if err != nil {
		return nil, err
	}
	return model.Program(ctx, prog, predict.Options{Jobs: *a.jobs})
}

func checkPrint(out io.Writer, a *finding.Audit, quiet, verbose bool) error {
	var b strings.Builder
	for _, f := range a.Findings {
		r := f.Report()
		fmt.Fprintf(&b, "%s: %s\n\texpected because %s\n%s\n", load.Where(f.Func.Pos), r.Message, r.Because, indent(r.Counterexample, "\t\t"))
		if r.Callers != nil {
			fmt.Fprintf(&b, "\tit also affects %s\n", strings.Join(r.Callers, ", "))
		}
		b.WriteString("\n")
	}
	checked, decided, skipped := 0, 0, 0
	for _, pkg := range a.Packages {
		checked, skipped = checked+len(pkg.Functions), skipped+len(pkg.Skipped)
		if !quiet && len(pkg.Functions)+len(pkg.Skipped) > 0 {
			fmt.Fprintf(&b, "%s\n", pkg.PkgPath)
		}
		for _, f := range pkg.Functions {
			if f.Decided() {
				decided++
			}
			if !quiet {
				checkPrintFunction(&b, f.Short, a.FunctionReport(f), verbose)
			}
		}
		for _, s := range pkg.Skipped {
			if !quiet {
				fmt.Fprintf(&b, "  %s\n    skipped    %s\n", strings.TrimPrefix(s.Name, pkg.PkgPath+"."), s.Reason)
			}
		}
		if !quiet && len(pkg.Functions)+len(pkg.Skipped) > 0 {
			b.WriteString("\n")
		}
	}
	fmt.Fprintf(&b, "%s in %s; %d with a relation decided; %d skipped\n", count(len(a.Findings), "finding"), count(checked, "function"), decided, skipped)
	_, err := io.WriteString(out, b.String())
	return err
}

func checkPrintFunction(b *strings.Builder, name string, f finding.FunctionReport, verbose bool) {
	fmt.Fprintf(b, "  %s\n", name)
	byStatus := map[mrs.Status][]string{}
	for _, together := range f.Relations {
		for _, r := range append([]finding.RelationReport{together}, together.Alone...) {
			switch label := r.Label(); {
			case verbose && r.Status == mrs.Violated:
				fmt.Fprintf(b, "    %-10s %s, by %s: %s\n%s\n", r.Status, label, r.BrokenBy, r.Law, indent(r.Counterexample, strings.Repeat(" ", 17)))
			case verbose && r.Status == mrs.Holds:
				fmt.Fprintf(b, "    %-10s %s: %s\n", r.Status, label, r.Law)
			case r.Argument == "" || r.Status == mrs.Holds:
				byStatus[r.Status] = append(byStatus[r.Status], label)
			}
		}
	}
	for _, status := range []mrs.Status{mrs.Holds, mrs.Violated, mrs.Undecided} {
		if labels := byStatus[status]; labels != nil {
			fmt.Fprintf(b, "    %-10s %s\n", status, wrap(labels, 15))
		}
	}
	for _, note := range f.Notes {
		fmt.Fprintf(b, "    %-10s %s\n", "note", note)
	}
}
