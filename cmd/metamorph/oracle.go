package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"
)

func oracleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "oracle",
		Short: "Learn a calculation from examples, and judge a new version of it",
		Long: `An oracle is a neural network that has learned a calculation from a log of its
inputs and outputs, or from a trusted Go function. It tells which outputs of a
port or a rewrite are wrong.`,
		Example: `  metamorph oracle train --data old.csv --target premium --out premium.oracle
  metamorph oracle judge --model premium.oracle --data new.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(oracleTrainCommand(), oracleJudgeCommand(), oracleGenCommand(), oracleEvaluateCommand())
	return cmd
}

// oracleReadData passes the file of --data, which may be standard input, to read.
func oracleReadData(cmd *cobra.Command, path string, read func(name string, r io.Reader) error) error {
	if path == "-" {
		return read("standard input", cmd.InOrStdin())
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(read(path, f), f.Close())
}

// oracleOneSource checks that a command was given either a file or a function.
func oracleOneSource(cmd *cobra.Command, args []string) error {
	if function := len(args) > 0 || cmd.Flags().Changed("func"); function == cmd.Flags().Changed("data") {
		return fmt.Errorf("give either --data CSV, or --func NAME and a package; see %q", cmd.CommandPath()+" --help")
	}
	return nil
}

// oracleNumberFlag adds a flag for a number from lo to hi.
func oracleNumberFlag[T int | float64](cmd *cobra.Command, name string, value, lo, hi T, usage string) *T {
	if value != 0 {
		usage += fmt.Sprintf(" (default %v)", value)
	}
	cmd.Flags().Func(name, usage, func(s string) error {
		x, err := strconv.ParseFloat(s, 64)
		if value = T(x); err != nil || float64(value) != x || value < lo || value > hi {
			return fmt.Errorf("give a number from %v to %v", lo, hi)
		}
		return nil
	})
	return &value
}

func oracleEffortFlag(cmd *cobra.Command) *float64 {
	return oracleNumberFlag(cmd, "effort", 1, 0.01, 100, "multiply the trainer's budget by `x`")
}

func oraclePercent(share float64) string {
	if share >= 0.1 {
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	return fmt.Sprintf("%.2g%%", 100*share)
}
