package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/lab/setup"
)

func (a app) setupCommand(use, short string, run func(*cobra.Command, setup.Installer) error) *cobra.Command {
	var allUsers bool
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		Long: short + ".\n\nSLICELAB_HOME is where slicelab installs, and JUPYTER_DATA_DIR is where the kernelspec goes.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, err := a.installer(cmd)
			if allUsers {
				in.Home, err = setup.LocateForAllUsers()
			}
			if err != nil {
				return err
			}
			return run(cmd, in)
		},
	}
	cmd.Flags().BoolVar(&allUsers, "all-users", false, "the read-only installation that all users share, by default in /opt/slicelab")
	return cmd
}

func (a app) install() *cobra.Command {
	return a.setupCommand("install", "Set up the kernel and JupyterLab, and open nothing", func(cmd *cobra.Command, in setup.Installer) error {
		in.Retry = true
		if err := in.Install(cmd.Context()); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), `The kernel "Go (slicelab)" is ready.`)
		return nil
	})
}

func (a app) uninstall() *cobra.Command {
	return a.setupCommand("uninstall", "Remove what set-up made, and keep all notebooks", func(cmd *cobra.Command, in setup.Installer) error {
		return in.Uninstall(cmd.Context(), cmd.OutOrStdout())
	})
}

func (a app) doctor() *cobra.Command {
	return a.setupCommand("doctor", "Say what was found and what to mend", func(cmd *cobra.Command, in setup.Installer) error {
		return in.Doctor(cmd.Context(), cmd.OutOrStdout())
	})
}
