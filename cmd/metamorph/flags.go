package main

import (
	"fmt"
	"regexp"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

// The flags here are shared, so that each reads the same in every command.

// packageFlags adds --func and --tags, which fill in the result.
func packageFlags(cmd *cobra.Command) *load.Config {
	c := new(load.Config)
	cmd.Flags().Func("func", "only the functions whose name matches `regexp`", func(s string) (err error) {
		c.Func, err = regexp.Compile(s)
		return err
	})
	cmd.Flags().StringVar(&c.Tags, "tags", "", "build `tags`, separated by commas")
	return c
}

// runFlags is packageFlags for a command that runs the code.
func runFlags(cmd *cobra.Command) *load.Config {
	c := packageFlags(cmd)
	c.Runs = true
	cmd.Flags().BoolVar(&c.AllowEffects, "allow-effects", false, "let the code reach files, the network and other processes, and do not confine it")
	return c
}

func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print JSON")
}

func seedFlag(cmd *cobra.Command) *uint64 {
	return cmd.Flags().Uint64("seed", 1, "seed `n` of every random choice")
}

func jobsFlag(cmd *cobra.Command) *int {
	jobs := runtime.GOMAXPROCS(0)
	cmd.Flags().Func("jobs", "run `n` jobs at a time (default: one for each core)", func(s string) (err error) {
		if jobs, err = strconv.Atoi(s); err != nil || jobs < 1 {
			return fmt.Errorf("%q is not a whole number above zero", s)
		}
		return nil
	})
	return &jobs
}
