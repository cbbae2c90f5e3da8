package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/corpus"
	"github.com/metamorph-go/metamorph/internal/labelled"
	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/safefile"
	"github.com/metamorph-go/metamorph/predict"
)

func trainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train [--labels CSV] [--out FILE] [--graphs DIR | PKG...]",
		Short: "Learn a model from your own functions",
		Long: `Train learns a model for "predict --model" from Go packages, or from a folder
of DOT files.

Without --labels it runs every relation against the packages, as "check" does,
and learns from what holds. A labels file has a name column, and then a column
for each relation: 1 where it holds, 0 where it does not, and empty where it is
undecided.`,
		Example: `  metamorph train --corpus --out stats.model ./...
  metamorph train --graphs graphs/ --labels labels.csv --out java.model`,
	}
	out := cmd.Flags().String("out", "metamorph.model", "write the model to `file`")
	source, method, seed, jobs := trainSourceFlags(cmd), trainMethodFlag(cmd), seedFlag(cmd), jobsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		owner := safefile.Prefix(predict.ModelMark)
		if err := safefile.Check(*out, owner); err != nil {
			return err
		}
		data, err := source.read(cmd, args, *jobs)
		if err != nil {
			return err
		}
		update, finish := progress("training")
		model, skipped, err := predict.Train(cmd.Context(), data, *method, predict.Options{Seed: *seed, Jobs: *jobs, Progress: update})
		finish()
		if err != nil {
			return err
		}
		var buf bytes.Buffer
		if err := model.Write(&buf); err != nil {
			return err
		}
		if err := safefile.Write(*out, buf.Bytes(), owner); err != nil {
			return err
		}
		trainPrintSkipped(cmd.ErrOrStderr(), skipped)
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %s, learned from %s\n",
			*out, count(len(model.Relations()), "relation"), count(len(data.Examples), "function"))
		return err
	}
	return cmd
}

func trainPrintSkipped(w io.Writer, skipped []predict.Skip) {
	for _, s := range skipped {
		fmt.Fprintf(w, "skipped %s: %s\n", s.Name, s.Reason)
	}
}

func trainMethodFlag(cmd *cobra.Command) **predict.Method {
	return trainChoiceFlag(cmd, "method", predict.Methods, func(m *predict.Method) (string, string) { return m.Name, m.Doc })
}

// trainChoiceFlag adds a flag that picks one of the choices by name. The first is the default.
func trainChoiceFlag[T any](cmd *cobra.Command, flag string, choices []T, describe func(T) (name, doc string)) *T {
	var names []string
	var list string
	for _, c := range choices {
		name, doc := describe(c)
		names, list = append(names, name), list+"\n  "+name+": "+doc
	}
	chosen := choices[0]
	cmd.Flags().Func(flag, fmt.Sprintf("`name` of the %s (default %s)%s", flag, names[0], list), func(s string) error {
		i := slices.Index(names, strings.ToLower(s))
		if i < 0 {
			return fmt.Errorf("want one of %s", strings.Join(names, ", "))
		}
		chosen = choices[i]
		return nil
	})
	return &chosen
}

// A trainSource is where train and evaluate find labelled functions.
type trainSource struct {
	graphs, labels string
	corpus         bool
	relations      []string
	packages       *load.Config
}

func trainSourceFlags(cmd *cobra.Command) *trainSource {
	s := &trainSource{packages: packageFlags(cmd)}
	cmd.Flags().StringVar(&s.graphs, "graphs", "", "read graphs from the DOT files in `dir`")
	cmd.Flags().StringVar(&s.labels, "labels", "", "read labels from the CSV `file`")
	cmd.Flags().BoolVar(&s.corpus, "corpus", false, "add the functions of the built-in corpus")
	cmd.Flags().StringSliceVar(&s.relations, "relations", nil, "only the relations with these `names`, separated by commas")
	return s
}

func (s *trainSource) read(cmd *cobra.Command, patterns []string, jobs int) (data *predict.Dataset, err error) {
	switch {
	case s.labels != "":
		data, err = s.readLabelled(cmd, patterns)
	case s.graphs != "":
		err = errors.New("graphs cannot be run, so name a CSV file of their labels with --labels")
	default:
		data, err = s.run(cmd, patterns, jobs)
	}
	if err != nil {
		return nil, err
	}
	if s.corpus {
		builtIn, err := corpus.Load()
		if err != nil {
			return nil, err
		}
		data.Add(builtIn)
	}
	return s.narrow(data)
}

// narrow applies --relations.
func (s *trainSource) narrow(data *predict.Dataset) (*predict.Dataset, error) {
	if s.relations == nil {
		return data, nil
	}
	return data.Only(s.relations...)
}

func (s *trainSource) run(cmd *cobra.Command, patterns []string, jobs int) (*predict.Dataset, error) {
	config := *s.packages
	config.Dependencies = true
	prog, err := load.Packages(cmd.Context(), config, patterns...)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "running the relations of %s\n", count(len(prog.Packages), "package"))
	data, err := labelled.Run(cmd.Context(), prog, jobs)
	if err != nil {
		return nil, err
	}
	for _, b := range prog.Broken {
		fmt.Fprintf(cmd.ErrOrStderr(), "skipped %v\n", b)
	}
	return data, nil
}

func (s *trainSource) readLabelled(cmd *cobra.Command, patterns []string) (*predict.Dataset, error) {
	labels, err := os.Open(s.labels)
	if err != nil {
		return nil, err
	}
	defer labels.Close() //nolint:errcheck // only read
	all, err := s.readGraphs(cmd, patterns)
	if err != nil {
		return nil, err
	}
	data, err := predict.ReadLabels(s.labels, labels, all)
	if err != nil {
		return nil, err
	}
	if n := len(all) - len(data.Examples); n > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "left out %s with no row in %s\n", count(n, "function"), s.labels)
	}
	return data, s.keepMatching(data)
}

// keepMatching applies --func.
func (s *trainSource) keepMatching(data *predict.Dataset) error {
	if keep := s.packages.Func; keep != nil {
		data.Examples = slices.DeleteFunc(data.Examples, func(e predict.Example) bool { return !keep.MatchString(e.Graph.Name) })
		if len(data.Examples) == 0 {
			return fmt.Errorf("no labelled function matches --func %s", keep)
		}
	}
	return nil
}

// readGraphs ignores --func, since every label needs its graph.
func (s *trainSource) readGraphs(cmd *cobra.Command, patterns []string) ([]*cfg.Graph, error) {
	if s.graphs != "" {
		if len(patterns) > 0 {
			return nil, errors.New("give --graphs or packages, not both")
		}
		return cfg.ReadDir(s.graphs)
	}
	all, broken, err := predict.Query{Patterns: patterns, Tags: s.packages.Tags}.Graphs(cmd.Context())
	trainPrintSkipped(cmd.ErrOrStderr(), broken)
	return all, err
}
