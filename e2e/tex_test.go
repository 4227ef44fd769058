//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// Each line of formulas.tsv is a formula that JupyterLab's MathJax 3.2.2 takes, and the text that it shows.
func TestAPageTakesTheTeXThatJupyterLabDoes(t *testing.T) {
	t.Parallel()
	b, dir := newBrowser(t), t.TempDir()
	var cells []any
	var shown []string
	for line := range strings.Lines(read("testdata/formulas.tsv")) {
		tex, text, _ := strings.Cut(line, "\t")
		cells, shown = append(cells, proseCell("$$"+tex+"$$")), append(shown, strings.TrimSpace(text))
	}
	page := filepath.Join(dir, "tex.html")
	shared.expect(t, 0, "run", writeCells(t, filepath.Join(dir, "tex.ipynb"), cells...), "-o", page)
	b.do(chromedp.Navigate("file://" + page))
	b.until(`all("math").length > 0`)
	for i, want := range shown {
		b.expectValue(
			fmt.Sprint("formula ", i+1),
			fmt.Sprintf(
				`((e) => e.title + e.textContent.normalize("NFKC").replace(/[\s\u2061\u200b]/g, ""))(all(".slicelab-tex")[%d])`,
				i,
			),
			want,
		)
	}
}
