package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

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

func (l lab) scripts() page.Scripts { return page.Scripts{ECharts: l.ECharts(), Model: l.Model()} }

// writeRun writes the notebook that was read from path and executed, in the format that output ends in.
func (l lab) writeRun(cmd *cobra.Command, executed []byte, path, output string, out safefile.Destination) error {
	format := strings.ToLower(filepath.Ext(output))
	if format == ".ipynb" { // this may be the author's only copy, so no tag removes anything
		return out.Write(executed)
	}
	nb, err := publish.Open(executed, path, l.publishing(cmd))
	if err != nil {
		return err
	}
	if format == ".md" {
		return nb.WriteMarkdown(cmd.Context(), output, out.Write)
	}
	html, err := nb.Page(cmd.Context(), l.scripts())
	if err != nil {
		return err
	}
	return out.Write(html)
}
