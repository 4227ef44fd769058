package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/lab/playground"
	"github.com/slicelab/slicelab/internal/lab/publish"
	"github.com/slicelab/slicelab/internal/lab/site"
)

func (a app) site() *cobra.Command {
	var output, title string
	cmd := &cobra.Command{
		Use:   "site DIR -o OUT",
		Short: "Execute a folder of notebooks into a static site",
		Long: "Execute the notebooks in DIR, and write a site in the folder OUT: an index, a page and a download for each notebook, and a playground.\n" +
			"It works from disk or from any static host, and asks nothing of the web.\n\n" +
			"Only files that this command made are replaced or removed. If a cell fails, it is named, OUT is left as it was, and the exit status is 1.",
		Example: `  slicelab site notebooks -o public --title "Go slices"`,
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the folder to write")
	cmd.Flags().StringVar(&title, "title", "", "the site's title (default: the name of DIR)")
	langFlag(cmd)
	timeoutFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if output == "" {
			return errors.New("give the site's folder with -o")
		}
		plan, err := site.Find(args[0])
		if err != nil {
			return err
		}
		if err := publish.Folder(output).Check(plan.Files()...); err != nil {
			return err
		}
		if err := a.buildSite(cmd, plan, title, publish.Folder(output)); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "The site is ready: open", filepath.Join(output, "index.html"))
		return nil
	}
	return notWithinItself(cmd)
}

func (a app) buildSite(cmd *cobra.Command, plan site.Plan, title string, out publish.Folder) (err error) {
	saved := make([]*notebook.Notebook, len(plan.Sources))
	for i, source := range plan.Sources {
		if saved[i], err = readNotebook(source.Path); err != nil {
			return err
		}
	}
	l, err := a.ready(cmd)
	if err != nil {
		return err
	}
	s := site.New(plan, title, l.scripts())
	for i, source := range plan.Sources {
		fmt.Fprintf(cmd.ErrOrStderr(), "[%d/%d] %s\n", i+1, len(saved), source.Path)
		if err := l.addToSite(cmd, s, source, saved[i]); err != nil {
			return err
		}
	}
	fragment, err := playground.HTML()
	if err != nil {
		return err
	}
	return s.Write(out, fragment, warner(cmd))
}

func (l lab) addToSite(cmd *cobra.Command, s *site.Site, source site.Source, saved *notebook.Notebook) error {
	executed, err := l.executeAs(cmd, saved, source.Path, jupyter.Run{Code: saved.Code()})
	if err != nil {
		return err
	}
	options := l.publishing(cmd)
	options.Contained = true
	nb, err := publish.Open(executed, source.Path, options)
	if err != nil {
		return err
	}
	return s.Add(cmd.Context(), source, nb)
}
