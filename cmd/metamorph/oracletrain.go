package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/emit/safefile"
	"github.com/metamorph-go/metamorph/internal/oracle"
	"github.com/metamorph-go/metamorph/internal/oracle/fit"
	"github.com/metamorph-go/metamorph/internal/oracle/model"
	"github.com/metamorph-go/metamorph/internal/oracle/subject"
)

// oracleTraining is what train reports.
type oracleTraining struct {
	File       string           `json:"file,omitempty"`
	Rows       int              `json:"rows"`
	Inputs     []string         `json:"inputs"`
	Outputs    []oracle.Quality `json:"outputs"`
	FalseAlarm float64          `json:"false_alarm"`
	HeldOut    model.Tally      `json:"held_out"`
	Notes      []string         `json:"notes,omitempty"`
}

func oracleTrainCommand() *cobra.Command {
	var trainers strings.Builder
	for _, t := range fit.Trainers() {
		fmt.Fprintf(&trainers, "\n  %-13s %s", t.Name, t.Doc)
	}
	cmd := &cobra.Command{
		Use:   "train (--data CSV --target COLUMN | --func NAME [PKG]) --out FILE",
		Short: "Learn an oracle from a CSV file or a trusted function",
		Long: `Train learns to predict each target from the other columns of a CSV file, or the
results of a Go function from its arguments. Rows that the networks never saw set
the tolerance. If that is too wide to be of use, train says so, saves nothing
and exits with status 1.

The trainers are:` + trainers.String(),
		Example: `  metamorph oracle train --data log.csv --target premium --ignore customer --out premium.oracle
  metamorph oracle train --func Payment --range rate=0.01..0.15 --range months=12,24,60 --out payment.oracle ./loan`,
		Args: oracleOneSource,
	}
	var roles oracle.Roles
	flags := cmd.Flags()
	data, out := flags.String("data", "", "learn from this CSV `file`, or - for standard input"), flags.String("out", "", "write the oracle to `file`")
	flags.StringSliceVar(&roles.Targets, "target", nil, "the `columns` that hold outputs")
	flags.StringSliceVar(&roles.Ignored, "ignore", nil, "`columns` that are neither inputs nor outputs")
	flags.StringSliceVar(&roles.Categorical, "categorical", nil, "`columns` whose numbers are only codes")
	ranges := flags.StringArray("range", nil, "draw an argument from `name=lo..hi` or name=a,b,c; may be repeated")
	samples := oracleNumberFlag(cmd, "samples", 10000, oracle.MinRows, 10_000_000, "learn from `n` calls of the function")
	trainerName := flags.String("trainer", fit.Best.Name, "the `name` of the trainer")
	falseAlarm := oracleNumberFlag(cmd, "false-alarm", 0, 1e-6, 0.5, "the `share` of right rows that may be called wrong (default 0.01, or 0.02 if that misses far fewer wrong rows)")
	maxBlind := oracleNumberFlag(cmd, "max-blind", oracle.MaxBlind, 0, 1, "save no oracle that misses more than this `share` of swapped outputs")
	effort, config := oracleEffortFlag(cmd), runFlags(cmd)
	asJSON, seed, jobs := jsonFlag(cmd), seedFlag(cmd), jobsFlag(cmd)
	cmd.MarkFlagsRequiredTogether("data", "target")
	cmd.MarkFlagsMutuallyExclusive("data", "range")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if *out == "" {
			return errors.New("give --out FILE for the oracle")
		}
		trainer, err := fit.Named(*trainerName)
		if err := errors.Join(err, safefile.Check(*out, oracle.Owns)); err != nil {
			return err
		}
		sample, function := new(subject.Sample), ""
		if flags.Changed("data") {
			err = oracleReadData(cmd, *data, func(name string, r io.Reader) (err error) {
				sample.Dataset, err = oracle.ReadCSV(ctx, name, r, roles)
				return err
			})
		} else {
			err = subject.Use(ctx, *config, args, func(f *subject.Function) (err error) {
				function = f.Short
				sample, err = f.Sample(ctx, *ranges, *samples, *seed)
				return err
			})
		}
		if err != nil {
			return err
		}
		for _, note := range sample.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), note)
		}
		o, qualities, err := oracle.Train(ctx, sample.Dataset, oracle.Options{Trainer: trainer, FalseAlarm: *falseAlarm, Effort: *effort, Seed: *seed, Jobs: *jobs})
		if err != nil {
			return err
		}
		o.Function, o.Declined = function, sample.Declined
		report := oracleTrainingOf(sample.Dataset, o, qualities)
		status := report.review(cmd.ErrOrStderr(), *maxBlind)
		if status == nil {
			if err := oracle.Save(*out, o); err != nil {
				return err
			}
			report.File = *out
		}
		if *asJSON {
			if err := printJSON(cmd.OutOrStdout(), report); err != nil {
				return err
			}
		} else if status == nil {
			report.print(cmd.OutOrStdout())
		}
		return status
	}
	return cmd
}

func oracleTrainingOf(d *oracle.Dataset, o *model.Oracle, qualities []oracle.Quality) *oracleTraining {
	r := &oracleTraining{Rows: len(d.X), Outputs: qualities, HeldOut: o.HeldOut, Notes: d.Notes}
	for _, in := range o.Inputs {
		r.Inputs = append(r.Inputs, in.Name)
	}
	for _, q := range qualities {
		r.FalseAlarm += q.FalseAlarm
	}
	return r
}

// review prints what is wrong with the oracle, and returns errReported if it is not worth saving.
func (r *oracleTraining) review(w io.Writer, maxBlind float64) (status error) {
	if least := 1 / float64(r.HeldOut.Rows()+1); least > r.FalseAlarm {
		fmt.Fprintf(w, "%d held-out rows cannot vouch for false alarms below %s\n", r.HeldOut.Rows(), oraclePercent(least))
	}
	for _, q := range r.Outputs {
		if q.Blind > maxBlind {
			status = errReported
			fmt.Fprintf(w, "%s cannot be learned well enough, so no oracle was saved: it would miss %s of outputs that belong to other rows.\n"+
				"It may depend on something that is not among the inputs, be noisy, or need more rows or narrower ranges.\n", q.Output, oraclePercent(q.Blind))
		}
	}
	return status
}

func (r *oracleTraining) print(w io.Writer) {
	fmt.Fprintf(w, "learned from %d rows of %s\n", r.Rows, strings.Join(r.Inputs, ", "))
	for _, q := range r.Outputs {
		var kinds []string
		if q.Classes > 0 {
			kinds = append(kinds, count(q.Classes, "exact value"))
		}
		if q.Tolerance > 0 {
			kinds = append(kinds, fmt.Sprintf("a number with a typical tolerance of ± %.2g (%s)", q.Tolerance, oraclePercent(q.Relative)))
		}
		fmt.Fprintf(w, "%s: %s; misses %s of swapped outputs\n", q.Output, strings.Join(kinds, " or "), oraclePercent(q.Blind))
	}
	fmt.Fprintf(w, "set for at most %s false alarms; held-out rows: %v\nwrote %s\n", oraclePercent(r.FalseAlarm), r.HeldOut, r.File)
}
