package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/efsm"
	"github.com/metamorph-go/metamorph/internal/efsm/draw"
	"github.com/metamorph-go/metamorph/internal/efsm/gotest"
	"github.com/metamorph-go/metamorph/internal/efsm/suite"
	"github.com/metamorph-go/metamorph/internal/emit/safefile"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

func efsmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "efsm",
		Short: "Test stateful code against a state machine",
		Long: `Efsm generates tests from an extended finite state machine. A model is
GraphWalker's JSON, or YAML or JSON in this form:

  name: account
  initial: credit
  store: {balance: 0, limit: 0}
  transitions:
    - name: w2
      from: credit
      to: overdrawn
      input: withdraw
      params: {x: [0, 10000]}
      guard: x > balance && x <= balance + limit
      action: balance = balance - x
      output: x`,
		Example: `  metamorph efsm check account.yaml
  metamorph efsm generate --write ./bank account.yaml && go test ./bank`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(efsmGenerateCommand(), efsmCheckCommand(), efsmDrawCommand(), efsmPathCommand(), efsmReachCommand())
	return cmd
}

// efsmSearch adds the flags that every search has, and makes the command call run on the model that its first argument names.
func efsmSearch(cmd *cobra.Command, o *suite.Options, run func(m *efsm.Model, args []string) error) *cobra.Command {
	seed := seedFlag(cmd)
	cmd.Flags().IntVar(&o.Budget, "budget", o.Budget, "let each search spend `n` steps on a transition without coming closer")
	cmd.Flags().IntVar(&o.MaxLength, "max-length", o.MaxLength, "allow `n` steps in one test")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if o.Seed = *seed; min(o.Budget, o.MaxLength) < 1 || o.Budget > 1e9 || o.MaxLength > 1e6 {
			return errors.New("--budget must be from 1 to 1000000000, and --max-length from 1 to 1000000")
		}
		m, err := efsm.ReadFile(args[0])
		if err != nil {
			return err
		}
		return run(m, args[1:])
	}
	return cmd
}

func efsmMethodFlag(cmd *cobra.Command, o *suite.Options) {
	cmd.Flags().Func("method", "reach transitions by this `method`: auto (the default), explore, path, reach or random", func(s string) error {
		if o.Method = suite.Method(strings.ToLower(s)); !slices.Contains(suite.Methods, o.Method) {
			return fmt.Errorf("choose from %v", suite.Methods)
		}
		return nil
	})
}

func efsmGenerate(cmd *cobra.Command, m *efsm.Model, o suite.Options) (*suite.Suite, error) {
	update, finish := progress("searching")
	defer finish()
	o.Progress = update
	return suite.Generate(cmd.Context(), m, o)
}

func efsmGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate MODEL",
		Short: "Generate a test suite from a model",
		Long: `Generate finds a sequence of calls that takes each transition. It adds tests of the
boundaries of each guard, of the variables after each transition, and for small faults
that it puts into the model. If it cannot reach a transition that the model does not
mark as blocked, it says why and exits with status 1.

With --write it saves the suite as a Go test that adds nothing to go.mod.
The first time, it also writes an adapter, which is then yours to edit.`,
		Example: `  metamorph efsm generate account.yaml
  metamorph efsm generate --write ./bank account.yaml && go test ./bank
  metamorph efsm generate --json --criteria transitions petClinic.json`,
		Args: cobra.ExactArgs(1),
	}
	o := new(suite.Defaults())
	efsmMethodFlag(cmd, o)
	asJSON := jsonFlag(cmd)
	verbose := cmd.Flags().BoolP("verbose", "v", false, "also list the checks of the variables, and what could not be tested")
	pattern := cmd.Flags().String("write", "", "write the suite as a Go test into this `package`")
	typeName := cmd.Flags().String("type", "", "bind a new adapter to the type of this `name` (default: the one whose methods fit best)")
	var config load.Config
	cmd.Flags().StringVar(&config.Tags, "tags", "", "build `tags`, separated by commas")
	cmd.Flags().Func("criteria", "a `list` from transitions, boundaries, stores and mutants (default: all)", func(s string) error {
		o.Criteria = nil
		for name := range strings.SplitSeq(strings.ToLower(s), ",") {
			c := suite.Criterion(strings.TrimSpace(name))
			if o.Criteria = append(o.Criteria, c); c != "transitions" && !slices.Contains(suite.Criteria, c) {
				return fmt.Errorf("there is no criterion %q", c)
			}
		}
		return nil
	})
	return efsmSearch(cmd, o, func(m *efsm.Model, _ []string) error {
		s, err := efsmGenerate(cmd, m, *o)
		if err != nil {
			return err
		}
		var written *gotest.Summary
		if *pattern != "" {
			config.Runs = true
			prog, err := load.Packages(cmd.Context(), config, *pattern)
			if err != nil {
				return err
			} else if len(prog.Packages) != 1 {
				return fmt.Errorf("--write needs one package, but %s matches %d", *pattern, len(prog.Packages))
			}
			if written, err = gotest.Write(cmd.Context(), config, prog.Packages[0], s, *typeName); err != nil {
				return err
			}
		}
		return efsmReport(cmd, s, *asJSON, *verbose, written)
	})
}

func efsmCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check MODEL",
		Short: "Find guards that overlap and transitions that cannot be taken",
		Long: `Check reads a model, and exits with status 1 if two guards can both be true or a
transition cannot be reached. It shows the calls that lead to the overlap, or says why
the transition is not reached.`,
		Example: `  metamorph efsm check account.yaml`,
		Args:    cobra.ExactArgs(1),
	}
	o := new(suite.Defaults())
	asJSON := jsonFlag(cmd)
	return efsmSearch(cmd, o, func(m *efsm.Model, _ []string) error {
		o.Criteria = nil
		s, err := efsmGenerate(cmd, m, *o)
		out := cmd.OutOrStdout()
		switch conflict, ok := errors.AsType[*suite.Conflict](err); {
		case ok && *asJSON:
			return cmp.Or(printJSON(out, conflict.Faults()), errReported)
		case ok:
			fmt.Fprintln(out, conflict)
			return errReported
		case err != nil:
			return err
		case *asJSON:
			return cmp.Or(printJSON(out, s.Faults()), efsmStatus(s))
		}
		efsmPrintFaults(out, s)
		return efsmStatus(s)
	})
}

func efsmDrawCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "draw MODEL",
		Short: "Draw a model with its coverage",
		Long: `Draw shows each state and transition, and marks those that no test reaches with the
reason. SVG needs no Graphviz.`,
		Example: `  metamorph efsm draw --out account.svg account.yaml
  metamorph efsm draw --format dot account.yaml | dot -Tpdf > account.pdf`,
		Args: cobra.ExactArgs(1),
	}
	o := new(suite.Defaults())
	efsmMethodFlag(cmd, o)
	format := cmd.Flags().String("format", "", "`name` of the format: svg or dot (default: that of --out, or svg)")
	file := cmd.Flags().String("out", "", "write the drawing to this `file`")
	return efsmSearch(cmd, o, func(m *efsm.Model, _ []string) error {
		if *format == "" {
			*format = strings.TrimPrefix(filepath.Ext(*file), ".")
		}
		write := draw.SVG
		switch strings.ToLower(*format) {
		case "", "svg":
		case "dot", "gv":
			write = draw.DOT
		default:
			return fmt.Errorf("unknown format %q; choose svg or dot", *format)
		}
		o.Criteria = nil
		s, err := efsmGenerate(cmd, m, *o)
		if err != nil {
			return err
		} else if *file == "" {
			return write(cmd.OutOrStdout(), s)
		}
		var drawing bytes.Buffer
		if err := write(&drawing, s); err != nil {
			return err
		}
		return safefile.Write(*file, drawing.Bytes(), safefile.Contains(draw.Mark))
	})
}

func efsmPathCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "path MODEL TRANSITION...",
		Short: "Find arguments that follow a chosen path",
		Long: `Path searches with a genetic algorithm for arguments that take the given transitions,
from the initial state. It exits with status 1 if it finds none.`,
		Example: `  metamorph efsm path account.yaml c w2`,
		Args:    cobra.MinimumNArgs(2),
	}
	o := new(suite.Defaults())
	asJSON := jsonFlag(cmd)
	return efsmSearch(cmd, o, func(m *efsm.Model, args []string) error {
		path, err := m.Path(args)
		if err != nil {
			return err
		}
		steps, err := suite.Follow(cmd.Context(), m, path, *o)
		return efsmPrintSequence(cmd, m, steps, err, *asJSON)
	})
}

func efsmReachCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "reach MODEL STATE",
		Short:   "Find a short sequence that ends in a state",
		Long:    `Reach searches for a short sequence that ends in the given state. It exits with status 1 if it finds none.`,
		Example: `  metamorph efsm reach account.yaml overdrawn`,
		Args:    cobra.ExactArgs(2),
	}
	o := new(suite.Defaults())
	efsmMethodFlag(cmd, o)
	asJSON := jsonFlag(cmd)
	return efsmSearch(cmd, o, func(m *efsm.Model, args []string) error {
		state, err := m.State(args[0])
		if err != nil {
			return err
		}
		steps, err := suite.Arrive(cmd.Context(), m, state, *o)
		return efsmPrintSequence(cmd, m, steps, err, *asJSON)
	})
}
