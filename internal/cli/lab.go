package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/gocode/proc"
	"github.com/slicelab/slicelab/internal/lab/course"
	"github.com/slicelab/slicelab/internal/lab/jupyter"
)

const defaultDir = "notebooks"

func (a app) lab() *cobra.Command {
	server := jupyter.Server{Dir: defaultDir}
	cmd := &cobra.Command{
		Use:   "lab [DIR] [-- JUPYTERLAB_ARGS]",
		Short: "Set up what is missing, then open JupyterLab",
		Long: "Set up what is missing, then open JupyterLab on DIR (./notebooks).\n\n" +
			"Lessons of the course that are missing are written there, unless DIR holds only other notebooks. " +
			"No file is replaced.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, server.Extra = args[:dash], args[dash:]
			}
			if err := cobra.MaximumNArgs(1)(cmd, args); err != nil {
				return err
			}
			if server.Port < 0 || server.Port > 65535 {
				return fmt.Errorf("port %d is not between 0 and 65535", server.Port)
			}
			if len(args) == 1 {
				server.Dir = args[0]
			}
			return a.serve(cmd, server)
		},
	}
	cmd.Flags().StringVar(&server.IP, "ip", "127.0.0.1", "the address to listen on")
	cmd.Flags().IntVar(&server.Port, "port", 8888, "the port to listen on; if it is taken, a free one is used")
	cmd.Flags().BoolVar(&server.NoBrowser, "no-browser", false, "only print the address")
	cmd.Flags().BoolVar(&server.ForHub, "hub", false, "be a user's server under JupyterHub, as its Spawner.cmd")
	return cmd
}

func (a app) serve(cmd *cobra.Command, server jupyter.Server) (err error) {
	if server.ForHub {
		proc.Umask(0o077) // the machine is shared
	}
	if err := os.MkdirAll(server.Dir, 0o755); err != nil {
		return err
	}
	if server.Open, err = course.Provide(a.files, server.Dir); err != nil {
		return err
	}
	l, err := a.ready(cmd)
	if err != nil {
		return err
	}
	server.RuntimeDir = l.JupyterRuntime
	return l.jupyter.Serve(cmd.Context(), server, cmd.ErrOrStderr())
}
