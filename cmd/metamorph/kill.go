package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/harness"
	"github.com/metamorph-go/metamorph/internal/hunt"
	"github.com/metamorph-go/metamorph/internal/kill"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/mutate"
)

// killBudget is the calls that are spent on one mutant.
const killBudget = 5000

// A killer holds the flags of "mutate --kill".
type killer struct {
	on, allowEffects *bool
	seed             *uint64
}

func killFlags(cmd *cobra.Command) killer {
	on := cmd.Flags().Bool("kill", false, "search for inputs that kill the survivors, and add them to "+kill.Tests.FileName())
	return killer{on, effectsFlag(cmd), seedFlag(cmd)}
}

// run searches for inputs that kill the mutants that are alive, and writes them as tests.
func (k killer) run(cmd *cobra.Command, out io.Writer, prog *load.Program, reports []*mutate.Report, jobs int) error {
	update, finish := progress("killing")
	defer finish()
	c := hunt.Campaign{AllowEffects: *k.allowEffects, Progress: update}
	c.Options = hunt.Options{Optimiser: hunt.Optimisers()[0], Seed: *k.seed, Budget: killBudget, Timeout: searchTimeout, Jobs: jobs}
	var footer searchFooter
	broken, alive, killed := len(prog.Broken), 0, 0
	err := c.Packages(cmd.Context(), prog, func(pkg *load.Package, h harness.Options) error {
		var mutants []*mutate.Mutant
		if i := slices.IndexFunc(reports, func(r *mutate.Report) bool { return r.Package == pkg }); i >= 0 {
			for _, r := range reports[i].Results {
				if r.Status == mutate.Survived || r.Status == mutate.Uncovered {
					mutants = append(mutants, r.Mutant)
				}
			}
		}
		found, err := kill.Search(cmd.Context(), pkg, mutants, h, c)
		if err != nil {
			return err
		}
		alive, killed = alive+len(mutants), killed+len(found.Kills)
		for _, k := range found.Kills {
			fmt.Fprintf(out, "%s: %s\n    %s // %s; the mutant gives %s\n", load.Where(k.Pos), k.Description(),
				searchAbridge(k.Entry.Call(k.Case.Args)), k.Case.Observed, k.Observed)
		}
		return footer.add(found.Write(cmd.Context(), prog.Config))
	})
	footer.print(out, "they record what the code does today")
	fmt.Fprintf(out, "found an input that kills %d of %s\n", killed, count(alive, "live mutant"))
	return errors.Join(err, (&load.Program{Broken: prog.Broken[broken:]}).Err())
}
