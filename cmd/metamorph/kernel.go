package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/internal/graphs"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/table"
	"github.com/metamorph-go/metamorph/kernel"
)

// kernelMaxGraphs keeps the matrix under 4 GB.
const kernelMaxGraphs = 30_000

func kernelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "kernel [DIR | PKG...]",
		Short: "Print the similarity of every two functions",
		Long: `Kernel prints the random-walk kernel of every two graphs as CSV: a header, and
then one row a graph, sorted by name. The graphs are the DOT files of a folder,
or the functions of Go packages. Similarities run from 0 to 1, unless --raw.`,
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
		all, broken, err := kernelGraphs(cmd, *config, args)
		if err != nil {
			return err
		}
		if len(all) > kernelMaxGraphs {
			return fmt.Errorf("there are %d graphs, and the limit is %d; choose some with --func", len(all), kernelMaxGraphs)
		}
		slices.SortFunc(all, func(a, b *cfg.Graph) int { return strings.Compare(a.Name, b.Name) })
		names := make([]string, len(all))
		for i, g := range all {
			names[i] = table.Text(g.Name)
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
		return errors.Join(kernelPrint(ctx, cmd.OutOrStdout(), names, grams[0], *jobs), broken)
	}
	return cmd
}

// kernelGraphs returns the graphs of a folder of DOT files, or else of packages,
// along with an error for the packages that do not compile.
func kernelGraphs(cmd *cobra.Command, config load.Config, args []string) (all []*cfg.Graph, broken, err error) {
	if len(args) == 1 && kernelIsGraphDir(args[0]) {
		if all, err = cfg.ReadDir(args[0]); err != nil {
			return nil, nil, err
		}
		if config.Func != nil {
			all = slices.DeleteFunc(all, func(g *cfg.Graph) bool { return !config.Func.MatchString(g.Name) })
		}
	} else {
		built, skipped, unbuilt, err := graphs.Load(cmd.Context(), config, args...)
		if err != nil {
			return nil, nil, err
		}
		for _, s := range skipped {
			fmt.Fprintf(cmd.ErrOrStderr(), "skipped %s: %s\n", s.Name, s.Reason)
		}
		all, broken = built, unbuilt.Err()
	}
	if len(all) == 0 {
		return nil, nil, errors.Join(errors.New("there is no graph to compare"), broken)
	}
	return all, broken, nil
}

// kernelIsGraphDir reports whether path is a folder that has DOT files, or no Go files.
func kernelIsGraphDir(path string) bool {
	entries, err := os.ReadDir(path)
	has := func(exts ...string) bool {
		return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
			return slices.Contains(exts, strings.ToLower(filepath.Ext(e.Name())))
		})
	}
	return err == nil && (has(".dot", ".gv") || !has(".go"))
}

// kernelPrint formats rows in parallel, since that can take as long as computing them.
func kernelPrint(ctx context.Context, w io.Writer, names []string, gram *kernel.Symmetric, jobs int) error {
	if _, err := w.Write(append(kernelCells(append([]string{"name"}, names...)...), '\n')); err != nil {
		return err
	}
	const rowsPerJob = 16
	texts := make([][]byte, min(jobs, len(names)))
	for first := 0; first < len(names) && ctx.Err() == nil; first += len(texts) * rowsPerJob {
		var group sync.WaitGroup
		for job := range texts {
			group.Go(func() {
				text, from := texts[job][:0], first+job*rowsPerJob
				for i := from; i < min(from+rowsPerJob, len(names)); i++ {
					text = append(text, kernelCells(names[i])...)
					for j := range names {
						text = strconv.AppendFloat(append(text, ','), gram.At(i, j), 'g', -1, 64)
					}
					text = append(text, '\n')
				}
				texts[job] = text
			})
		}
		group.Wait()
		for _, text := range texts {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// kernelCells returns cells as CSV, without the end of the line.
func kernelCells(cells ...string) []byte {
	var buf bytes.Buffer
	_ = csv.NewWriter(&buf).WriteAll([][]string{cells}) // a buffer cannot fail
	return buf.Bytes()[:buf.Len()-1]
}
