package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/load"
	"github.com/metamorph-go/metamorph/internal/oracle"
	"github.com/metamorph-go/metamorph/internal/oracle/model"
	"github.com/metamorph-go/metamorph/internal/oracle/subject"
)

// oracleUse holds the flags of the commands that apply an oracle to a function.
type oracleUse struct {
	path    *string
	config  *load.Config
	effects *bool
	calls   *int
	seed    *uint64
}

func oracleUseFlags(cmd *cobra.Command) oracleUse {
	return oracleUse{
		cmd.Flags().String("model", "", "the oracle's `file`"), packageFlags(cmd), effectsFlag(cmd),
		oracleNumberFlag(cmd, "samples", 5000, 1, 10_000_000, "call the function `n` times"), seedFlag(cmd),
	}
}

// load reads the oracle. Without --func, the function is the one of the name that it was trained on.
func (u oracleUse) load() (*model.Oracle, error) {
	if *u.path == "" {
		return nil, errors.New(`give --model FILE, which "metamorph oracle train" writes`)
	}
	o, err := oracle.Load(*u.path)
	if err == nil && u.config.Func == nil && o.Function != "" {
		u.config.Func, err = regexp.Compile(`\b` + regexp.QuoteMeta(o.Function) + `$`)
	}
	return o, err
}

func oracleJudgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "judge --model FILE (--data CSV | [--func NAME] PKG)",
		Short: "Say which outputs of a CSV file or a function are wrong",
		Long: `Judge calls each row ok, wrong, or unknown if its inputs lie outside what the oracle
learned. It reads the rows of a CSV file, or calls a function on fresh inputs.

An oracle calls a small share of right rows wrong. For a file, the exit status is 1
if any row is wrong. For a function, or with --allow-false-alarms, it is 1 only if
more are wrong than false alarms explain.`,
		Example: `  metamorph oracle judge --model premium.oracle --data new.csv
  metamorph oracle judge --model payment.oracle --func Payment ./loan`,
		Args: oracleOneSource,
	}
	use, asJSON := oracleUseFlags(cmd), jsonFlag(cmd)
	data := cmd.Flags().String("data", "", "judge this CSV `file`, or - for standard input")
	targets := cmd.Flags().StringSlice("target", nil, "the `columns` that hold the outputs, if not named as in training")
	lenient := cmd.Flags().Bool("allow-false-alarms", false, "exit with 0 if false alarms explain the wrong rows")
	show := oracleNumberFlag(cmd, "show", 20, 0, 1<<30, "print at most `n` wrong rows, and as many unknown ones")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o, err := use.load()
		if err != nil {
			return err
		}
		p := &oraclePrinter{w: bufio.NewWriterSize(cmd.OutOrStdout(), 1<<16), oracle: o, json: *asJSON, show: *show}
		var failure string
		if cmd.Flags().Changed("data") {
			err = oracleReadData(cmd, *data, func(name string, r io.Reader) error {
				p.file = name
				return oracle.JudgeCSV(cmd.Context(), o, name, r, *targets, p.row)
			})
			if p.tally.Exceeds(o.HeldOut) {
				failure = model.TooManyWrong
			}
		} else {
			err = subject.Use(cmd.Context(), *use.config, args, *use.effects, func(f *subject.Function) (err error) {
				failure, err = f.Judge(cmd.Context(), o, *use.calls, *use.seed, p.row)
				return err
			})
		}
		if err != nil {
			return err
		}
		if err := p.finish(failure); err != nil {
			return err
		}
		if failure != "" || p.file != "" && p.tally.Wrong > 0 && !*lenient {
			return errReported
		}
		return nil
	}
	return cmd
}

// An oraclePrinter prints rows as they come, since there may be millions.
type oraclePrinter struct {
	w      *bufio.Writer
	oracle *model.Oracle
	file   string // empty for a function
	json   bool
	show   int
	tally  model.Tally
	quoted map[string][]byte
}

func (p *oraclePrinter) row(r *oracle.Row) {
	p.tally.Count(r.Ruling)
	switch {
	case p.json:
		_, _ = p.w.Write(p.appendRow(p.w.AvailableBuffer(), r)) // Flush reports any error
	case r.Ruling == model.RuledUnknown && p.tally.Unknown <= p.show, r.Ruling >= model.RuledWrong && p.tally.Wrong <= p.show:
		if p.file != "" {
			fmt.Fprintf(p.w, "%s:%d: ", p.file, r.Line)
		}
		fmt.Fprintf(p.w, "%v: %s\n", r.Ruling, p.oracle.Explain(r.X, r.Y, r.Judgement))
	}
}

func (p *oraclePrinter) appendRow(b []byte, r *oracle.Row) []byte {
	if p.tally.Rows() == 1 {
		b = append(b, `{"rows": [`...)
	} else {
		b = append(b, ',')
	}
	b = strconv.AppendInt(append(b, "\n  "+`{"row": `...), int64(p.tally.Rows()), 10)
	b = append(append(append(b, `, "verdict": "`...), r.Ruling.String()...), `", "expected": `...)
	b = p.appendOutputs(b, r.Expected)
	if r.Reason != "" {
		b = p.appendText(append(b, `, "reason": `...), r.Reason)
	}
	if p.file == "" {
		b = p.appendObject(append(b, `, "input": `...), r.X, func(i int) (string, []string) { return p.oracle.Inputs[i].Name, p.oracle.Inputs[i].Levels })
		b = p.appendOutputs(append(b, `, "actual": `...), r.Y)
	}
	return append(b, '}')
}

func (p *oraclePrinter) appendOutputs(b []byte, y []float64) []byte {
	switch len(y) {
	case 0:
		return append(b, "null"...)
	case 1:
		return p.appendValue(b, p.oracle.Outputs[0].Levels, y[0])
	}
	return p.appendObject(b, y, func(i int) (string, []string) { return p.oracle.Outputs[i].Name, p.oracle.Outputs[i].Levels })
}

func (p *oraclePrinter) appendObject(b []byte, values []float64, column func(i int) (name string, levels []string)) []byte {
	opening := "{"
	for i, value := range values {
		name, levels := column(i)
		b = append(p.appendText(append(b, opening...), name), ": "...)
		b, opening = p.appendValue(b, levels, value), ", "
	}
	return append(b, '}')
}

func (p *oraclePrinter) appendValue(b []byte, levels []string, value float64) []byte {
	if levels != nil {
		return p.appendText(b, model.Spell(levels, value))
	}
	return strconv.AppendFloat(b, value, 'g', -1, 64)
}

func (p *oraclePrinter) appendText(b []byte, text string) []byte {
	if p.quoted[text] == nil {
		if p.quoted == nil || len(p.quoted) > 1<<12 {
			p.quoted = map[string][]byte{}
		}
		p.quoted[text], _ = json.Marshal(text) // a string always can be
	}
	return append(b, p.quoted[text]...)
}

func (p *oraclePrinter) finish(failure string) error {
	t := p.tally
	if p.json {
		if t.Rows() == 0 {
			fmt.Fprint(p.w, `{"rows": [`)
		}
		fmt.Fprintf(p.w, "\n], \"ok\": %d, \"wrong\": %d, \"unknown\": %d, \"failure\": %s}\n", t.OK, t.Wrong, t.Unknown, p.appendText(nil, failure))
		return p.w.Flush()
	}
	if hidden := max(0, t.Wrong-p.show) + max(0, t.Unknown-p.show); hidden > 0 {
		fmt.Fprintf(p.w, "and %d more; --show or --json lists them\n", hidden)
	}
	fmt.Fprintf(p.w, "%s: %v\n", count(t.Rows(), "row"), t)
	if held := p.oracle.HeldOut; failure != "" {
		fmt.Fprintln(p.w, failure)
	} else if t.Wrong > 0 {
		fmt.Fprintf(p.w, "so few may be false alarms: the oracle called %d of %d right rows wrong in training\n", held.Wrong, held.Rows())
	}
	return p.w.Flush()
}

func oracleGenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gen --model FILE [--func NAME] [PKG]",
		Short: "Write a Go test that judges a function",
		Long: `Gen writes a test beside a function that does what "oracle judge" does. The file
holds the oracle, and needs only the standard library.`,
		Example: `  metamorph oracle gen --model payment.oracle --func Payment ./loan && go test ./loan`,
	}
	use := oracleUseFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o, err := use.load()
		if err != nil {
			return err
		}
		return subject.Use(cmd.Context(), *use.config, args, *use.effects, func(f *subject.Function) error {
			path, err := f.WriteTest(cmd.Context(), *use.config, o, *use.calls, *use.seed)
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), "wrote", path)
			}
			return err
		})
	}
	return cmd
}
