package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/lab/notebook"
)

func (a app) check() *cobra.Command {
	return &cobra.Command{
		Use:   "check NB.ipynb...",
		Short: "Execute notebooks again and compare with their saved results",
		Long: "Execute notebooks again and compare the text of their results with what is saved in them.\n" +
			"Pictures, addresses and timings are not compared. The notebooks, and the files that they saved before, are not changed.",
		Example: "  slicelab check notebooks/*.ipynb",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			saved := make([]*notebook.Notebook, len(paths))
			for i, path := range paths {
				if saved[i], err = readNotebook(path); err != nil {
					return err
				}
			}
			l, err := a.ready(cmd)
			if err != nil {
				return err
			}
			failures := 0
			for i, path := range paths {
				changes, err := l.changes(cmd, saved[i], path)
				switch {
				case cmd.Context().Err() != nil:
					return cmd.Context().Err()
				case err != nil:
					fmt.Fprintln(cmd.OutOrStdout(), "FAIL", err)
				case changes == nil:
					fmt.Fprintln(cmd.OutOrStdout(), "ok  ", path)
					continue
				}
				failures++
				for _, change := range changes {
					fmt.Fprintf(cmd.OutOrStdout(), "FAIL %s: %s\n", path, change)
				}
			}
			if failures > 0 {
				return fmt.Errorf("%d of %d notebooks did not give their saved results", failures, len(paths))
			}
			return nil
		},
	}
}

func (l lab) changes(cmd *cobra.Command, saved *notebook.Notebook, path string) ([]string, error) {
	executed, err := l.executeAs(cmd, saved, path, jupyter.Run{Env: []string{"SLICELAB_KEEP_FILES=1"}})
	if err != nil {
		return nil, err
	}
	fresh, err := notebook.Parse(executed)
	if err != nil {
		return nil, err
	}
	return notebook.Compare(saved, fresh), nil
}
