package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/inputgen/falsify"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

func falsifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "falsify [PKG...]",
		Short: "Search for inputs that break contracts or panic",
		Long: `Falsify searches for a call that meets a function's preconditions, and yet

  - breaks one of its postconditions,
  - breaks a precondition of a function that it calls,
  - fails an assertion, or
  - panics, as on an index out of range or a division by zero.

A panic that only rejects bad arguments does not count. Each violation comes with
a small input, and sets exit status 1. Contracts stand in a doc comment:

  //metamorph:requires lo <= hi
  //metamorph:ensures lo <= result && result <= hi

With --write it puts a failing test for each into ` + falsify.Tests.FileName() + `.
With --accept it records them in metamorph.baseline, and later runs fail only on
new ones. Otherwise it changes none of your files.`,
		Example: `  metamorph falsify ./...
  metamorph falsify --overflow --nan --func Interpolate .
  metamorph falsify --write . ; go test -run Falsify`,
	}
	var o falsify.Options
	searcher := searchFlags(cmd, 20000, falsify.Tests, "write each violation as a test that fails")
	flags, accept := cmd.Flags(), acceptFlag(cmd)
	flags.BoolVar(&o.Overflow, "overflow", false, "also report signed integer arithmetic that overflows")
	flags.BoolVar(&o.NaN, "nan", false, "also report a result of NaN from finite arguments")
	flags.BoolVar(&o.AllPanics, "all-panics", false, "also report the panics that reject arguments")
	flags.BoolVar(&o.Extreme, "extreme", false, fmt.Sprintf("also pass NaN, infinities and floats beyond %g", falsify.Largest))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var gate *gate
		prog, packages, err := searchRun(searcher, args, &o.Campaign, func(prog *load.Program) (_ []*falsify.Package, err error) {
			if gate, err = openGate(prog.Outlines(), "falsify", *accept); err != nil {
				return nil, err
			}
			return falsify.Run(cmd.Context(), prog, o)
		})
		if err != nil {
			return err
		}
		var tried []string
		for _, pkg := range packages {
			pkg.Violations = slices.DeleteFunc(pkg.Violations, gate.passesViolation)
			for _, f := range pkg.Searched {
				tried = append(tried, f.Name)
			}
		}
		if err := gate.close(tried, prog.Outlines()); err != nil {
			return err
		}
		report := falsifyReportOf(packages)
		report.gate = gate
		return searchFinish(searcher, prog, packages, report, len(report.Violations) > 0)
	}
	return cmd
}

// passesViolation knows a violation by the function in which it lies, since which caller shows it may vary.
func (g *gate) passesViolation(v *falsify.Violation) bool {
	return g.passes(string(v.Kind), v.Message, []load.Ref{v.Owner().Ref(), v.Func.Ref()}, nil)
}

type falsifyReport struct {
	Violations []falsifyViolation `json:"violations"`
	Searched   int                `json:"searched"`
	searchFooter
	*gate
}

type falsifyViolation struct {
	Function string        `json:"function"`
	Kind     falsify.Kind  `json:"kind"`
	Input    string        `json:"input"`
	Pos      string        `json:"pos"`
	Message  string        `json:"message"`
	Result   string        `json:"result"`
	Cause    falsify.Cause `json:"cause,omitempty"`

	short string
}

func falsifyReportOf(packages []*falsify.Package) *falsifyReport {
	r := &falsifyReport{Violations: []falsifyViolation{}, searchFooter: newSearchFooter()}
	for _, pkg := range packages {
		r.Searched += len(pkg.Searched)
		r.Add(pkg.Account)
		for _, v := range pkg.Violations {
			r.Violations = append(r.Violations, falsifyViolation{v.Func.Name, v.Kind, v.Entry.Call(v.Args), load.Where(v.Where()), v.Message, v.Observed.String(), v.Cause(), v.Func.Short})
		}
	}
	return r
}

// themeSize is how many panics with one cause it takes for them to be printed as one.
const themeSize = 4

func (r *falsifyReport) print(w io.Writer) {
	themes, printed := map[falsify.Cause][]string{}, map[falsify.Cause]bool{}
	for _, v := range r.Violations {
		if v.Cause != "" {
			themes[v.Cause] = append(themes[v.Cause], v.short)
		}
	}
	for _, v := range r.Violations {
		if printed[v.Cause] {
			continue
		}
		fmt.Fprintf(w, "%s: %s: %s: %s\n    %s", v.Pos, v.short, v.Kind, v.Message, searchAbridge(v.Input))
		if v.Result != "" && v.Kind != falsify.Panic {
			fmt.Fprintf(w, " // %s", v.Result)
		}
		fmt.Fprintln(w)
		if theme := themes[v.Cause]; len(theme) >= themeSize {
			printed[v.Cause] = true
			fmt.Fprintf(w, "    %d panics have this cause, %s: %s\n", len(theme), v.Cause, someNames(slices.Compact(theme)))
		}
	}
	r.searchFooter.print(w, "they fail until the code is fixed")
	r.gate.print(w)
	fmt.Fprintf(w, "%s in %s%s\n", count(len(r.Violations), "violation"), count(r.Searched, "function"), r.tally())
}

func someNames(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more, which --json lists", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
