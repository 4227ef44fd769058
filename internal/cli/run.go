package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/lab/publish"
	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

const runHelp = `Execute a notebook on the slicelab kernel. HTML output is one file that is interactive with no network.
OUT.slides.html is such a file as a deck, divided by the cells' slide types, or else at its headings.
Markdown has its pictures in the folder OUT_files.
All three obey the cell tags remove-cell, remove-input, remove-output and hide-input.

If a cell fails, it is named, nothing is written, and the exit status is 1. Cells have no input to read.
If OUT is saved by somebody else during the run, it is kept, and the result goes beside it.`

// runFormat finds the ending that chooses what run writes.
var runFormat = regexp.MustCompile(`\.(?:ipynb|slides\.html|html|md)$`)

func (a app) run() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run IN.ipynb -o OUT.ipynb|OUT.html|OUT.slides.html|OUT.md",
		Short:   "Execute a notebook without a browser",
		Long:    runHelp,
		Example: "  slicelab run notebooks/01-tour.ipynb -o tour.html\n  slicelab run talk.ipynb -o talk.slides.html",
		Args:    cobra.ExactArgs(1),
	}
	p := publishingFlags(cmd, "the file to write: .md, .slides.html, .ipynb or .html")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := a.runNotebook(cmd, args[0], p)
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), "Wrote", p.output)
		}
		return err
	}
	return notWithinItself(cmd)
}

func (a app) runNotebook(cmd *cobra.Command, path string, p *publishing) error {
	format := runFormat.FindString(strings.ToLower(p.output))
	if format == "" {
		return errors.New("give an output with -o that ends in .md, .slides.html, .ipynb or .html")
	}
	out, err := safefile.Reserve(p.output) // before the input is read, which may be the same file
	if err != nil {
		return err
	}
	saved, l, err := a.readyFor(cmd, path)
	if err != nil {
		return err
	}
	p.Convert, p.Log, p.Notes = l.jupyter.Convert, cmd.ErrOrStderr(), format == ".slides.html"
	reveal, err := publish.FindReveal(l.Root)
	if p.Notes && err != nil {
		return err
	}
	cells := saved[0].Cells
	data, err := l.executeAs(cmd, saved[0], path, jupyter.Run{OnCell: func(i int) {
		name := cells[i].FirstLine()
		if cells[i].Removed() { // this may be printed into a cell that is published
			name = "(not published)"
		}
		cmd.PrintErrf("[%d/%d] %s\n", i+1, len(cells), name)
	}})
	if err != nil {
		return err
	}
	if format == ".ipynb" { // this may be the author's only copy, so nothing is removed
		return out.Write(data)
	}
	nb, err := publish.Open(data, path, p.Options)
	switch {
	case err != nil:
	case format == ".md":
		return nb.WriteMarkdown(cmd.Context(), p.output, out.Write)
	case format == ".html":
		data, err = nb.Page(cmd.Context(), l.scripts())
	default:
		data, err = nb.Slides(cmd.Context(), l.scripts(), reveal)
	}
	if err != nil {
		return err
	}
	return out.Write(data)
}
