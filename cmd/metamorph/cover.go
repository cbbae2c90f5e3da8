package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/inputgen/cover"
	"github.com/metamorph-go/metamorph/internal/inputgen/explore"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

func coverCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cover [PKG...]",
		Short: "Search for inputs that reach every branch",
		Long: `Cover searches for inputs that make each condition of a function true and false.
It is guided by how near each call came, so it can satisfy a condition such as
b == 3*a+17. For a branch that it does not reach, it shows the nearest call
and the condition that stopped it.

With --write it puts those calls, with the results that they give today, into
` + cover.Tests.FileName() + `. Otherwise it changes none of your files.

A --path lists lines: N=true or N=false for an if, N=3 for a loop that must run
three times, and a bare N for a line to reach. The values of --optimiser are:

` + coverOptimiserTable(),
		Example: `  metamorph cover ./...
  metamorph cover --write --boundary . && go test -cover
  metamorph cover --line calendar.go:42
  metamorph cover --path calendar.go:12=false,20=3,24=true`,
	}
	var o cover.Options
	searcher := searchFlags(cmd, 30000, cover.Tests, "write the inputs as tests")
	flags := cmd.Flags()
	path := func(s string) (err error) {
		o.Path, err = cover.ParsePath(s)
		return err
	}
	flags.Func("line", "reach only the statement at `file:line`", path)
	flags.Func("path", "take only the path `file:steps`", path)
	cmd.MarkFlagsMutuallyExclusive("line", "path")
	flags.BoolVar(&o.Boundary, "boundary", false, "also find the nearest input on each side of each comparison")
	verbose := flags.BoolP("verbose", "v", false, "show every input, and every branch that was not reached")
	threshold := flags.Float64("threshold", 0, "exit with status 1 if less than `percent` of the branches are reached")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !(0 <= *threshold && *threshold <= 100) {
			return errors.New("--threshold must be from 0 to 100")
		}
		prog, packages, err := searchRun(searcher, args, &o.Campaign, func(prog *load.Program) ([]*cover.Package, error) {
			return cover.Run(cmd.Context(), prog, o)
		})
		if err != nil {
			return err
		}
		report := coverReportOf(packages)
		report.verbose, report.path = *verbose, o.Path != nil
		missed := 100*float64(report.Reached) < *threshold*float64(report.Targets) || o.Path != nil && report.Reached == 0
		return searchFinish(searcher, prog, packages, report, missed)
	}
	return cmd
}

func coverOptimiserTable() string {
	var lines []string
	for _, o := range explore.Optimisers() {
		lines = append(lines, fmt.Sprintf("  %-9s  %s", o.Name, o.Doc))
	}
	return strings.Join(lines, "\n")
}

type coverReport struct {
	Functions []coverFunction `json:"functions"`
	Targets   int             `json:"branches"`
	Reached   int             `json:"reached"`
	searchFooter

	verbose, path bool
}

type coverFunction struct {
	Name      string      `json:"name"`
	Pos       string      `json:"pos"`
	Targets   int         `json:"branches"`
	Reached   int         `json:"reached"`
	Calls     int         `json:"calls"`
	Inputs    []coverCase `json:"inputs"`
	Unreached []coverMiss `json:"unreached"`
	Unbuilt   []string    `json:"left_empty,omitempty"`

	short string
}

type coverCase struct {
	Call    string   `json:"call"`
	Result  string   `json:"result"`
	Reaches []string `json:"reaches,omitempty"`
}

type coverMiss struct {
	Pos       string  `json:"pos"`
	Branch    string  `json:"branch"`
	Nearest   string  `json:"nearest"`
	StoppedBy string  `json:"stopped_by,omitempty"`
	Distance  float64 `json:"distance,omitempty"`
	Behind    bool    `json:"behind_another,omitempty"`
}

func coverReportOf(packages []*cover.Package) *coverReport {
	r := &coverReport{Functions: []coverFunction{}, searchFooter: newSearchFooter()}
	for _, pkg := range packages {
		r.Add(pkg.Account)
		for _, f := range pkg.Functions {
			out := coverFunction{f.Name, load.Where(f.Pos), len(f.Targets), f.Reached(), f.Calls, []coverCase{}, []coverMiss{}, f.Unbuilt, f.Short}
			for _, t := range f.Tables {
				for _, c := range t.Cases {
					out.Inputs = append(out.Inputs, coverCase{t.Entry.Call(c.Args), c.Observed.String(), c.Purposes})
				}
			}
			for _, t := range f.Targets {
				if !t.Reached {
					out.Unreached = append(out.Unreached, coverMiss{load.Where(t.Pos), t.Text, t.Nearest, t.Obstacle, t.Distance, t.Behind})
				}
			}
			r.Functions, r.Targets, r.Reached = append(r.Functions, out), r.Targets+out.Targets, r.Reached+out.Reached
		}
	}
	return r
}

func (r *coverReport) print(w io.Writer) {
	inputs, verbose, path := 0, r.verbose, r.path
	for _, f := range r.Functions {
		inputs += len(f.Inputs)
		if !path && (f.Targets > 0 || verbose) {
			fmt.Fprintf(w, "%s: %s: %d of %d branches, with %s\n", f.Pos, f.short, f.Reached, f.Targets, count(len(f.Inputs), "input"))
		}
		for _, c := range f.Inputs {
			if verbose || path {
				fmt.Fprintf(w, "    %s // %s\n", searchAbridge(c.Call), c.Result)
			}
		}
		behind := 0
		for _, m := range f.Unreached {
			if m.Behind && !verbose {
				behind++
				continue
			}
			fmt.Fprintf(w, "  %s: not reached: %s\n    nearest: %s\n", m.Pos, m.Branch, searchAbridge(m.Nearest))
			if m.Distance > 0 {
				fmt.Fprintf(w, "    stopped at %s, by %.3g\n", m.StoppedBy, m.Distance)
			} else if m.StoppedBy != "" {
				fmt.Fprintf(w, "    stopped at %s\n", m.StoppedBy)
			}
		}
		if behind > 0 {
			fmt.Fprintf(w, "  and %d more behind those\n", behind)
		}
		if len(f.Unreached) > 0 && f.Unbuilt != nil {
			fmt.Fprintf(w, "  %s could not be varied; mark a //metamorph:generator for its type\n", strings.Join(f.Unbuilt, " and "))
		}
	}
	r.searchFooter.print(w, "they record what the code does today")
	if !path && len(r.Functions) > 0 {
		fmt.Fprintf(w, "reached %d of %d branches in %s, with %s\n", r.Reached, r.Targets, count(len(r.Functions), "function"), count(inputs, "input"))
	}
}
