package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/internal/feature/graphs"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

func graphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph [PKG... | FILE.dot...]",
		Short: "Draw the control-flow graphs of functions",
		Long: `Graph prints the control-flow graph of each function, with one operation in each
node. It also redraws DOT files, such as Soot's. SVG needs no Graphviz.`,
		Example: `  metamorph graph --func '^Mean$' --format svg ./stats > mean.svg
  metamorph graph --out graphs ./...`,
	}
	config := packageFlags(cmd)
	asJSON := jsonFlag(cmd)
	name := cmd.Flags().String("format", "dot", "`name` of the format: dot, svg or json")
	dir := cmd.Flags().String("out", "", "write a file for each function into this `folder`")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *asJSON {
			*name = graphs.JSON.Name
		}
		i := slices.IndexFunc(graphs.Formats, func(f *graphs.Format) bool { return strings.EqualFold(f.Name, *name) })
		if i < 0 {
			return fmt.Errorf("unknown format %q; choose dot, svg or json", *name)
		}
		format, out := graphs.Formats[i], cmd.OutOrStdout()
		found, err := graphs.FromFilesAndPackages(cmd.Context(), *config, args)
		if err != nil {
			return err
		}
		skipped := append(append([]load.Skip{}, found.Broken...), found.Skipped...)
		if format == graphs.JSON && *dir == "" {
			return printJSON(out, struct {
				Graphs  []*cfg.Graph `json:"graphs"`
				Skipped []load.Skip  `json:"skipped"`
			}{append([]*cfg.Graph{}, found.Graphs...), skipped})
		}
		graphPrintSkipped(cmd.ErrOrStderr(), skipped)
		if len(found.Graphs) == 0 {
			return errors.New("there is no function to draw")
		}
		if *dir == "" {
			return format.Write(out, found.Graphs...)
		}
		if err := format.WriteFiles(cmd.Context(), *dir, found.Graphs); err != nil {
			return err
		}
		_, err = fmt.Fprintf(out, "wrote %s to %s\n", count(len(found.Graphs), "graph"), *dir)
		return err
	}
	return cmd
}

// graphPrintSkipped lists the functions, packages or relations that were left out.
func graphPrintSkipped(w io.Writer, skipped []load.Skip) {
	for _, s := range skipped {
		fmt.Fprintf(w, "skipped %s: %s\n", s.Name, s.Reason)
	}
}
