//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/html"
	"github.com/slicelab/slicelab/internal/render/pinned"
	"github.com/slicelab/slicelab/internal/render/plot"
	"github.com/slicelab/slicelab/internal/testenv"
)

// outputOf returns the HTML of a document made of blocks.
func outputOf(blocks ...doc.Block) string {
	return rendered(doc.Doc{Title: "A title", Label: "a label", Blocks: blocks})
}

func rendered(d doc.Doc) string { return testenv.Must(html.Render(d, plot.Figure)) }

// openOutputs shows outputs on a long page of their own, which keeps its errors in window.errors.
func (b *browser) openOutputs(outputs ...string) {
	b.Helper()
	path := filepath.Join(b.TempDir(), "outputs.html")
	testenv.WriteFile(
		b,
		path,
		`<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">`+
			`<script>errors = []; onerror = console.info = (...what) => errors.push(what.join(" "))</script>`+
			`<script>`+read(shared.path("runtime", pinned.ECharts.Name()))+`</script><body style="font:14px sans-serif">`+
			strings.Join(outputs, "\n")+`<div class="slicelab-screen" style="height:2000px"></div>`,
	)
	b.do(chromedp.Navigate("file://" + path))
}

// setWindow makes the window that wide, and 800 px high.
func (b *browser) setWindow(width int64, options ...chromedp.EmulateViewportOption) {
	b.Helper()
	b.do(chromedp.EmulateViewport(width, 800, options...))
	b.nextFrame()
}

// nextFrame waits until the page has been laid out and painted.
func (b *browser) nextFrame() {
	b.Helper()
	b.value(
		`(window.painted = false, requestAnimationFrame(() => requestAnimationFrame(() => { window.painted = true })))`,
	)
	b.until("window.painted")
}

func (b *browser) expectValue(what, expression, want string) {
	b.Helper()
	if got := b.value(expression); got != want {
		b.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func (b *browser) pressButton(text string) {
	b.Helper()
	b.until(
		fmt.Sprintf(
			`(all("#pressed").forEach((e) => e.id = ""), all("button, [role=checkbox], summary").find((e) => e.textContent == %q).id = "pressed") != ""`,
			text,
		),
	)
	b.click("#pressed")
}

// dragFinger draws a finger from a point, in ten movements.
func (b *browser) dragFinger(x, y, dx, dy float64) {
	b.Helper()
	b.do(input.DispatchTouchEvent(input.TouchStart, []*input.TouchPoint{{X: x, Y: y}}))
	for i := 1.0; i <= 10; i++ {
		b.do(input.DispatchTouchEvent(input.TouchMove, []*input.TouchPoint{{X: x + dx*i/10, Y: y + dy*i/10}}),
			chromedp.Sleep(40*time.Millisecond))
	}
	b.do(input.DispatchTouchEvent(input.TouchEnd, []*input.TouchPoint{}))
}

// printedPages prints the page, and returns the text of each sheet.
func (b *browser) printedPages(path string) []string {
	b.Helper()
	if _, err := exec.LookPath("pdftotext"); err != nil {
		testenv.Missing(b, "pdftotext is missing: install it (apt-get install poppler-utils)")
	}
	b.do(chromedp.ActionFunc(func(ctx context.Context) error {
		pdf, _, err := cdppage.PrintToPDF().Do(ctx)
		testenv.WriteFile(b, path, string(pdf))
		return err
	}))
	return strings.Split(string(testenv.Must(exec.Command("pdftotext", "-layout", path, "-").Output())), "\f")
}

func jsString(text string) []byte { return testenv.Must(json.Marshal(text)) }
