package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/diff"
	"github.com/metamorph-go/metamorph/internal/diff/change"
	"github.com/metamorph-go/metamorph/internal/diff/judge"
	"github.com/metamorph-go/metamorph/internal/inputgen/explore"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

const diffBudget = 8000

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff {--since REF [PKG...] | OLD NEW}",
		Short: "Run two versions of the code, and show what behaves differently",
		Long: `Diff runs two versions of the code on the same inputs, and shows a small call for
each difference in a result, an error, a panic or a changed argument. A difference
sets exit status 1, unless it is only one of rounding.

With --since, the old version is the commit at which this branch left REF, and the new
one is the working tree. Diff runs the exported functions that can reach a change.

Without it, OLD and NEW are two packages or two functions of this tree.

It changes none of your files, and nothing in git.`,
		Example: `  metamorph diff --since main ./...
  metamorph diff --since HEAD --exact
  metamorph diff meanSlow Mean
  metamorph diff math.Asinh ./fast.Asinh
  metamorph diff ./v1 ./v2`,
	}
	var o diff.Options
	config, seed, jobs, asJSON := runFlags(cmd), seedFlag(cmd), jobsFlag(cmd), jsonFlag(cmd)
	flags := cmd.Flags()
	since := flags.String("since", "", "compare with the commit at which this branch left the git `ref`")
	flags.BoolVar(&o.Exact, "exact", false, "count rounding as a difference too")
	flags.BoolVar(&o.Extreme, "extreme", false, "also pass floats so large or small that their products overflow or vanish")
	flags.IntVar(&o.Budget, "budget", diffBudget, "try about `n` inputs on each changed function; a long one counts as several")
	flags.DurationVar(&o.Timeout, "timeout", explore.DefaultTimeout, "stop a search after this long, whatever its budget")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		switch {
		case o.Budget < 1 || o.Timeout <= 0:
			return errors.New("--budget and --timeout must be above zero")
		case *since == "" && len(args) != 2:
			return errors.New("say what to compare: --since with a git ref such as main, or two packages or functions")
		}
		config.Dependencies = true
		o.Optimiser, o.Seed, o.Jobs = explore.Optimisers()[0], *seed, *jobs
		var finish func()
		o.Progress, finish = progress("comparing")
		var found *diff.Report
		var prog *load.Program
		if *since == "" {
			found, err = diff.Between(cmd.Context(), *config, args[0], args[1], o)
		} else if prog, err = load.Packages(cmd.Context(), *config, change.Touched(cmd.Context(), *config, *since, args)...); err == nil {
			found, err = diff.Since(cmd.Context(), prog, *since, o)
		}
		if finish(); err != nil {
			return err
		}
		if report := diffReportOf(found); *asJSON {
			err = printJSON(cmd.OutOrStdout(), report)
		} else {
			report.print(cmd.OutOrStdout())
		}
		if err := errors.Join(err, found.Broken.Err()); err != nil || len(found.Differences) == 0 {
			return err
		}
		return errReported
	}
	return cmd
}

type diffReport struct {
	Differences []diffDifference `json:"differences"`
	Compared    int              `json:"compared"`
	Skipped     []load.Skip      `json:"skipped"`
	Unreached   []diffLines      `json:"unreached"`
	CutShort    []string         `json:"cut_short,omitempty"`
}

type diffDifference struct {
	Function     string     `json:"function"`
	Pos          string     `json:"pos"`
	Kind         judge.Kind `json:"kind"`
	Input        string     `json:"input"`
	Old          string     `json:"old"`
	New          string     `json:"new"`
	Detail       string     `json:"detail,omitempty"`
	LessAccurate judge.Side `json:"less_accurate,omitempty"`

	short, headline string
}

type diffLines struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Lines    []int  `json:"lines"`

	short string
}

func diffReportOf(found *diff.Report) *diffReport {
	r := &diffReport{[]diffDifference{}, found.Compared, append([]load.Skip{}, found.Skipped...), []diffLines{}, found.CutShort}
	for _, d := range found.Differences {
		r.Differences = append(r.Differences, diffDifference{d.Func.Name, load.Where(d.Func.Pos), d.Kind, d.Source, d.Old, d.New, d.Detail, d.LessAccurate, d.Func.Short, d.Headline()})
	}
	for _, u := range found.Unreached {
		r.Unreached = append(r.Unreached, diffLines{u.Func.Name, load.Relative(u.Func.Pos.Filename), u.Lines, u.Func.Short})
	}
	return r
}

func (r *diffReport) print(w io.Writer) {
	for _, d := range r.Differences {
		fmt.Fprintf(w, "%s: %s: %s\n    %s\n    old: %s\n    new: %s\n", d.Pos, d.short, d.headline, searchAbridge(d.Input), searchAbridge(d.Old), searchAbridge(d.New))
		if d.Detail != "" {
			fmt.Fprintf(w, "    %s\n", d.Detail)
		}
	}
	for _, s := range r.Skipped {
		fmt.Fprintf(w, "skipped %s: %s\n", s.Name, s.Reason)
	}
	for _, name := range r.CutShort {
		fmt.Fprintf(w, "%s: the search ended early, at --timeout or since several calls hung or crashed\n", name)
	}
	for _, u := range r.Unreached {
		var lines []string
		for _, line := range u.Lines {
			lines = append(lines, strconv.Itoa(line))
		}
		fmt.Fprintf(w, "%s:%d: %s: no call reached %s (%s)\n", u.File, u.Lines[0], u.short, count(len(lines), "changed line"), strings.Join(lines, ", "))
	}
	fmt.Fprintf(w, "%s in %s compared\n", count(len(r.Differences), "difference"), count(r.Compared, "function"))
}
