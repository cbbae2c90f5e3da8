package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/predict"
)

func predictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict [PKG...]",
		Short: "Predict the relations that each function should satisfy",
		Long: `Predict says which metamorphic relations each function with numeric input should
satisfy, and how probable each is. It reads the code, and runs none of it.`,
		Example: `  metamorph predict ./...
  metamorph predict --func 'Dense\.' gonum.org/v1/gonum/mat
  metamorph predict --model stats.model --json . > predictions.json`,
	}
	all := cmd.Flags().Bool("all", false, "also show the relations that are not predicted")
	modelPath, config, asJSON, jobs := predictModelFlag(cmd), packageFlags(cmd), jsonFlag(cmd), jobsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		model, err := predictModel(ctx, *modelPath)
		if err != nil {
			return err
		}
		prog, err := load.Packages(ctx, *config, args...)
		if err != nil {
			return err
		}
		update, finish := progress("predicting")
		report, err := model.Program(ctx, prog, predict.Options{Jobs: *jobs, Progress: update})
		finish()
		if err != nil {
			return err
		}
		if *asJSON {
			return errors.Join(printJSON(cmd.OutOrStdout(), report), prog.Err())
		}
		return errors.Join(predictPrint(cmd.OutOrStdout(), prog, report, *all), prog.Err())
	}
	return cmd
}

func predictModelFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("model", "", "use the model in `file`, from \"metamorph train\"")
}

// predictModel returns the model at path, or the built-in one for "".
func predictModel(ctx context.Context, path string) (*predict.Model, error) {
	if path == "" {
		return predict.Default(ctx)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	return predict.ReadModel(ctx, path, f)
}

func predictPrint(out io.Writer, prog *load.Program, report *predict.Report, all bool) error {
	relations := map[string][]predict.Prediction{}
	for _, f := range report.Functions {
		relations[f.Name] = f.Relations
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	predicted := 0
	for _, pkg := range prog.Packages {
		funcs := slices.DeleteFunc(slices.Clone(pkg.Funcs), func(f *load.Func) bool { return relations[f.Name] == nil })
		if len(funcs) == 0 {
			continue
		}
		fmt.Fprintf(w, "%s\nFUNCTION\tWHERE\tRELATIONS, WITH THEIR PROBABILITY\n", pkg.PkgPath)
		for _, f := range funcs {
			ranked := slices.Clone(relations[f.Name])
			slices.SortStableFunc(ranked, func(a, b predict.Prediction) int { return cmp.Compare(b.Probability, a.Probability) })
			var cells []string
			for _, p := range ranked {
				cell := fmt.Sprintf("%s %.2f", p.Relation, p.Probability)
				if p.Predicted {
					predicted++
					cells = append(cells, cell)
				} else if all {
					cells = append(cells, "("+cell+")")
				}
			}
			fmt.Fprintf(w, "%s\t%s:%d\t%s\n", f.Short, filepath.Base(f.Pos.Filename), f.Pos.Line, cmp.Or(strings.Join(cells, ", "), "none"))
		}
		fmt.Fprintln(w)
	}
	trainPrintSkipped(w, report.Skipped)
	if len(report.Functions)+len(report.Skipped) == 0 {
		fmt.Fprintln(w, "No function takes numbers, so there is nothing to predict.")
	} else {
		fmt.Fprintf(w, "%s predicted for %s; %d skipped\n", count(predicted, "relation"), count(len(report.Functions), "function"), len(report.Skipped))
	}
	return w.Flush()
}
