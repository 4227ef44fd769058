package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/lab/publish"
	"github.com/slicelab/slicelab/internal/plumbing/safefile"
	"github.com/slicelab/slicelab/internal/serve/export/page"
)

// langCode is the value of --lang.
type langCode string

func (l *langCode) String() string { return string(*l) }
func (l *langCode) Type() string   { return "code" }

func (l *langCode) Set(text string) error {
	code, err := publish.ParseLang(text)
	*l = langCode(code)
	return err
}

func langFlag(cmd *cobra.Command) {
	cmd.Flags().Var(new(langCode), "lang", `a page's language, such as en or zh-CN (default: "lang" in the notebook's metadata)`)
}

func warner(cmd *cobra.Command) func(line string) {
	return func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), "warning:", line) }
}

func (l lab) publishing(cmd *cobra.Command) publish.Options {
	return publish.Options{Converter: l.jupyter, Lang: cmd.Flag("lang").Value.String(), Warn: warner(cmd)}
}

func (l lab) scripts() page.Scripts {
	return page.Scripts{ECharts: l.ECharts(), Model: l.Model(), TeX: publish.Typesetter(l.Root)}
}

// runFormat returns the ending that chooses what run writes, or "".
func runFormat(output string) string {
	for _, ending := range []string{".ipynb", ".slides.html", ".html", ".md"} {
		if strings.HasSuffix(strings.ToLower(output), ending) {
			return ending
		}
	}
	return ""
}

// runTo runs the notebook that was read from path, and writes it in the format that output ends in.
func (l lab) runTo(cmd *cobra.Command, saved *notebook.Notebook, path, output string, out safefile.Destination) error {
	format, options := runFormat(output), l.publishing(cmd)
	projector, err := publish.FindProjector(l.Root)
	if options.Notes = format == ".slides.html"; options.Notes && err != nil {
		return err
	}
	executed, err := l.execute(cmd, saved, path, format != ".ipynb")
	if err != nil {
		return err
	}
	if format == ".ipynb" { // this may be the author's only copy, so no tag removes anything
		return out.Write(executed)
	}
	nb, err := publish.Open(executed, path, options)
	if err != nil {
		return err
	}
	var html []byte
	switch format {
	case ".md":
		return nb.WriteMarkdown(cmd.Context(), output, out.Write)
	case ".html":
		html, err = nb.Page(cmd.Context(), l.scripts())
	default:
		html, err = nb.Slides(cmd.Context(), l.scripts(), projector)
	}
	if err != nil {
		return err
	}
	return out.Write(html)
}
