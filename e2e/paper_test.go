//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/slicelab/slicelab/internal/doc"
	converter "github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/lab/publish"
	"github.com/slicelab/slicelab/internal/render/html"
	"github.com/slicelab/slicelab/internal/serve/export/page"
	"github.com/slicelab/slicelab/internal/testenv"
)

// The outputs are made here, so that no cell need run.
func TestAPageFitsAPhoneAndPaper(t *testing.T) {
	t.Parallel()
	b, dir := newBrowser(t), t.TempDir()
	var cells []any
	for i := range 40 {
		lines := strings.Repeat("a line\n", i%7)
		view := doc.Doc{
			Title: "Heading",
			Label: "Heading",
			Blocks: []doc.Block{
				{Code: lines + strings.Repeat("long", 60)},
				{Heading: "Heading"},
				{Code: lines + "last"},
			},
		}
		cell := codeCell(lines+"// code", [][]string{nil, nil, {"hide-input"}}[i%3]...)
		cell["outputs"] = []any{
			map[string]any{
				"output_type": "display_data",
				"metadata":    struct{}{},
				"data":        map[string]string{"text/html": testenv.Must(html.Render(view, nil))},
			},
		}
		cells = append(cells, proseCell(fmt.Sprint("## Heading ", i)), cell)
	}
	saved := []byte(read(writeCells(t, filepath.Join(dir, "a.ipynb"), cells...)))
	nb := testenv.Must(publish.Open(saved, "a.ipynb",
		publish.Options{Convert: converter.Jupyter{NBConvert: jupyter("NBConvert")}.Convert}))
	path := filepath.Join(dir, "a.html")
	testenv.WriteFile(t, path, string(testenv.Must(nb.Page(t.Context(), page.Scripts{}))))

	b.do(chromedp.EmulateViewport(390, 800), chromedp.Navigate("file://"+path))
	if cut := b.value(`all("html, main *").filter((e) => e.scrollWidth > e.clientWidth + 1).length`); cut != "0" {
		t.Errorf("%s elements are wider than a phone", cut)
	}
	for i, sheet := range b.printedPages(path + ".pdf") {
		sheet = strings.TrimSpace(sheet)
		if last := sheet[strings.LastIndex(sheet, "\n")+1:]; strings.Contains(last, "Heading") {
			t.Errorf("page %d ends with %q", i+1, last)
		}
	}
}
