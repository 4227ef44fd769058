package jupyter

import (
	"bytes"
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"

	"github.com/slicelab/slicelab/internal/proc"
)

//go:embed export.html.j2
var exportTemplate []byte

// HTML exports a notebook as one page that asks for nothing else. echarts may be nil.
func (j Jupyter) HTML(ctx context.Context, notebook []byte, dir string, echarts []byte) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "slicelab-export-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	template := filepath.Join(scratch, "slicelab.html.j2")
	if err := os.WriteFile(template, exportTemplate, 0o644); err != nil {
		return nil, err
	}
	cmd := command(ctx, j.NBConvert, "--stdin", "--stdout", "--to=html", "--embed-images", "--log-level=ERROR", "--template-file="+template)
	cmd.Dir, cmd.Stdin, cmd.Env = dir, bytes.NewReader(notebook), utf8Env()
	page, err := proc.Output(cmd)
	if err != nil || echarts == nil || !bytes.Contains(page, []byte("slicelab-chart")) {
		return page, err
	}
	return bytes.Replace(page, []byte("<!--slicelab:echarts-->"), slices.Concat([]byte("<script>"), echarts, []byte("</script>")), 1), nil
}
