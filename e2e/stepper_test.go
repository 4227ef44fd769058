//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/slicelab/slicelab/internal/doc"
)

// sprawlingStepper has a long source, and a changed cell in each corner of a large picture in turn.
func sprawlingStepper() doc.Block {
	s := &doc.Stepper{}
	for i := range 70 {
		s.Lines = append(s.Lines, fmt.Sprintf("statement%d(%s)", i+1, strings.Repeat("argument, ", i%12)))
	}
	for i, corner := range [][2]int{{20, 20}, {1500, 1300}, {1500, 20}, {20, 1300}} {
		scene := &doc.Scene{Width: 1600, Height: 1400, Alt: "Cells."}
		cell := doc.Box{X: corner[0], Y: corner[1], W: 60, H: 28, Stroke: doc.Ink, Bold: true}
		scene.AddCell(cell, "170000…")
		scene.Labels[0].Full = "A[0] = 1700000001"
		f := doc.Frame{
			Line:    70 - 23*i,
			Caption: "main",
			Lane:    fmt.Sprint("goroutine ", i%2),
			Scene:   scene,
			Notes:   []string{strings.Repeat("A note. ", 20)},
		}
		if i%2 == 1 {
			f.Fix, f.Named = f.Line+1, doc.Label{X: doc.Margin, Y: corner[1] + 50, Text: "victim"}
			f.Focus, f.Alerts = cell, []string{strings.Repeat("An alert. ", 30)}
		}
		s.Frames = append(s.Frames, f)
	}
	s.Frames[3].Still = &doc.Scene{Width: 100, Height: 30, Alt: "Nothing."}
	return doc.Block{Stepper: s}
}

// offScreen names the parts of a stepper that a reader cannot see from corner to corner.
// Of the bold cells, the legend's aside, one will do: a step may change cells that are not its subject.
const offScreen = `((stepper) => {
	const seen = (e) => { const r = e.getBoundingClientRect(); return [[r.left + 3, r.top + 3], [r.right - 3, r.bottom - 3]].every(([x, y]) =>
		document.elementsFromPoint(x, y).includes(e.closest("svg") ?? e) && stepper.contains(document.elementFromPoint(x, y))) };
	const find = (s) => [...stepper.querySelectorAll(s)], bold = find(".slicelab-pane rect[stroke-width]:not([height='12'])");
	return Object.entries({buttons: find("button").every(seen), line: find("[aria-current]").some(seen),
		sentences: find(".slicelab-notes > div").every(seen), name: find(".slicelab-named b").every((e) => (e.style.pointerEvents = "auto") && seen(e)),
		 cells: !bold.length || bold.some(seen)}).filter(([, ok]) => !ok).map(([part]) => part);
})(document.activeElement.closest(".slicelab-stepper")).join(" ") || "nothing"`

func TestStepperKeepsAStepOnOneScreen(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	b.openOutputs(`<div style="height:600px"></div>`, outputOf(sprawlingStepper()))
	for _, width := range []int64{1280, 640, 390} {
		b.setWindow(width)
		b.pressButton("Next alert")
		for step, key := range []string{kb.Home, kb.ArrowRight, kb.ArrowRight, kb.End} {
			b.do(chromedp.KeyEvent(key))
			b.expectValue(fmt.Sprintf("off screen at %d px, step %d", width, step+1), offScreen, "nothing")
			contains(t, b.value(`all("[aria-current]")[0].textContent`), fmt.Sprint("statement", 70-23*step, "("))
		}
	}
	contains(t, b.value(`all(".slicelab-source")[0].innerText`), "◂ harm", "◂ fix")
	b.click(".slicelab-lanes > :nth-child(2)")
	contains(t, b.value(`all(".slicelab-stepper")[0].innerText`), "Step 3 of 4")

	const next = `all(".slicelab-stepper button")[1]`
	b.value(next + `.scrollIntoView({block: "end"})`)
	top := b.value(next + `.getBoundingClientRect().top`)
	b.pressButton("Next ▸")
	b.expectValue("where Next is after a click", next+`.getBoundingClientRect().top`, top)

	b.pressButton("Cut short above, in full")
	contains(t, b.value(`all(".slicelab-stepper")[0].innerText`), "A[0] = 1700000001")
	b.expectValue("errors", "errors.length", "0")
}

const wideProgram = `type Row struct { Label string; Words []string }
tag := func(words []string) []string {
	return append(words[:7], "overwritten")
}
rows := []Row{{"first", strings.Fields("alphabet barometer calendar dandelion elephant flamingo gargoyle harmonica isotope")}}
tagged := tag(rows[0].Words)
fmt.Println(tagged, rows)`

const tallProgram = `var shelves [][]int
for i := range 9 {
	shelves = append(shelves, []int{i, i, i})
}
last := shelves[8]
more := append(last[:1], 99)
fmt.Println(shelves, last, more)`

func TestStepperInJupyterLab(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	traced := func(code string) string { return "%%\nkernelext.Trace(`" + code + "`)" }
	path := b.runInLab(importHelpers, traced(wideProgram), traced(tallProgram))
	b.until(`all(".slicelab-stepper input").length == 2 && all(".jp-InputPrompt").some((e) => e.textContent == "[3]:")`)
	b.value(`all(".slicelab-stepper").forEach((e, i) => { e.id = "stepper" + i })`)

	for _, width := range []int64{1280, 640} {
		b.setWindow(width)
		if width == 640 {
			b.value(`jupyterapp.shell.collapseLeft()`)
		}
		for i := range 2 {
			b.value(fmt.Sprintf(`all("#stepper%d button")[0].scrollIntoView({block: "end"})`, i))
			b.nextFrame()
			b.click(fmt.Sprintf("#stepper%d input + button", i))
			b.nextFrame()
			b.expectValue(fmt.Sprintf("off screen at %d px in program %d", width, i), offScreen, "nothing")
		}
	}

	b.do(chromedp.KeyEvent(kb.Home + kb.ArrowRight))
	b.until(`all("#stepper1")[0].innerText.includes("Step 2 of")`)
	b.do(chromedp.KeyEvent("s", chromedp.KeyModifiers(input.ModifierCtrl)))
	eventually(t, "Ctrl-S saves", func() bool { return strings.Contains(read(path), "slicelab-stepper") })
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(input.ModifierShift)))
	b.until(`all(".jp-InputPrompt").some((e) => e.textContent == "[4]:")`)
	b.checkNothingLeftTheMachine()
}

func TestPrintedPageIsAHandout(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	b.setWindow(1280)
	chart := outputOf(sawtooth(2048, false))
	b.openOutputs(outputOf(sprawlingStepper(), doc.Block{Fold: &doc.Fold{Summary: "Folded away"}}), chart, chart, chart)
	b.until(chartsLive + ` == 3 && all(".slicelab-stepper input").length == 1`)
	pages := b.printedPages(filepath.Join(t.TempDir(), "page.pdf"))
	text := strings.Join(pages, "")
	contains(t, text, "statement1(", "statement69(", "Step 1: main", "Step 2: main", "Step 3: main", "Step 4: main",
		"An alert.")
	for _, dead := range []string{"Step 1 of", "Back", "Next", "Log axes", "zoom", "Output so far", "Folded away"} {
		if strings.Contains(text, dead) {
			t.Errorf("%q is printed", dead)
		}
	}
	// A chart's legend is at its top left, and its last tick at its bottom right.
	if whole := !slices.ContainsFunc(pages,
		func(p string) bool { return strings.Count(p, "teeth") != strings.Count(p, "2,000") }); !whole ||
		strings.Count(text, "teeth") != 3 {
		t.Errorf("a chart is cut:\n%s", strings.Join(pages, "\n-----\n"))
	}
}
