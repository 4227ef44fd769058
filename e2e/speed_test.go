//go:build unix

package e2e

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}

const growthCell = "kernelext.Growth[int](2000 + s[2]%2)"

const chartCell = `type row struct{ Size, N, Bytes int }
var rows []row
for i := range 1000 {
	rows = append(rows, row{8 << (i % 5), i / 5, i * (8 << (i % 5)) + s[2]%2})
}
kernelext.Chart(rows, "N", "Bytes", kernelext.By("Size"))`

// timed runs code in a cell whose source was never built before.
func timed(k kernel, imports, code string) time.Duration {
	start := time.Now()
	k.run("ok", fmt.Sprintf("%s\n%%%%\ns := []int{1, 2, %d}\n%s", imports, start.UnixNano(), code))
	return time.Since(start)
}

// BenchmarkFirstCell times the very first cell after a set-up from an empty
// home and an empty build cache, against the same cell once warm.
func BenchmarkFirstCell(b *testing.B) {
	lab := fresh(b).with("GOCACHE="+b.TempDir()).serve(b, b.TempDir()).startKernel(b, "slicelab")
	lab.await(lab.send("kernel_info_request", map[string]any{}))
	first := timed(lab, importHelpers, growthCell)
	var warm []time.Duration
	for b.Loop() {
		warm = append(warm, timed(lab, importHelpers, growthCell))
	}
	b.ReportMetric(first.Seconds()/median(warm), "first/warm")
}

// BenchmarkCells times warm cells on the slicelab kernel, interleaved with
// fmt.Println on a stock gonb kernel.
func BenchmarkCells(b *testing.B) {
	addStockKernel(b)
	s := shared.serve(b, b.TempDir())
	stock, lab := s.startKernel(b, "stock"), s.startKernel(b, "slicelab")
	const baseline = "fmt.Println(s)"
	cells := map[string]string{
		"Growth":      growthCell,
		"SizeClasses": "kernelext.SizeClasses(kernelext.Bytes(8 + s[2]%2))",
		"Chart":       chartCell,
		"Inspect":     "kernelext.Inspect(s)",
		"Memory":      `kernelext.Memory(kernelext.Named("s", s), kernelext.Named("t", s[1:2]))`,
	}
	timed(stock, "", baseline)
	timed(lab, importHelpers, growthCell)
	times := map[string][]time.Duration{}
	for b.Loop() {
		for name, code := range cells {
			times[baseline] = append(times[baseline], timed(stock, "", baseline))
			times[name] = append(times[name], timed(lab, "", code))
		}
	}
	b.ReportMetric(median(times[baseline]), "s/stock-Println")
	for name := range cells {
		b.ReportMetric(median(times[name])/median(times[baseline]), name+"/Println")
	}
}

// BenchmarkPage times an exported page from opening it until every chart is interactive.
func BenchmarkPage(b *testing.B) {
	for _, charts := range []int{5, 50} {
		b.Run(fmt.Sprint(charts, "-charts"), func(b *testing.B) {
			tab, page := newBrowser(b), filepath.Join(b.TempDir(), "page.html")
			cell := fmt.Sprintf("%%%%\nfor i := range %d { kernelext.Growth[int](2000 + i) }", charts)
			shared.expect(b, 0, "run", writeNotebook(b, page+".ipynb", importHelpers, cell), "-o", page)
			for b.Loop() {
				tab.do(chromedp.Navigate("file://" + page))
				tab.until(fmt.Sprint(chartsLive, " == ", charts))
			}
			b.ReportMetric(float64(len(read(page)))/1e6, "MB-file")
			tab.do(heapprofiler.CollectGarbage(), chromedp.ActionFunc(func(ctx context.Context) error {
				used, _, _, _, err := runtime.GetHeapUsage().Do(ctx)
				b.ReportMetric(used/1e6, "MB-script-heap")
				return err
			}))
		})
	}
}
