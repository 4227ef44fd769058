//go:build unix

package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/slicelab/slicelab/internal/doc"
)

func TestClickOnABarOpensItsFold(t *testing.T) {
	t.Parallel()
	blocks := []doc.Block{{Chart: &doc.Chart{X: "bytes", Alt: "Bars."}}}
	for _, name := range []string{"a.go:1 s", "a.go:12 s", "a.go:123 s"} {
		blocks[0].Chart.Bars = append(blocks[0].Chart.Bars, doc.Bar{Name: name, Value: 9})
		blocks = append(blocks,
			doc.Block{Fold: &doc.Fold{Summary: name + ": advice", Blocks: []doc.Block{{Text: "detail"}}}})
	}
	b := newBrowser(t)
	b.openOutputs(outputOf(blocks...))
	b.until(`all(".slicelab-area svg").length > 0`)
	b.value(`all(".slicelab-area text").find((label) => label.textContent == "a.go:12 s").id = "second"`)
	x, y := b.point("#second", 1)
	b.do(chromedp.MouseClickXY(x+60, y))
	b.until(`all("details").map((fold) => fold.open).join() == "false,true,false"`)
}
