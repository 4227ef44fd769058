package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/export"
	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/safefile"
)

func (a app) run() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "run IN.ipynb -o OUT.ipynb|OUT.html",
		Short: "Execute a notebook without a browser",
		Long: "Execute a notebook on the slicelab kernel. HTML output is one file that is interactive with no network.\n\n" +
			"If a cell fails, it is named, nothing is written, and the exit status is 1.",
		Example: "  slicelab run notebooks/01-tour.ipynb -o tour.html",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			nb, err := readNotebook(args[0])
			if err != nil {
				return err
			}
			format := export.FormatOf(output)
			if format != "ipynb" && format != "html" {
				return errors.New("give an output with -o that ends in .ipynb or .html")
			}
			if err := checkWritable(output); err != nil {
				return err
			}
			l, err := a.ready(cmd)
			if err != nil {
				return err
			}
			result, err := l.execute(cmd.Context(), nb, args[0])
			if err == nil && format == "html" {
				result, err = l.jupyter.HTML(cmd.Context(), result, filepath.Dir(args[0]), l.ECharts())
			}
			if err != nil {
				return err
			}
			return safefile.Write(output, result, 0o644)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the file to write: .ipynb or .html")
	return cmd
}

func readNotebook(path string) (*notebook.Notebook, error) {
	data, err := readAtMost(path, notebook.MaxBytes)
	if err != nil {
		return nil, err
	}
	nb, err := notebook.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return nb, nil
}

func (l lab) execute(ctx context.Context, nb *notebook.Notebook, path string, env ...string) ([]byte, error) {
	input, err := nb.ForKernel()
	if err != nil {
		return nil, err
	}
	executed, err := l.jupyter.Execute(ctx, input, filepath.Dir(path), env...)
	if failed := (*jupyter.CellError)(nil); errors.As(err, &failed) {
		return nil, fmt.Errorf("%s: %s failed: %s", path, nb.Name(failed.Source), failed.Cause)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return executed, nil
}
