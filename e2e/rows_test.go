//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/slicelab/slicelab/internal/testenv"
)

var rowCells = []string{importHelpers + "\nconst hostile = `" + hostile + "`" + `
type trial struct {
	Way   string
	N     int
	Time  time.Duration
	Drift float64
}

func trials() (rows []trial) {
	for _, way := range []string{"append", "make", hostile} {
		for n := 1; n <= 1e5; n *= 10 {
			for round := range 3 {
				rows = append(rows, trial{way, n, time.Duration(n * len(way) * (4 + round)), float64(len(way)-5-round) / 1e5})
			}
		}
	}
	return rows
}`, `%%
kernelext.Chart(trials(), "N", "Time", kernelext.By("Way"), kernelext.LogAxes())
kernelext.Show(trials())
kernelext.Save(trials(), "trials.csv")
kernelext.HeatMap(trials(), "N", "Way", "Drift")
kernelext.SizeClasses()`}

// The output of Show in rowCells.
const rowsTable = `all(".slicelab").find((e) => e.firstElementChild.textContent == "54 rows of trial")`

// sortBy clicks a head in an output, and returns the first and the last cell of its column.
func (b *browser) sortBy(output, head string) string {
	b.Helper()
	b.until(
		fmt.Sprintf(
			`([...%s.querySelectorAll("th button")].find((e) => e.ariaLabel == "Sort by " + %q).id = "head") != ""`,
			output,
			head,
		),
	)
	b.click("#head")
	return b.value(
		fmt.Sprintf(
			`((th, rows) => [rows[0], rows.at(-1)].map((row) => row.cells[th.cellIndex].textContent).join(" to "))
		(all("#head").map((e) => (e.id = "", e.closest("th")))[0], [...%s.querySelectorAll("tbody tr")])`,
			output,
		),
	)
}

func TestRowsOnAPage(t *testing.T) {
	t.Parallel()
	b, dir := newBrowser(t), t.TempDir()
	shared.expect(t, 0, "run", writeNotebook(t, filepath.Join(dir, "in.ipynb"), rowCells...), "-o",
		filepath.Join(dir, "page.html"))
	b.do(chromedp.Navigate("file://" + filepath.Join(dir, "page.html")))
	b.until(chartsLive + " == 2")
	contains(t, b.hoverFor("N 1,000 "), "append", "Time 30 µs", "the median of 3 rows, from 24 µs to 36 µs", hostile)
	contains(t, b.value(`all(".slicelab-area")[0].textContent`), "1 µs", "1 ms")
	b.expectValue("bands", `all(".slicelab-area")[0].querySelectorAll("[fill-opacity='0.22']").length`, "3")

	classes := `all(".slicelab").at(-1)`
	for _, c := range []struct{ output, head, want string }{
		{rowsTable, "Time", "16 ns to 2.4 µs"}, {rowsTable, "Time", "35.4 ms to 200 µs"}, {rowsTable, "Drift", "-3e-05 to -1e-05"},
		{classes, "bytes", "8 to 32,768"}, {classes, "bytes", "32,768 to 8"}, {classes, "span", "8K to 80K"},
	} {
		if got := b.sortBy(c.output, c.head); got != c.want {
			t.Errorf("sorted by %s: %s, want %s", c.head, got, c.want)
		}
	}
	for filter, want := range map[string]string{
		"MAKE": "18", "make n >= 1,000": "9", "Time<1us Way=append": "6", "Time > 3.5 ms": "5", "drift<-1e-5": "12", "100000": "9", "N>": "20", "x<y": "0",
	} {
		b.value(
			fmt.Sprintf(
				`Object.assign(%s.querySelector("input"), {value: %q}).dispatchEvent(new Event("input"))`,
				rowsTable,
				filter,
			),
		)
		b.expectValue("rows for "+filter, rowsTable+`.querySelectorAll("tbody tr").length`, want)
	}

	downloads := t.TempDir()
	whole := cdp.WithExecutor(b.ctx, chromedp.FromContext(b.ctx).Browser)
	tab := testenv.Must(target.GetTargetInfo().WithTargetID(chromedp.FromContext(b.ctx).Target.TargetID).Do(whole))
	allow := cdpbrowser.SetDownloadBehavior(cdpbrowser.SetDownloadBehaviorBehaviorAllow).WithDownloadPath(downloads)
	if err := allow.WithBrowserContextID(tab.BrowserContextID).Do(whole); err != nil {
		t.Fatal(err)
	}
	b.value(`[...` + rowsTable + `.querySelectorAll("button")].find((e) => e.textContent == "Download CSV").click()`)
	eventually(t, "the download is what Save wrote", func() bool {
		got, _ := os.ReadFile(filepath.Join(downloads, "rows.csv"))
		return string(got) == read(filepath.Join(dir, "trials.csv"))
	})

	b.set(0, map[string]string{"x": "Way", "y": "Drift", "by": "(none)"})
	b.untilControlsSay(0, "Drift against Way")
	b.until(`all(".slicelab-changed .slicelab-area text").some((e) => e.textContent == "-2e-5")`)
	for _, width := range []int64{1280, 390} {
		b.setWindow(width)
		b.expectValue(fmt.Sprint("labels at ", width), badLabels+`.join("|")`, "")
		b.expectValue("the page's overflow", `document.documentElement.scrollWidth > innerWidth`, "false")
	}
	b.expectValue("text that was run", "window.ran", "undefined")
	b.checkNothingLeftTheMachine()
}

func TestRowsInJupyterLab(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	path := b.runInLab(rowCells...)
	b.until(chartsLive + ` == 2 && all("th button").length > 20`)
	b.value(rowsTable + `.querySelector("input").id = "filter"`)
	b.click("#filter")
	b.do(chromedp.KeyEvent("add 10")) // as shortcuts, these would add and delete cells
	b.until(rowsTable + `.innerText.includes("0 that match, among 54") && all(".jp-Cell").length == 2`)

	b.value(`jupyterapp.shell.currentWidget.context.save().then(() => { window.saved = true })`)
	b.until("window.saved")
	untrusted := strings.TrimSuffix(path, ".ipynb") + "sent.ipynb"
	testenv.WriteFile(t, untrusted, strings.Replace(read(path), "const hostile", "const  hostile", 1))
	b.openInLab(untrusted)
	b.until(stillsShown + " == 2 && " + rowsTable + `.querySelectorAll("tbody tr").length == 41`)
	b.expectValue("scripts and buttons", `all(".slicelab script, .slicelab button").length`, "0")
}

func TestControlsFoldAndPrintACellThatRuns(t *testing.T) {
	t.Parallel()
	b := exportedPage(t, controlCells...)
	inView := `[...` + controlsOf(
		growthOutput,
	) + `.querySelectorAll("[name]")].filter((e) => e.offsetWidth).map((e) => e.name)`
	b.until(inView + `.length > 0`)
	b.expectValue("the main controls", inView, "type,n,plot")
	b.value(controlsOf(growthOutput) + `.querySelector("[aria-expanded]").click()`)
	b.until(inView + `.includes("arch")`)

	var cells []string
	for output := range makeOutput + 1 {
		b.set(output, map[string]string{"type": "[3]time.Time", "go": "1.21"})
		b.untilControlsSay(output, "In a cell, this is")
		cells = append(cells, b.value(controlsOf(output)+`.querySelector("code").innerText`))
	}
	k := sharedLab(t).startKernel(t, "slicelab")
	for _, cell := range cells {
		if text := k.run("ok", cell).text; !regexp.MustCompile(`(?s)\[3\]time\.Time.*Go 1\.21`).MatchString(text) {
			t.Errorf("%s gives:\n%s", cell, text)
		}
	}
}

func TestSlowCheckComparesRowsThatAPageLeavesOut(t *testing.T) {
	slowTest(t)
	t.Parallel()
	dir := t.TempDir()
	path := writeNotebook(t, filepath.Join(dir, "in.ipynb"), importHelpers+`
%%
rows := make([]struct{ N, Bytes, Noise int }, 30_000)
for i := range rows {
	rows[i].N = i
}
rows[1].Noise, rows[15_001].Bytes = os.Getpid(), 41
kernelext.Table(rows)`)
	shared.expect(t, 0, "run", path, "-o", path)
	shared.expect(t, 0, "check", path)
	testenv.WriteFile(t, path, strings.Replace(read(path), "Getpid(), 41", "Getpid(), 42", 1))
	contains(t, shared.expect(t, 1, "check", path), "Bytes")
}

func TestRowsOnSlides(t *testing.T) {
	t.Parallel()
	b, dir := newBrowser(t), t.TempDir()
	deck := filepath.Join(dir, "talk.slides.html")
	shared.expect(t, 0, "run", "-o", deck, writeCells(t, filepath.Join(dir, "talk.ipynb"),
		onSlide("skip", codeCell(rowCells[0])),
		onSlide("slide", codeCell("%%\nkernelext.Chart(trials(), `N`, `Time`)")),
		onSlide("slide", codeCell("%%\nkernelext.Table(trials())"))))
	b.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate("file://"+deck))
	b.until(chartsLive + " == 1")
	b.isOnSlide(1)
	b.do(chromedp.KeyEvent(" "))
	b.isOnSlide(2)
	b.click(currentSlide + " input")
	b.do(chromedp.KeyEvent("append N < 10")) // n, p and the space would turn the slide
	b.until(rowsTable + `.innerText.includes("3 that match")`)
	b.isOnSlide(2)
}
