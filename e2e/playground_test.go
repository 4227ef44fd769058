//go:build unix

package e2e

import (
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/slicelab/slicelab/internal/lab/playground"
	"github.com/slicelab/slicelab/internal/render/pinned"
	"github.com/slicelab/slicelab/internal/serve/export/page"
	"github.com/slicelab/slicelab/internal/testenv"
)

// servePlayground has each request for the model wait to be told whether it succeeds.
func servePlayground(t *testing.T) (address string, model chan bool) {
	body := template.HTML("<main>" + testenv.Must(playground.HTML()) + "</main>")
	html := testenv.Must(
		page.Page{
			Title: "Playground",
			Body:  body,
		}.Linked(page.Links{Style: "page.css", ECharts: pinned.ECharts.Name(), Model: page.ModelFile}),
	)
	model = make(chan bool, 1)
	routes, files := http.NewServeMux(), http.FileServer(http.Dir(shared.path("runtime")))
	routes.Handle("/"+pinned.ECharts.Name(), files)
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(html) })
	routes.HandleFunc("/page.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css")
		fmt.Fprint(w, page.Style)
	})
	routes.HandleFunc("/"+page.ModelFile, func(w http.ResponseWriter, r *http.Request) {
		if <-model {
			files.ServeHTTP(w, r)
		} else {
			http.Error(w, "not now", http.StatusServiceUnavailable)
		}
	})
	server := httptest.NewServer(routes)
	t.Cleanup(func() { close(model); server.Close() })
	return server.URL + "/", model
}

const openTab = "section:not([hidden]) "

func (b *browser) untilTabSays(text string) {
	b.Helper()
	b.until(fmt.Sprintf("all(%q)[0].innerText.includes(%q)", openTab, text))
}

func (b *browser) retype(field, text string) {
	b.Helper()
	b.click(openTab + "[name=" + field + "]")
	b.value("document.activeElement.select()")
	b.do(chromedp.KeyEvent(text))
}

func TestPlayground(t *testing.T) {
	t.Parallel()
	address, model := servePlayground(t)
	b := newBrowser(t)
	b.setWindow(1280)
	b.do(chromedp.Navigate("about:blank"))
	b.value(fmt.Sprintf(
		"location = %q",
		address+"#explain?type=int&len=512&cap=512&add=1&via=append&place=heap&go=1.26&arch=amd64",
	)) // Navigate would wait for the model
	b.untilTabSays("Loading the model")
	b.expectValue("the answer to another question shows", `document.body.innerText.includes("cap 143")`, "false")
	model <- false
	b.untilTabSays("could not be loaded")
	model <- true
	b.pressButton("Try again")
	b.untilTabSays("cap 848")
	b.until(`all("[role=status]").some((e) => e.textContent.includes("cap 848"))`)

	b.click("nav [href='#layout']")
	b.retype("type", "struct{a bool; b int32}")
	b.untilTabSays("3 B of padding")
	b.click("nav [href='#strategies']")
	b.retype("lengths", "5, 6")
	b.untilTabSays("2 slices of []*int")
	b.click("nav [href^='#explain']")
	b.untilTabSays("cap 848")
	b.retype("len", "600")
	b.retype("add", "2")
	b.untilTabSays("len: len 600 is greater than cap 512")

	b.click("nav [href='#growth']")
	b.pressButton("Log axes")
	b.retype("n", "300")
	b.untilTabSays("kernelext.LogAxes()")
	b.click(openTab + ".slicelab-changed .slicelab-chart button")
	b.until(`location.hash.includes("axes=linear") && !document.body.innerText.includes("kernelext.LogAxes()")`)
	b.pressButton("More…")
	b.retype("batch", "0")
	b.untilTabSays("per append: it must be at least 1")

	checkSharingTab(b)
	b.checkNothingLeftTheMachine()
}

func checkSharingTab(b *browser) {
	b.click("nav [href='#sharing']")
	b.untilTabSays("Step 3 of 4")
	b.until(`all("[aria-live]").some((e) => e.textContent.includes("append wrote 9 over s[3], which was 4."))`)
	b.pressButton("A third index")
	b.untilTabSays("[1 2 3 4] [2 3 9]")
	b.do(chromedp.MouseClickXY(b.point(openTab+".slicelab-changed [type=range]", 0.01)))
	b.untilTabSays("Step 1 of 4")

	b.value(`(window.heard = [], document.addEventListener("keydown", (e) => heard.push(e.key)))`)
	b.retype("code", "s := []string{`<img src=x onerror=ran=1>`}"+kb.Enter+"go clear(s)"+kb.ArrowLeft)
	b.untilTabSays("← The sandbox does not take goroutines. Trace runs any Go.")
	b.untilTabSays("Step 1 of 1")
	b.value("document.activeElement.blur()")
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	b.expectValue("the keys that reached the page", "heard", "ArrowRight")

	link := b.value("location.href")
	b.pressButton("Two appends")
	b.untilTabSays("[usr lib] [usr lib]")
	b.value(fmt.Sprintf("location = %q", link))
	b.untilTabSays("does not take goroutines")
	b.expectValue("text was run", "window.ran", "undefined")
}
