package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

func (a app) run() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "run IN.ipynb -o OUT.ipynb|OUT.html|OUT.slides.html|OUT.md",
		Short: "Execute a notebook without a browser",
		Long: "Execute a notebook on the slicelab kernel. HTML output is one file that is interactive with no network.\n" +
			"OUT.slides.html is such a file as a deck, divided by the cells' slide types, or else at its headings.\n" +
			"Markdown has its pictures in the folder OUT_files. All three obey the cell tags remove-cell, remove-input, remove-output and hide-input.\n\n" +
			"If a cell fails, it is named, nothing is written, and the exit status is 1. Cells have no input to read.\n" +
			"If OUT is saved by somebody else during the run, it is kept, and the result goes beside it.",
		Example: "  slicelab run notebooks/01-tour.ipynb -o tour.html\n  slicelab run talk.ipynb -o talk.slides.html",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the file to write: .md, .slides.html, .ipynb or .html")
	langFlag(cmd)
	timeoutFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if runFormat(output) == "" {
			return errors.New("give an output with -o that ends in .md, .slides.html, .ipynb or .html")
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
		return l.runTo(cmd, nb, args[0], output, out)
	}
	return notWithinItself(cmd)
}
