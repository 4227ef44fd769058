// Package cli is the slicelab command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/lab/setup"
	"github.com/slicelab/slicelab/internal/serve/wire"
	"github.com/slicelab/slicelab/sim"
)

const exitInterrupted = 130

// exitStatus is the error of a command that has said all there is, and ends with that status.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// Main runs the command and returns its exit status. files holds the module's
// sources and the course.
func Main(files fs.FS, args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	a := app{files}
	root := a.lab()
	root.Use, root.Args = "slicelab", cobra.NoArgs
	root.Long = "slicelab shows what a Go slice is and why append did what it did.\n\n" +
		"With no command, it sets up what is missing and opens JupyterLab on ./notebooks."
	root.Version = fmt.Sprintf("%s (%v)", wire.Version, sim.Host())
	root.SilenceErrors, root.SilenceUsage, root.CompletionOptions.DisableDefaultCmd = true, true, true
	root.AddCommand(a.setupCommands()...)
	root.AddCommand(a.lab(), a.run(), a.check(), a.site(),
		growthCommand(), explainCommand(), classesCommand(), roundingCommand(), strategiesCommand(), verifyCommand(),
		traceCommand(), blameCommand(), profileCommand())
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	var status exitStatus
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "slicelab: interrupted")
		return exitInterrupted
	default:
		fmt.Fprintln(stderr, "slicelab:", err)
		return 1
	}
}

type app struct{ files fs.FS }

// lab is an installation that is ready for use.
type lab struct {
	setup.Home
	jupyter jupyter.Jupyter
}

func (a app) ready(cmd *cobra.Command) (lab, error) {
	in, err := setup.Locate(false, a.files, cmd.ErrOrStderr())
	if err == nil {
		err = in.Prepare(cmd.Context())
	}
	if err != nil {
		return lab{}, err
	}
	j, err := in.Jupyter()
	return lab{in.Home, j}, err
}
