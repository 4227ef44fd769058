//go:build unix

package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
)

// In JupyterLab, d d deletes a cell, x cuts it, and m makes it Markdown.
func TestTypingOnAnOutputLeavesTheNotebookAlone(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	b.runInLab(importHelpers, `%%
var srv struct{ names []string; rows [][]int }
for range 100 {
	srv.names, srv.rows = append(srv.names, strings.Repeat("x", 64<<10)[:7]), append(srv.rows, make([]int, 1, 1024))
}
kernelext.Footprint(&srv)
kernelext.Growth[int](100)
kernelext.QuizOutput("fmt.Println(1)")
kernelext.Trace("s := []int{1}\ns = append(s, 2)\nfmt.Println(s)")`)
	const cells = `[...jupyterapp.shell.currentWidget.content.model.cells].map((cell) => cell.type).join()`
	before := b.value(cells)
	for _, part := range []string{
		".slicelab-treemap button[title^='srv.names']", ".slicelab-treemap button[title^='srv.names[*]']", ".slicelab-treemap b",
		".slicelab-treemap button:not([title])", liveChart, ".slicelab-chart [role=checkbox]", ".slicelab-quiz button",
		".slicelab-stepper button", ".slicelab-stepper input", ".slicelab-pane",
	} {
		b.click(part)
		b.nextFrame()
		b.do(chromedp.KeyEvent("ddxm"))
		b.expectValue("the cells after typing on "+part, cells, before)
	}
	b.click(".jp-InputPrompt")
	b.do(chromedp.KeyEvent("dd"))
	b.until(cells + ` == "code"`)
}
