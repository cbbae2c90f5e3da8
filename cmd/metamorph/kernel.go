package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/internal/feature/graphs"
	"github.com/metamorph-go/metamorph/internal/table"
	"github.com/metamorph-go/metamorph/kernel"
)

// kernelMaxGraphs keeps the matrix under 4 GB.
const kernelMaxGraphs = 30_000

func kernelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "kernel [DIR | PKG...]",
		Short: "Print the similarity of every two functions",
		Long: `Kernel measures how alike every two control-flow graphs are, by counting the walks
that they share. It prints CSV, with a row for each graph, sorted by name. The graphs
are the DOT files of a folder, or the functions of Go packages. Similarities run from
0 to 1, unless you pass --raw.`,
		Example: `  metamorph kernel ./stats
  metamorph kernel --raw --lambda 0.5 --length 6 graphs/`,
	}
	var o kernel.Options
	lambda := cmd.Flags().Float64("lambda", 0.9, "a walk of n steps weighs `λ` to the power n")
	cmd.Flags().IntVar(&o.Length, "length", kernel.DefaultLength, "the longest walk has `n` steps")
	cmd.Flags().BoolVar(&o.Raw, "raw", false, "do not normalise")
	config, jobs := packageFlags(cmd), jobsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if o.Length < 1 {
			return fmt.Errorf("--length must be from 1 to %d, not %d", kernel.MaxLength, o.Length)
		}
		found, err := graphs.FromFolderOrPackages(ctx, *config, args)
		if err != nil {
			return err
		}
		graphPrintSkipped(cmd.ErrOrStderr(), found.Skipped)
		all, broken := found.Graphs, found.Broken.Err()
		if len(all) == 0 {
			return errors.Join(errors.New("there is no graph to compare"), broken)
		}
		if len(all) > kernelMaxGraphs {
			return fmt.Errorf("there are %d graphs, and the limit is %d; choose some with --func", len(all), kernelMaxGraphs)
		}
		slices.SortFunc(all, func(a, b *cfg.Graph) int { return strings.Compare(a.Name, b.Name) })
		names := make([]string, len(all))
		for i, g := range all {
			names[i] = g.Name
		}

		update, finish := progress("comparing")
		defer finish()
		o.Jobs, o.Progress = *jobs, update
		set, err := kernel.NewSet(ctx, all, o)
		if err != nil {
			return err
		}
		debug.FreeOSMemory() // the graphs make room for the matrix
		grams, err := set.Gram(ctx, *lambda)
		if err != nil {
			return err
		}
		finish()
		return errors.Join(table.WriteMatrix(ctx, cmd.OutOrStdout(), names, grams[0].At, *jobs), broken)
	}
	return cmd
}
