//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func onSlide(kind string, cell map[string]any) map[string]any {
	cell["metadata"].(map[string]any)["slideshow"] = map[string]string{"slide_type": kind}
	return cell
}

const currentSlide = "section.present > section.present"

// isOnSlide waits for a slide, by its number, and for all of it to be in the window at a legible size.
func (b *browser) isOnSlide(number int) {
	b.Helper()
	b.until(fmt.Sprintf("Reveal.getSlidePastCount() == %d", number-1))
	b.until(
		`((sheet) => sheet.getBoundingClientRect().width / sheet.offsetWidth > 0.7 && [sheet, ...sheet.querySelectorAll(".jp-OutputArea")].every((e) => {
		const r = e.getBoundingClientRect(); return r.top >= 0 && r.bottom <= 720 && r.left >= 0 && r.right <= 1280 }))(all("` + currentSlide + ` .sheet")[0])`,
	)
}

func TestSlides(t *testing.T) {
	t.Parallel()
	b, dir := newBrowser(t), t.TempDir()
	deck := filepath.Join(dir, "talk.slides.html")
	shared.expect(t, 0, "run", "-o", deck, writeCells(
		t,
		filepath.Join(dir, "talk.ipynb"),
		onSlide("notes", proseCell("# Breathe first")),
		onSlide("slide", proseCell("# A talk\n\n$$\\newcommand{\\R}{\\frac{5}{4}} c' = \\R c$$")),
		onSlide("fragment", proseCell("Later, $\\R$")),
		onSlide("skip", codeCell(importHelpers+" // skipped")),
		onSlide("slide", proseCell("Removed", "remove-cell")),
		codeCell("%%\nkernelext.Growth[int](2000)"),
		onSlide(
			"subslide",
			codeCell(
				"%%\nkernelext.Trace(`s := []int{1, 2, 3}\nt := s[:2]\nt = append(t, 9)\nfmt.Println(s, t)`, "+
					"kernelext.NoCures())",
			),
		),
		onSlide("slide", codeCell("%%\nkernelext.QuizOutput(`fmt.Println(6, 7)`)", "hide-input")),
		onSlide("slide", codeCell("%%\nkernelext.Sandbox(`s := []int{1, 2, 3}`)", "remove-input")),
	))
	b.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate("file://"+deck))
	press := func(keys string) { b.do(chromedp.KeyEvent(keys)) }
	b.isOnSlide(1)
	b.until(
		`document.title == "A talk" && all("mfrac").length == 2 && all("aside.notes")[0].textContent.includes("Breathe")`,
	)
	b.until(
		`all(".slides")[0].innerText.includes("A talk") && !/Breathe|Later|Growth/.test(all(".slides")[0].innerText) && !/skipped|Removed/.test(all(".slides")[0].textContent)`,
	)
	press(kb.ArrowRight)
	b.until(`all(".slides")[0].innerText.includes("Later")`)

	press(kb.ArrowRight)
	b.isOnSlide(2)
	b.hoverFor("cap")
	b.click(currentSlide + " .slicelab-controls input")
	b.changesChart("typing", func() {
		press(
			kb.End + kb.ArrowLeft + kb.ArrowRight + kb.Backspace + kb.Backspace + kb.Backspace + kb.Backspace + kb.Backspace + "byte",
		)
	})
	b.isOnSlide(2)

	press(kb.PageDown)
	b.isOnSlide(3)
	b.click(currentSlide + " .slicelab-pane")
	press(kb.ArrowRight + kb.ArrowRight)
	b.until(`document.body.innerText.includes("Step 3 of")`)
	b.isOnSlide(3)

	press(kb.Escape + kb.ArrowRight)
	b.isOnSlide(4)
	b.click(currentSlide + " .slicelab-quiz :is(textarea, input)")
	press("6 7\t ")
	b.until(`document.body.innerText.includes("Right.")`)
	b.until("Reveal.getSlidePastCount() == 3")

	press(kb.PageDown)
	b.isOnSlide(5)
	b.click(currentSlide + " textarea")
	press(kb.End + kb.ArrowLeft + ", 4242" + kb.ArrowDown)
	b.until(`all("` + currentSlide + ` svg").some((e) => e.textContent.includes("4242"))`)
	b.isOnSlide(5)
	if others := b.requested(func(address string) bool { return address != "file://"+deck }); len(others) > 0 {
		t.Errorf("the deck asked for %v", others)
	}
}
