//go:build unix

package e2e

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

const exercise = `func add(s []int, x int) { s = append(s, x) } // a line that is far too long for a phone to show at once
s := make([]int, 0, 4)
add(s, 1)
fmt.Println(s)
// Output: [1]`

const blockStorage = `var uncaught = [];
addEventListener("error", (e) => uncaught.push(e.message));
addEventListener("unhandledrejection", (e) => uncaught.push(e.reason));
Object.defineProperty(window, "localStorage", { get() { throw new DOMException("denied", "SecurityError"); } });`

func (b *browser) usePhone() {
	b.do(chromedp.EmulateViewport(390, 844, chromedp.EmulateMobile, chromedp.EmulateTouch))
	b.until(`matchMedia("(pointer: coarse)").matches`)
}

// writeCode replaces the text of the first box for code.
func (b *browser) writeCode(within, code string) {
	b.until(fmt.Sprintf("all(%q).length > 0", within+" textarea"))
	b.value(fmt.Sprintf("((e) => (e.focus(), e.select()))(all(%q)[0])", within+" textarea"))
	b.do(input.InsertText(code))
}

func TestAnExerciseOnAPhone(t *testing.T) {
	t.Parallel()
	b := exportedPage(t, "%%\nkernelext.Sandbox(`"+exercise+"`)\n"+
		"kernelext.Explain[*int](64, 64, 1)\nkernelext.Layout[struct{ ok bool; id int64; name string; "+
		"tags []string; n int16 }]()")
	b.usePhone()
	b.do(chromedp.Reload())
	b.until(
		`all("textarea").length == 1 && document.body.innerText.includes("line 1 of the output is “[]”, and should be “[1]”")`,
	)
	b.expectValue(
		"the fonts of the code and of its remarks",
		`new Set(all("textarea, .slicelab-lines").map((e) => getComputedStyle(e).font)).size`,
		"1",
	)
	b.expectValue("the size of the code", `getComputedStyle(all("textarea")[0]).fontSize`, "16px")
	b.expectValue("code that its box hides", `all("textarea").some((e) => e.scrollWidth > e.clientWidth)`, "false")
	b.expectValue(
		"pictures that fit",
		`all("picture img").filter((e) => e.naturalWidth > 0 && e.getBoundingClientRect().right <= 390).length`,
		"2",
	)

	x, y := b.point(".slicelab-lines span", 0.5)
	b.dragFinger(x+300, y, -250, 0)
	b.until(`all(".slicelab-lines")[0].parentElement.parentElement.scrollLeft > 100`)

	b.writeCode(
		"",
		strings.NewReplacer("(s []int, x int) { s = append(s", "(s *[]int, x int) { *s = append(*s", "add(s,", "add(&s,").
			Replace(exercise),
	)
	b.until(
		`all("[role=status]").some((e) => e.textContent.includes("Output. [1]") && e.textContent.includes("Solved"))`,
	)
	b.do(chromedp.Reload())
	b.until(`all("textarea")[0].value.includes("add(&s") && document.body.innerText.includes("Solved")`)
	b.value(`all("button").find((e) => e.textContent == "Reset").click()`)
	b.do(chromedp.Reload())
	b.until(`all("textarea")[0].value.includes("add(s, 1)")`)

	// An exercise needs no storage.
	b.do(chromedp.ActionFunc(func(ctx context.Context) error {
		_, err := page.AddScriptToEvaluateOnNewDocument(blockStorage).Do(ctx)
		return err
	}), chromedp.Reload())
	b.writeCode("", "fmt.Println(1)\n// Output: 1")
	b.until(`document.body.innerText.includes("Solved")`)
	b.expectValue("uncaught errors", `uncaught.join()`, "")

	// The browser's own stack must outlast the deepest program.
	b.writeCode("", "func f(n int) int { defer func() {}(); return f(n+1) }\nf(0)")
	b.until(`document.body.innerText.includes("calls are 400 deep")`)
	b.checkNothingLeftTheMachine()
}

func TestASandboxOnASlideGrowsBack(t *testing.T) {
	t.Parallel()
	b, dir := newBrowser(t), t.TempDir()
	deck := filepath.Join(dir, "talk.slides.html")
	shared.expect(t, 0, "run", "-o", deck, writeCells(
		t,
		filepath.Join(dir, "talk.ipynb"),
		onSlide("skip", codeCell(importHelpers)),
		onSlide("slide", codeCell("%%\nkernelext.Sandbox(`s := []int{1}`)", "remove-input")),
	))
	b.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate("file://"+deck))
	scale := fmt.Sprintf("new DOMMatrix(all(%q)[0].style.transform).a", currentSlide+" .sheet")
	b.click(currentSlide + " textarea")
	b.writeCode(currentSlide,
		"a, b, c, d, e, f := []int{1}, []int{2}, []int{3}, []int{4}, []int{5}, []int{6}\n"+
			"for i := range 30 { fmt.Println(i) }")
	b.until(scale + " < 0.9")
	b.writeCode(currentSlide, "s := []int{2}")
	b.until(scale + " > 1.1")
}
