package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/casefile"
	"github.com/metamorph-go/metamorph/internal/cover"
	"github.com/metamorph-go/metamorph/internal/hunt"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/search"
)

// coverTimeout bounds the search of a function whose calls are slow in ways that no probe counts.
const coverTimeout = time.Minute

func coverCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cover [PKG...]",
		Short: "Search for inputs that reach every branch",
		Long: `Cover searches for inputs that make each condition of a function true and false.
It is guided by how near each call came, so it gets past b == 3*a+17 and into thin
bands of floats. For a branch that it does not reach, it shows the nearest call
and the condition that stopped it.

With --write it puts a small table of those calls, with what each does today, into
` + cover.Tests.FileName() + `. Otherwise it changes none of your files.

A --path lists lines: N=true or N=false for an if, N=3 for a loop that must run
three times, and a bare N for a line to reach. The optimisers:

` + coverOptimiserTable(),
		Example: `  metamorph cover ./...
  metamorph cover --write --boundary . && go test -cover
  metamorph cover --line calendar.go:42
  metamorph cover --path calendar.go:12=false,20=3,24=true`,
	}
	var o cover.Options
	config, asJSON, campaign := packageFlags(cmd), jsonFlag(cmd), coverSearchFlags(cmd, 30000)
	flags := cmd.Flags()
	path := func(s string) (err error) {
		o.Path, err = cover.ParsePath(s)
		return err
	}
	flags.Func("line", "reach only the statement at `file:line`", path)
	flags.Func("path", "take only the path `file:steps`", path)
	cmd.MarkFlagsMutuallyExclusive("line", "path")
	flags.BoolVar(&o.Boundary, "boundary", false, "also pull inputs onto both sides of each comparison")
	write := flags.Bool("write", false, "write the inputs as table-driven tests")
	verbose := flags.BoolP("verbose", "v", false, "show every input, and every branch that was not reached")
	threshold := flags.Float64("threshold", 0, "exit with status 1 if less than `percent` of the branches are reached")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !(0 <= *threshold && *threshold <= 100) {
			return errors.New("--threshold must be from 0 to 100")
		}
		prog, finish, err := campaign(args, config, &o.Campaign, *write, cover.Tests)
		if err != nil {
			return err
		}
		packages, err := cover.Run(cmd.Context(), prog, o)
		if finish(); err != nil {
			return err
		}
		report, errs := coverReportOf(packages), []error{prog.Err()}
		for _, pkg := range packages {
			if *write {
				errs = append(errs, report.add(pkg.Write(cmd.Context(), prog.Config)))
			}
		}
		if *asJSON {
			errs = append(errs, printJSON(cmd.OutOrStdout(), report))
		} else {
			report.print(cmd.OutOrStdout(), *verbose, o.Path != nil)
		}
		missed := 100*float64(report.Reached) < *threshold*float64(report.Targets) || o.Path != nil && report.Reached == 0
		if err := errors.Join(errs...); err != nil || !missed {
			return err
		}
		return errReported
	}
	return cmd
}

// coverSearchFlags adds the flags of the commands that search for inputs. The
// function that it returns loads the packages and fills in the campaign.
func coverSearchFlags(cmd *cobra.Command, budget int) func([]string, *load.Config, *hunt.Campaign, bool, casefile.Kind) (*load.Program, func(), error) {
	seed, jobs, effects := seedFlag(cmd), jobsFlag(cmd), effectsFlag(cmd)
	name := cmd.Flags().String("optimiser", hunt.Optimisers()[0].Name, "search by `method`")
	cmd.Flags().IntVar(&budget, "budget", budget, "make at most `n` calls of each function; a long call counts as several")
	timeout := cmd.Flags().Duration("timeout", coverTimeout, "stop the search of one function after this long, whatever its budget")
	return func(patterns []string, config *load.Config, c *hunt.Campaign, write bool, tests casefile.Kind) (*load.Program, func(), error) {
		optimiser, err := search.Named(hunt.Optimisers(), *name)
		if err != nil {
			return nil, nil, err
		}
		if budget < 1 || *timeout <= 0 {
			return nil, nil, errors.New("--budget and --timeout must be above zero")
		}
		config.Dependencies = true
		prog, err := load.Packages(cmd.Context(), *config, patterns...)
		if err == nil && write {
			err = tests.Writable(prog)
		}
		if err != nil {
			return nil, nil, err
		}
		update, finish := progress("searching")
		c.Options = hunt.Options{Optimiser: optimiser, Seed: *seed, Budget: budget, Timeout: *timeout, Jobs: *jobs}
		c.AllowEffects, c.Progress = *effects, update
		return prog, finish, nil
	}
}

func coverOptimiserTable() string {
	var lines []string
	for _, o := range hunt.Optimisers() {
		lines = append(lines, fmt.Sprintf("  %-9s  %s", o.Name, o.Doc))
	}
	return strings.Join(lines, "\n")
}

// coverFooter is the end of the report of a search.
type coverFooter struct {
	Skipped  []hunt.Skip        `json:"skipped"`
	TimedOut []string           `json:"timed_out,omitempty"`
	Written  []casefile.Summary `json:"written,omitempty"`
}

func (f *coverFooter) add(s casefile.Summary, err error) error {
	if err == nil && s.Tests+len(s.Dropped) > 0 {
		f.Written = append(f.Written, s)
	}
	return err
}

func (f *coverFooter) print(w io.Writer, about string) {
	for _, s := range f.Skipped {
		fmt.Fprintf(w, "skipped %s: %s\n", s.Name, s.Reason)
	}
	for _, name := range f.TimedOut {
		fmt.Fprintf(w, "%s: --timeout ended the search, so another run may differ\n", name)
	}
	for _, s := range f.Written {
		if s.Tests > 0 {
			fmt.Fprintf(w, "wrote %s to %s; %s\n", count(s.Tests, "test"), s.File, about)
		}
		for _, name := range s.Dropped {
			fmt.Fprintf(w, "left out %s, whose results vary from run to run\n", name)
		}
	}
}

type coverReport struct {
	Functions []coverFunction `json:"functions"`
	Targets   int             `json:"branches"`
	Reached   int             `json:"reached"`
	coverFooter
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
	r := &coverReport{Functions: []coverFunction{}, coverFooter: coverFooter{Skipped: []hunt.Skip{}}}
	for _, pkg := range packages {
		r.Skipped = append(r.Skipped, pkg.Skipped...)
		for _, f := range pkg.Functions {
			out := coverFunction{f.Name, load.Where(f.Pos), len(f.Targets), f.Reached(), f.Calls, []coverCase{}, []coverMiss{}, f.Entry.Unbuilt, f.Short}
			for _, c := range f.Cases {
				out.Inputs = append(out.Inputs, coverCase{f.Entry.Call(c.Args), c.Observed, c.Purposes})
			}
			for _, t := range f.Targets {
				if !t.Reached {
					out.Unreached = append(out.Unreached, coverMiss{load.Where(t.Site.Pos), t.Text, t.Nearest, t.Obstacle, t.Distance, t.Behind})
				}
			}
			if f.TimedOut {
				r.TimedOut = append(r.TimedOut, f.Name)
			}
			r.Functions, r.Targets, r.Reached = append(r.Functions, out), r.Targets+out.Targets, r.Reached+out.Reached
		}
	}
	return r
}

func (r *coverReport) print(w io.Writer, verbose, path bool) {
	inputs := 0
	for _, f := range r.Functions {
		inputs += len(f.Inputs)
		if !path && (f.Targets > 0 || verbose) {
			fmt.Fprintf(w, "%s: %s: %d of %d branches, with %s\n", f.Pos, f.short, f.Reached, f.Targets, count(len(f.Inputs), "input"))
		}
		for _, c := range f.Inputs {
			if verbose || path {
				fmt.Fprintf(w, "    %s // %s\n", coverAbridge(c.Call), c.Result)
			}
		}
		behind := 0
		for _, m := range f.Unreached {
			if m.Behind && !verbose {
				behind++
				continue
			}
			fmt.Fprintf(w, "  %s: not reached: %s\n    nearest: %s\n", m.Pos, m.Branch, coverAbridge(m.Nearest))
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
	r.coverFooter.print(w, "they record what the code does today")
	if !path {
		fmt.Fprintf(w, "reached %d of %d branches in %s, with %s\n", r.Reached, r.Targets, count(len(r.Functions), "function"), count(inputs, "input"))
	}
}

// coverAbridge leaves out the middle of a long call, which --json gives in full.
func coverAbridge(call string) string {
	if letters := []rune(call); len(letters) > 400 {
		return string(letters[:300]) + " … " + string(letters[len(letters)-80:])
	}
	return call
}
