package jupyter

import (
	"bytes"
	"context"
	"embed"
	"os"

	"github.com/slicelab/slicelab/internal/gocode/proc"
)

//go:embed export.*.j2 export.py
var exportTemplates embed.FS

// HTML returns a notebook's cells as a fragment of a page.
func (j Jupyter) HTML(ctx context.Context, notebook []byte) ([]byte, error) {
	return j.convert(ctx, notebook, "--to=html", "--template-file=export.html.j2", "--no-prompt", "--config=export.py")
}

// Slides is [Jupyter.HTML] with the cells in the sections of reveal.js, as their slide types say.
func (j Jupyter) Slides(ctx context.Context, notebook []byte) ([]byte, error) {
	return j.convert(ctx, notebook, "--to=slides", "--template-file=export.html.j2", "--no-prompt", "--config=export.py")
}

// Markdown returns a notebook as Markdown. Of each output it takes the Markdown, or else the text.
func (j Jupyter) Markdown(ctx context.Context, notebook []byte) ([]byte, error) {
	return j.convert(ctx, notebook, "--to=markdown", "--template-file=export.md.j2", "--ExtractOutputPreprocessor.enabled=False",
		`--NbConvertBase.display_data_priority=["text/markdown","text/latex","text/plain"]`)
}

// convert runs nbconvert in a folder that holds only the templates.
func (j Jupyter) convert(ctx context.Context, notebook []byte, args ...string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "slicelab-export-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := os.CopyFS(scratch, exportTemplates); err != nil {
		return nil, err
	}
	cmd := command(ctx, j.NBConvert, append(args, "--stdin", "--stdout", "--log-level=ERROR", "--CoalesceStreamsPreprocessor.enabled=True")...)
	cmd.Dir, cmd.Stdin, cmd.Env = scratch, bytes.NewReader(notebook), utf8Env()
	return proc.Output(cmd)
}
