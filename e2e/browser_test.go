//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/slicelab/slicelab/internal/testenv"
)

const hostile = `</script><img src=x onerror="window.ran=1"> {{.}} $x^2$ {a}`

var showcase = []string{
	importHelpers + "\nimport \"github.com/slicelab/slicelab/sim\"\nconst hostile = `" + hostile + "`",
	"%%\nkernelext.Growth[int](2000)\nkernelext.Growth[*int](2000, kernelext.Go(\"1.17\", \"1.26\"))",
	"%%\nkernelext.Trace(\"s := []string{`\" + hostile + \"`}\\nfmt.Println(s)\\ns = append(s, `more`)\")",
	"%%\nkernelext.Memory(kernelext.Named(hostile+\"\\x00\\xff\", []string{\"</svg>\"}))\n" +
		"kernelext.Layout[struct{ A int `tag:\"</td>$y$\"` }]()",
}

const (
	stillsShown = `all(".slicelab-chart img").filter((e) => e.naturalWidth > 0 && e.offsetHeight > 100).length`
	chartsLive  = `all(".slicelab-chart svg").length`
)

func (b *browser) checkTextStayedText() {
	b.Helper()
	b.until(`all(".slicelab").some((e) => e.textContent.includes("The layout of"))`)
	contains(b, b.value(`all(".slicelab td").map((e) => e.textContent)`), hostile+`\x00\xff`)
	contains(b, b.value(`all(".slicelab-source")[0].textContent`), hostile)
	contains(b, b.value(`all(".slicelab").map((e) => e.textContent)`), `</td>$y$`)
	b.until(`all(".slicelab img").every((e) => e.complete && e.naturalWidth > 0)`)
	if got := b.value(`[window.ran, all(".slicelab mjx-container, .slicelab img[src=x]").length]`); got != ",0" {
		b.Errorf("text was run or typeset: %s", got)
	}
}

func (b *browser) checkInteractive() {
	b.Helper()
	b.until(chartsLive + " == 2 && " + stillsShown + " == 0")
	contains(b, b.hoverFor("512 → 848"), "guess 832", "class 49, 6,784 B", "waste 0 B")
	b.changesChart("the wheel with Ctrl", b.zoomIn)
	b.changesChart("the log button", func() { b.click(".slicelab-chart button") })

	step := func(n int) { b.until(fmt.Sprintf(`all(".slicelab-stepper")[0].textContent.includes("Step %d of")`, n)) }
	b.click(".slicelab-stepper button + button")
	step(2)
	contains(b, b.value(`all(".slicelab-stepper pre")[0].textContent`), hostile)
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	step(3)
	contains(b, b.value(`all(".slicelab-stepper")[0].textContent`), "outgrew array A")
	b.do(chromedp.KeyEvent(kb.ArrowLeft + kb.ArrowLeft))
	step(1)
	b.checkTextStayedText()
}

func (b *browser) checkNothingLeftTheMachine() {
	b.Helper()
	if outside := b.requested(func(address string) bool { return !isLocal(address) }); len(outside) > 0 {
		b.Errorf("requests left the machine: %v", outside)
	}
}

func TestInJupyterLab(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	path := b.runInLab(showcase...)
	b.until(`all(".jp-InputPrompt").some((e) => e.textContent == "[4]:")`)
	b.checkInteractive()

	b.value(`jupyterapp.shell.currentWidget.context.save().then(() => { window.saved = true })`)
	b.until("window.saved")
	b.do(chromedp.Reload())
	b.until(`!window.saved && ` + chartsLive + ` == 2 && !document.getElementById("jupyterlab-splash")`)
	b.hoverFor("512 → 848")
	b.checkNothingLeftTheMachine()
	if news := b.requested(func(address string) bool {
		return strings.Contains(address, "api/news") || strings.Contains(address, "api/update")
	}); len(news) > 0 {
		t.Errorf("asked for %v", news)
	}

	// Any change to the file voids its signature.
	sent := strings.TrimSuffix(path, ".ipynb") + "sent.ipynb"
	testenv.WriteFile(t, sent, strings.Replace(read(path), "const hostile", "const  hostile", 1))
	b.openInLab(sent)
	b.until(stillsShown + ` == 2 && all(".slicelab-stills img").length > 0`)
	b.checkTextStayedText()
	if scripts := b.value(`all(".slicelab script, .slicelab svg").length`); scripts != "0" {
		t.Errorf("the copy is trusted: %s scripts", scripts)
	}

	b.mu.Lock()
	b.refuse = "echarts"
	b.mu.Unlock()
	b.openInLab(path)
	eventually(t, "the CDN is tried", func() bool {
		return len(b.requested(func(a string) bool { return strings.Contains(a, "jsdelivr") })) > 0
	})
	b.until(stillsShown + " == 2 && " + chartsLive + " == 0")
}

func TestExportedPage(t *testing.T) {
	t.Parallel()
	b, dir := newBrowser(t), t.TempDir()
	page := filepath.Join(dir, "page.html")
	shared.expect(t, 0, "run", writeNotebook(t, filepath.Join(dir, "in.ipynb"), showcase...), "-o", page)
	if copies := strings.Count(read(page), "Licensed to the Apache Software Foundation"); copies != 1 {
		t.Errorf("%d copies of ECharts", copies)
	}
	b.do(chromedp.Navigate("file://" + page))
	b.checkInteractive()
	if others := b.requested(func(address string) bool { return address != "file://"+page }); len(others) > 0 {
		t.Errorf("the page asked for %v", others)
	}
}

func TestSeriesNamesStayText(t *testing.T) {
	t.Parallel()
	b, dir := newBrowser(t), t.TempDir()
	page := filepath.Join(dir, "page.html")
	shared.expect(t, 0, "run", "-o", page, writeNotebook(t, filepath.Join(dir, "in.ipynb"), showcase[0], `%%
a, _ := sim.Host().Growth(sim.Elem{Size: 8, Name: hostile}, sim.Workload{N: 2000})
b, _ := sim.Host().Growth(sim.Elem{Size: 1, Name: "byte"}, sim.Workload{N: 500})
kernelext.Show([]sim.Growth{a, b})`))
	b.do(chromedp.Navigate("file://" + page))
	contains(t, b.hoverFor("512 → 848"), hostile)
	contains(t, b.value(`all(".slicelab-chart [role=checkbox]").map((e) => e.textContent)`), hostile)
	b.changesChart("a click on the legend", func() { b.click(".slicelab-chart [role=checkbox]") })
	if ran := b.value("window.ran"); ran != "undefined" {
		t.Error("text was run")
	}
}
