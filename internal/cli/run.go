package cli

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/safefile"
)

func (a app) run() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "run IN.ipynb -o OUT.ipynb|OUT.html",
		Short: "Execute a notebook without a browser",
		Long: "Execute a notebook on the slicelab kernel. HTML output is one file that is interactive with no network.\n\n" +
			"If a cell fails, it is named, nothing is written, and the exit status is 1. Cells have no input to read.\n" +
			"If OUT is saved by somebody else during the run, it is kept, and the result goes beside it.",
		Example: "  slicelab run notebooks/01-tour.ipynb -o tour.html",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the file to write: .ipynb or .html")
	timeoutFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		format := strings.ToLower(filepath.Ext(output))
		if format != ".ipynb" && format != ".html" {
			return errors.New("give an output with -o that ends in .ipynb or .html")
		}
		out, err := safefile.Reserve(output) // before the input is read, which may be the same file
		if err != nil {
			return err
		}
		nb, err := readNotebook(args[0])
		if err != nil {
			return err
		}
		l, err := a.ready(cmd)
		if err != nil {
			return err
		}
		executed, err := l.execute(cmd, nb, args[0])
		if err != nil {
			return err
		}
		return l.writeRun(cmd.Context(), executed, args[0], format, out)
	}
	return cmd
}

// writeRun writes the notebook that was read from path and executed.
func (l lab) writeRun(ctx context.Context, executed []byte, path, format string, out safefile.Destination) (err error) {
	if format == ".html" {
		if executed, err = l.jupyter.HTML(ctx, executed, filepath.Dir(path), l.ECharts()); err != nil {
			return err
		}
	}
	return out.Write(executed)
}
