//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/slicelab/slicelab/internal/testenv"
)

const (
	firstLesson  = "2 größe #1?"
	secondLesson = "10-append"
)

// filesUnder returns the contents of a folder's files, by path.
func filesUnder(dir string) map[string]string {
	all := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[name] = read(filepath.Join(dir, name))
		}
		return err
	})
	return all
}

func TestSite(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	out, second := filepath.Join(dir, "public"), filepath.Join(dir, secondLesson+".ipynb")
	writeTaggedNotebook(t, filepath.Join(dir, firstLesson+".ipynb"))
	writeCells(
		t,
		second,
		proseCell("# Appending `&` more\n\n[Back](<2 größe %231%3F.ipynb#Part-two>)"),
		codeCell(
			importHelpers+"\n%%\nkernelext.Trace(`s := []int{1}\ns = append(s, 2)`)\n"+
				"kernelext.Explain[int](512, 512, 1)",
		),
	)
	testenv.WriteFile(t, filepath.Join(out, "CNAME"), "mine")
	contains(
		t,
		shared.expect(t, 0, "site", dir, "-o", out, "--title", hostile),
		`"gone.png" was not found`,
		"download leaves out",
	)

	built := filesUnder(out)
	all := strings.Join(slices.Collect(maps.Values(built)), "")
	if secrets, copies := strings.Count(all, "SECRET"), strings.Count(all,
		"Licensed to the Apache Software Foundation"); secrets != 0 ||
		copies != 1 {
		t.Errorf("%d removed parts are published, and %d copies of ECharts", secrets, copies)
	}
	contains(t, built["download/"+firstLesson+".ipynb"], "folded code", "kept output", `"nbformat": 4`)

	t.Run("on a phone, from disk", func(t *testing.T) { readSiteOnAPhone(newBrowser(t), "file://"+out+"/") })
	t.Run("under a sub-path", func(t *testing.T) {
		host := httptest.NewServer(http.StripPrefix("/a/b/", http.FileServer(http.Dir(out))))
		defer host.Close()
		readSiteFromAHost(newBrowser(t), host.URL+"/a/b/")
	})
	t.Run("in Firefox", func(t *testing.T) { readSiteInFirefox(newFirefox(t), "file://"+out+"/") })

	if err := os.Remove(filepath.Join(dir, firstLesson+".ipynb")); err != nil {
		t.Fatal(err)
	}
	writeCells(t, second, codeCell("%%\nundefinedName()"))
	contains(t, shared.expect(t, 1, "site", dir, "-o", out), secondLesson+".ipynb: cell 1", "undefined")
	if !maps.Equal(built, filesUnder(out)) {
		t.Error("a failing notebook changed the site")
	}
	writeCells(t, second, proseCell("No heading."))
	shared.expect(t, 0, "site", dir, "-o", out)
	rebuilt := filesUnder(out)
	contains(t, rebuilt[secondLesson+".html"]+rebuilt["CNAME"], "<title>"+secondLesson+"</title>", "</html>\nmine")
	if left := strings.Join(slices.Collect(maps.Keys(rebuilt)), "\n"); strings.Contains(left, firstLesson) ||
		strings.Contains(left, "my-pic") {
		t.Errorf("stale files are left:\n%s", left)
	}
}

func TestSiteIsRefusedBeforeAnythingRuns(t *testing.T) {
	t.Parallel()
	dir, unset := t.TempDir(), installation{binary: shared.binary, home: t.TempDir()}
	writeCells(t, filepath.Join(dir, "a.ipynb"))
	testenv.WriteFile(t, filepath.Join(dir, "blog", "index.html"), "mine")
	contains(t, unset.expect(t, 1, "site", dir, "-o", filepath.Join(dir, "blog")), "index.html is taken")
	contains(t, unset.expect(t, 1, "site", dir), "-o")
	contains(t, unset.expect(t, 1, "site", dir, "-o", dir, "--lang", "German"), "not a language code")
	testenv.WriteFile(t, filepath.Join(dir, "b.ipynb"), "{")
	contains(t, unset.expect(t, 1, "site", dir, "-o", dir), "b.ipynb: it is not a notebook")
	if files := len(filesUnder(dir)) + len(filesUnder(unset.home)); files != 3 {
		t.Errorf("%d files, want the 3 that were there", files)
	}
}

func (b *browser) tapOn(selector string) {
	b.Helper()
	x, y := b.point(selector, 0.5)
	b.do(input.DispatchTouchEvent(input.TouchStart, []*input.TouchPoint{{X: x, Y: y}}),
		input.DispatchTouchEvent(input.TouchEnd, []*input.TouchPoint{}))
}

// arrivesAt waits for a page, and checks that it is whole and no wider than the screen.
func (b *browser) arrivesAt(title string) {
	b.Helper()
	b.until(fmt.Sprintf(`document.title == %s && document.readyState == "complete"`, testenv.Must(json.Marshal(title))))
	b.until(`all("img").every((e) => e.naturalWidth > 0 || !e.checkVisibility()) && !window.ran`)
	b.until(`document.documentElement.scrollWidth <= document.documentElement.clientWidth`)
}

const lightText = `parseInt(getComputedStyle(document.body).color.slice(4)) > 128`

func readSiteOnAPhone(b *browser, base string) {
	dark := emulation.SetEmulatedMedia().
		WithFeatures([]*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}})
	b.do(emulation.SetDeviceMetricsOverride(390, 844, 1, true), emulation.SetTouchEmulationEnabled(true), dark,
		chromedp.Navigate(base+"index.html"))
	b.arrivesAt(hostile)
	b.until(lightText)
	b.tapOn(".card")
	b.arrivesAt(taggedTitle)
	b.checkTaggedPage()
	b.tapOn("[rel=next]")
	b.arrivesAt("Appending & more")
	b.tapOn(".slicelab-stepper button + button")
	b.until(`document.body.innerText.includes("Step 2 of")`)

	b.tapOn(".site-header [href='playground.html']")
	b.arrivesAt("Playground")
	b.tapOn("[name=type]")
	b.value("document.activeElement.select()")
	b.do(input.InsertText("[3]byte"))
	b.until(
		`all(".slicelab-changed")[0].innerText.includes("[][3]byte") && all(".slicelab-changed .slicelab-chart svg").length == 1`,
	)
	b.arrivesAt("Playground")

	b.do(chromedp.Navigate(base+secondLesson+".html"), dark.WithMedia("print"))
	// A heading that sorts its column is a button, and prints as plain text.
	b.until(`!(` + lightText + `) && !all("button:not(th *), input, select, nav").some((e) => e.checkVisibility())`)
	b.checkNothingLeftTheMachine()
}

func readSiteFromAHost(b *browser, base string) {
	isModel := func(address string) bool { return strings.Contains(address, "slicelab-model") }
	b.do(chromedp.Navigate(base + secondLesson + ".html"))
	b.until(`all(".slicelab-controls [name]").length > 0 && all("[rel=next]").length == 0`)
	if early := b.requested(isModel); len(early) > 0 {
		b.Errorf("the model is loaded before it is used: %v", early)
	}
	b.until(`!all("a").some((a) => a.getAttribute("href").startsWith("/"))`)
	links := strings.Fields(b.value(`all("a").map((a) => a.href).join(" ")`))
	b.click(".jp-MarkdownCell a")
	b.arrivesAt(taggedTitle)
	b.until(`all(":target")[0].textContent == "Part two" && all("[rel=prev]").length == 0`)
	for _, link := range append(links, strings.Fields(b.value(`all("a").map((a) => a.href).join(" ")`))...) {
		if !strings.HasPrefix(link, base) { // outputs also link to Go's source
			continue
		}
		response, err := http.Get(link)
		if err != nil {
			b.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != http.StatusOK {
			b.Errorf("%s: %s", link, response.Status)
		}
	}
	b.do(chromedp.Navigate(base + "playground.html#explain?type=int&len=512&cap=512"))
	b.until(`all(".slicelab-changed").some((e) => e.innerText.includes("cap 848"))`)
	if stray := b.requested(func(address string) bool { return !strings.HasPrefix(address, base) }); len(stray) > 0 {
		b.Errorf("asked for %v", stray)
	}
}

func readSiteInFirefox(f *firefox, base string) {
	f.open(base + secondLesson + ".html")
	f.click(".slicelab-stepper button + button")
	f.until(`document.body.innerText.includes("Step 2 of")`)
	f.click(".site-header [href='playground.html']")
	f.until(`document.querySelector(".slicelab-chart svg") != null`)
	f.click("[name=type]")
	f.write("16")
	f.until(
		`document.querySelector(".slicelab-changed").innerText.includes("[]*int16") && document.querySelector(".slicelab-changed svg") != null`,
	)
}
