package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/lab/playground"
	"github.com/slicelab/slicelab/internal/lab/publish"
	"github.com/slicelab/slicelab/internal/lab/site"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

const siteHelp = `Execute the notebooks in DIR, and write a site in the folder OUT: an index, a page and a download
for each notebook, and a playground. It works from disk or from any static host, and asks nothing of the web.

Only files that this command made are replaced or removed.
If a cell fails, it is named, OUT is left as it was, and the exit status is 1.`

func (a app) site() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "site DIR -o OUT",
		Short:   "Execute a folder of notebooks into a static site",
		Long:    siteHelp,
		Example: `  slicelab site notebooks -o public --title "Go slices"`,
		Args:    cobra.ExactArgs(1),
	}
	p := publishingFlags(cmd, "the folder to write")
	title := cmd.Flags().String("title", "", "the site's title (default: the name of DIR)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if p.output == "" {
			return errors.New("give the site's folder with -o")
		}
		s, err := site.Find(args[0])
		if err != nil {
			return err
		}
		s.Title = *title
		out := publish.Folder(p.output)
		if err := out.Check(s.Planned()...); err != nil {
			return err
		}
		files, err := a.buildSite(cmd, s, p.Options)
		if err != nil {
			return err
		}
		return out.Update(files, cmd.ErrOrStderr(), func() error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "The site is ready: open", filepath.Join(p.output, "index.html"))
			return err
		})
	}
	return notWithinItself(cmd)
}

func (a app) buildSite(cmd *cobra.Command, s *site.Site, options publish.Options) (publish.Files, error) {
	paths := xslices.Map(s.Sources, func(source site.Source) string { return source.Path })
	saved, l, err := a.readyFor(cmd, paths...)
	if err != nil {
		return nil, err
	}
	s.Scripts = l.scripts()
	options.Convert, options.Log, options.Contained = l.jupyter.Convert, cmd.ErrOrStderr(), true
	for i, path := range paths {
		cmd.PrintErrf("[%d/%d] %s\n", i+1, len(paths), path)
		watch := func(cell int) { s.BeforeCell(saved[i].Cells[cell].Removed()) }
		executed, err := l.executeAs(cmd, saved[i], path, jupyter.Run{OnCell: watch})
		if err != nil {
			return nil, err
		}
		nb, err := publish.Open(executed, path, options)
		if err == nil {
			err = s.Add(cmd.Context(), nb)
		}
		if err != nil {
			return nil, err
		}
	}
	fragment, err := playground.HTML()
	if err != nil {
		return nil, err
	}
	return s.Finish(fragment)
}
