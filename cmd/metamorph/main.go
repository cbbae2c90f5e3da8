// Metamorph tests numeric code when nobody knows the right answer.
//
// Run "metamorph help" for its commands.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// errReported is returned by a command that ran well and has printed
// findings, violations or a missed threshold.
var errReported = errors.New("there is something to report")

// version is set by the linker in a release.
var version string

func main() { os.Exit(run()) }

func run() int {
	paceCollections()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	err := rootCommand().ExecuteContext(ctx)
	switch {
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "metamorph: interrupted")
		return 2
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	}
	fmt.Fprintln(os.Stderr, "metamorph:", err)
	return 2
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "metamorph",
		Short: "Test numeric code when nobody knows the right answer",
		Long: `Metamorph tests numeric code when nobody knows the right answer. It relies on
metamorphic relations, such as that shuffling some numbers must not change their
variance. To start, run "metamorph check ./..." in a Go module.

Exit status: 0 if there is nothing to report, 1 for findings or a missed threshold,
and 2 if the command could not run.`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = cmp.Or(version, info.Main.Version)
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
	})
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Test a package or a change:", checkCommand(), diffCommand(), genCommand(), mutateCommand(), reportCommand())
	group("Look further:", coverCommand(), falsifyCommand(), perturbCommand(), efsmCommand(), oracleCommand())
	group("Study the predictor:", predictCommand(), relationsCommand(), graphCommand(), kernelCommand(), trainCommand(), evaluateCommand())
	return root
}
