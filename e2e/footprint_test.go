//go:build unix

package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestAFootprintCanBeClickedInto(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	b.runInLab(importHelpers, `%%
var srv struct{ names []string; rows [][]int }
for range 100 {
	srv.names, srv.rows = append(srv.names, strings.Repeat("x", 64<<10)[:7]), append(srv.rows, make([]int, 1, 1024))
}
kernelext.Footprint(&srv)`)
	const shown = `all(".slicelab-treemap b")[0]?.textContent`
	b.until(shown + ` == "srv"`)
	b.click(".slicelab-treemap button[title^='srv.names']")
	b.until(shown + ` == "srv.names"`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.until(shown + ` == "srv.names[*]"`)
	contains(
		t,
		b.value(`document.activeElement.title + all(".slicelab-treemap img")[0].alt`),
		"6,552,900 B of srv.names[*] is unseen",
		"700 B used",
	)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.until(shown + ` == "srv.names"`)
	b.pressButton("srv")
	b.until(shown + ` == "srv"`)
}
