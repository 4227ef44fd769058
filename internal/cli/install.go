package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/lab/setup"
)

func (a app) setupCommands() []*cobra.Command {
	return []*cobra.Command{
		a.setupCommand("install", "Set up the kernel and JupyterLab, and open nothing", setup.Installer.Install),
		a.setupCommand("uninstall", "Remove what set-up made, and keep all notebooks", setup.Installer.Uninstall),
		a.setupCommand("doctor", "Say what was found and what to fix", setup.Installer.Doctor),
	}
}

type setupAction func(setup.Installer, context.Context, io.Writer) error

func (a app) setupCommand(use, short string, run setupAction) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		Long: short + ".\n\nSLICELAB_HOME is where slicelab installs, " +
			"and JUPYTER_DATA_DIR is where the kernelspec goes.",
	}
	allUsers := cmd.Flags().Bool("all-users", false,
		"the read-only installation that all users share, by default in /opt/slicelab")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		in, err := setup.Locate(*allUsers, a.files, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		return run(in, cmd.Context(), cmd.OutOrStdout())
	}
	return cmd
}
