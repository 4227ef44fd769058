//go:build unix

package e2e

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/serve/export/page"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

// The outputs of controlCells, in order.
const (
	explainOutput = iota
	growthOutput
	classesOutput
	makeOutput
)

var controlCells = []string{importHelpers + `
%%
kernelext.Explain[int](1, 1, 1)
kernelext.Growth[int](100)
kernelext.SizeClasses()
kernelext.Make[int](1, 1)`}

const sandboxCell = "%%\nkernelext.Sandbox(`s := []int{1, 2, 3, 4}\nt := s[1:3]`)"

func controlsOf(output int) string { return fmt.Sprintf(`all(".slicelab-controls")[%d]`, output) }

// set fills in an output's controls, as one edit.
func (b *browser) set(output int, values map[string]string) {
	b.Helper()
	b.until(controlsOf(output) + `.querySelector("[name]") != null`)
	b.value(
		fmt.Sprintf(
			`Object.entries(%s).map(([name, value]) => Object.assign(%s.querySelector("[name=" + name + "]"), {value})).pop()
		.dispatchEvent(new Event("input", {bubbles: true}))`,
			testenv.Must(json.Marshal(values)),
			controlsOf(output),
		),
	)
}

func (b *browser) untilControlsSay(output int, text string) {
	b.Helper()
	b.until(fmt.Sprintf("%s.innerText.includes(%q)", controlsOf(output), text))
}

func exportedPage(t testing.TB, cells ...string) *browser {
	b, page := newBrowser(t), filepath.Join(t.TempDir(), "page.html")
	shared.expect(t, 0, "run", writeNotebook(t, page+".ipynb", cells...), "-o", page)
	b.do(chromedp.Navigate("file://" + page))
	return b
}

func TestControlsInAnExportedPage(t *testing.T) {
	t.Parallel()
	b := exportedPage(t, controlCells...)
	b.set(makeOutput, map[string]string{"type": "struct{ t time.Time `" + hostile + "` }", "cap": "1e3", "arch": "386"})
	b.untilControlsSay(makeOutput, "1,000 × 20 B")
	b.untilControlsSay(makeOutput,
		"Changed here in your browser. In a cell, this is\n"+importHelpers+"\n%%\nkernelext.Make[any](1, 1000, "+
			"kernelext.Type(")
	b.set(makeOutput, map[string]string{"len": "few"})
	b.untilControlsSay(makeOutput, "len: write a whole number")
	b.value(controlsOf(makeOutput) + `.querySelector("button").click()`)
	b.until(
		controlsOf(makeOutput) + `.nextElementSibling.innerText.startsWith("make([]int, 1, 1)") && !` + controlsOf(
			makeOutput,
		) + `.innerText.includes("Changed")`,
	)
	if ran := b.value("window.ran"); ran != "undefined" {
		t.Error("a type's text was run")
	}
	checkBrowserAgreesWithCommand(b)
	b.until(`all(".slicelab-changed .slicelab-chart svg").length == 1`)
	b.checkNothingLeftTheMachine()
}

var (
	tableCell = regexp.MustCompile(`(?s)<td[^>]*>(.*?)</td>`)
	htmlTag   = regexp.MustCompile(`<[^>]*>`)
)

func checkBrowserAgreesWithCommand(b *browser) {
	random := rand.New(rand.NewSource(1))
	pick := func(items ...string) string { return items[random.Intn(len(items))] }
	for i := range 30 {
		length := random.Intn(1 << random.Intn(20))
		values := map[string]string{
			"type": pick("byte", "*int", "string", "[3]int16", "time.Time", "struct{ok bool; p *int; n [9]int32}",
				"netip.Addr", "[5000]any"),
			"go":   (sim.Oldest + sim.Release(random.Intn(int(sim.Newest-sim.Oldest+1)))).String(),
			"arch": pick("amd64", "386", "arm", "arm64", "s390x"),
		}
		if values["type"] == "[5000]any" {
			length %= 1000 // so that it fits a 32-bit machine
		}
		output, args := i%3, []string{[]string{"explain", "growth", "classes"}[i%3], "--format=html"}
		switch output {
		case explainOutput:
			values["len"], values["cap"], values["add"] = strconv.Itoa(length), strconv.Itoa(
				length+random.Intn(3),
			), strconv.Itoa(1+random.Intn(length+1))
			values["place"] = pick("heap", "stack", "returned")
		case growthOutput:
			values["n"], values["batch"] = strconv.Itoa(length+1), pick("1", "7")
		}
		for name, value := range values {
			args = append(args, "--"+name+"="+value)
		}
		_, view, _ := strings.Cut(shared.expect(b, 0, args...), `<div class="slicelab `)
		var want []string
		for _, cell := range tableCell.FindAllStringSubmatch(view, -1) {
			want = append(want, html.UnescapeString(htmlTag.ReplaceAllString(cell[1], "")))
		}
		b.value(controlsOf(output) + `.querySelector(".slicelab-changed").replaceChildren()`)
		b.set(output, values)
		cells := controlsOf(output) + `.querySelectorAll(".slicelab-changed td")`
		b.until(cells + ".length > 0")
		if diff := cmp.Diff(
			want,
			strings.Split(b.value("[..."+cells+`].map((td) => td.textContent).join("\n")`), "\n"),
		); diff != "" {
			b.Errorf("%v (-command +browser):\n%s", args, diff)
		}
	}
}

func TestControlsInJupyterLab(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	path := b.runInLab(controlCells...)
	b.until(`all(".slicelab-controls [name=type]").length == 4`)
	b.value(`jupyterapp.shell.currentWidget.sessionContext.shutdown().then(() => { window.noKernel = true })`)
	b.until("window.noKernel")
	if loaded := b.requested(func(address string) bool { return strings.Contains(address, page.ModelFile) }); len(
		loaded,
	) > 0 {
		t.Errorf("the model was loaded before its first use: %v", loaded)
	}

	// Typed as a reader types: these digits and letters are JupyterLab's shortcuts too.
	b.click(".slicelab-controls [name=add]")
	b.do(chromedp.KeyEvent("00"))
	b.untilControlsSay(explainOutput, "Append 100 to a []int of len 1, cap 1: cap 112")
	b.value(`jupyterapp.shell.currentWidget.context.save().then(() => { window.saved = true })`)
	b.until("window.saved")
	if saved := read(path); len(saved) > 400_000 || strings.Contains(saved, "Append 100 to") {
		t.Errorf("the notebook of %d B holds the model or the change", len(saved))
	}

	b.mu.Lock()
	b.refuse = page.ModelFile
	b.mu.Unlock()
	b.do(network.SetCacheDisabled(true), chromedp.Reload())
	b.until("!window.saved")
	b.set(explainOutput, map[string]string{"add": "100"})
	b.untilControlsSay(explainOutput, "This is the saved output.")
	b.until(controlsOf(explainOutput) + `.nextElementSibling.innerText.startsWith("Append 1 to")`)
	b.checkNothingLeftTheMachine()
}

// Jupyter serves the model under one name, and says nothing of how long to keep it.
func TestModelIsFreshAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	var release atomic.Int64
	output := rendered(doc.Doc{Title: "A title", Controls: &doc.Controls{Fields: []doc.Field{{Name: "n"}}}})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n := release.Load(); strings.HasSuffix(r.URL.Path, page.ModelFile) {
			script := fmt.Sprintf(`slicelabModel = async () => () => ({html: "release %d"})`, n)
			http.ServeContent(w, r, page.ModelFile, time.Date(2020+int(n), 1, 1, 0, 0, 0, 0, time.UTC),
				strings.NewReader(script))
			return
		}
		fmt.Fprint(
			w,
			`<!doctype html><script id="jupyter-config-data" type="application/json">{"baseUrl": "/"}</script>`,
			output,
		)
	}))
	defer server.Close()
	b := newBrowser(t)
	for n := range int64(2) {
		release.Store(n)
		b.do(chromedp.Navigate(fmt.Sprint(server.URL, "/", n)))
		b.set(0, map[string]string{"n": "1"})
		b.untilControlsSay(0, "release ")
		b.expectValue("the model", `all(".slicelab-changed")[0].innerText`, fmt.Sprint("release ", n))
	}
}

func TestModelIsSmall(t *testing.T) {
	t.Parallel()
	script := read(shared.path("runtime", page.ModelFile))
	packed := script[strings.LastIndex(script, `, "`)+3 : strings.LastIndex(script, `"`)]
	module := testenv.Must(base64.StdEncoding.DecodeString(packed))
	testenv.Must(gzip.NewReader(strings.NewReader(string(module))))
	if t.Logf("%d B", len(module)); len(module) > 3_900_000 {
		t.Errorf("the module is %d B compressed: the limit is 3.9 MB", len(module))
	}
}

// BenchmarkRedraw times a change of a control until its picture is on the page, chart and all.
func BenchmarkRedraw(b *testing.B) {
	tab := exportedPage(b, controlCells[0], sandboxCell)
	tab.until(`all(".slicelab-controls [name=go]").length == 5`)
	for name, c := range map[string]struct {
		output              int
		field, drawn, value string
	}{
		"Explain": {explainOutput, "add", "img", "%d"}, "Growth": {growthOutput, "n", "svg", "%d"}, "SizeClasses": {classesOutput, "type", "td", "%d"}, "Make": {makeOutput, "cap", "img", "%d"},
		"Sandbox40": {makeOutput + 1, "code", "svg", "func add(s []int, x int) []int {\nreturn append(s, x)\n}\n" +
			"s := []int{%d}\nt := s\n" +
			strings.Repeat("t = add(s, 1)\ns = append(t[:1], 2, 3)\nfmt.Println(s, t)\n", 12)},
		"Sandbox": {makeOutput + 1, "code", "svg", "s := []int{1, 2, 3, 4}\nt := s[1:3]\nt = append(t, %d)\nfor i " +
			":= range 3 {\nt = append(t, i)\n}\nu := slices.Clone(t)\ncopy(u, s)\nfmt.Println(s, t, u)"},
	} {
		b.Run(name, func(b *testing.B) {
			var times []float64
			for n := 2000; b.Loop(); n++ {
				tab.value(fmt.Sprintf(`(async (root) => {
					window.took = 0;
					const start = performance.now(), shown = root.querySelector(".slicelab-changed"), old = shown.firstChild;
					const drawn = new Promise((done) => new MutationObserver((_, self) => {
						if (shown.firstChild != old && shown.querySelector(%q)) done(self.disconnect());
					}).observe(shown, {childList: true, subtree: true}));
					Object.assign(root.querySelector("[name=%s]"), {value: %q}).dispatchEvent(new Event("input", {bubbles: true}));
					await drawn;
					shown.offsetHeight;
					window.took = performance.now() - start;
				})(%s)`, c.drawn, c.field, fmt.Sprintf(c.value, n), controlsOf(c.output)))
				tab.until("window.took > 0")
				times = append(times, testenv.Must(strconv.ParseFloat(tab.value("window.took"), 64)))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2], "ms/redraw")
		})
	}
}
