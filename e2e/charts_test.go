//go:build unix

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/html"
	"github.com/slicelab/slicelab/internal/render/interactive"
	"github.com/slicelab/slicelab/internal/testenv"
)

// sawtooth falls to zero at each power of two up to last, under a second series that is far higher.
func sawtooth(last float64, log bool) doc.Block {
	teeth, high := doc.Series{Name: "teeth", Style: doc.Line, Points: []doc.Point{{}}}, doc.Series{Name: "high"}
	for x := 1.0; x < last; x *= 2 {
		teeth.Points = append(teeth.Points, doc.Point{X: x + 1, Y: 8 * (x - 1), Tip: "a peak"}, doc.Point{X: 2 * x})
		high.Points = append(high.Points, doc.Point{X: x + 1, Y: 900 * x})
	}
	return doc.Block{
		Chart: &doc.Chart{X: "len", Y: "unused bytes", Alt: "A sawtooth.", Log: log, Series: []doc.Series{teeth, high}},
	}
}

func stackedBars() doc.Block {
	c := &doc.Chart{X: "bytes allocated", Alt: "Bars.", Stack: []string{"kept", "outgrown"}}
	for i := range 20 {
		v := 9e7 / float64(int(1)<<(i/3))
		c.Bars = append(
			c.Bars,
			doc.Bar{
				Name:  fmt.Sprintf("internal/parse/node.go:%d l.Nodes", 114+i),
				Value: v,
				Parts: []float64{v / 4, v * 3 / 4},
			},
		)
	}
	c.Bars[1].Name = "vendor/example.com/some/module/internal/deeply/nested/package/file.go:1234 p.output.pending"
	return doc.Block{Chart: c}
}

func ratios() doc.Block {
	return doc.Block{
		Chart: &doc.Chart{X: "old cap", Y: "factor", Alt: "Ratios.", MarksY: []float64{1.25}, Series: []doc.Series{
			{
				Name:   "factor",
				Style:  doc.Line,
				Points: []doc.Point{{X: 1, Y: 2}, {X: 256, Y: 2}, {X: 512, Y: 1.65625}, {X: 1792, Y: 1.43}},
			},
		}},
	}
}

func heatMap() doc.Block {
	h := &doc.Heat{Rows: []string{"8", "520"}, Key: []string{"≥ 60%", "0%"}}
	for i := range int64(30) {
		h.Columns = append(h.Columns, doc.Number(1+i*i*i))
		h.Cells = append(h.Cells, doc.HeatCell{Column: int(i)}, doc.HeatCell{Column: int(i), Row: 1})
	}
	return doc.Block{Chart: &doc.Chart{X: "len", Y: "element size, bytes", Alt: "Heat.", Heat: h}}
}

// ticks returns the numbers along the first chart's x axis or y axis.
func (b *browser) ticks(axis string) []string {
	anchor := map[string]string{"x": "middle", "y": "end"}[axis]
	return strings.Fields(
		b.value(
			fmt.Sprintf(
				`[...all(%q)[0].querySelectorAll("text[text-anchor=%s]")].map((e) => e.textContent).filter((s) => /^\d/.test(s)).join(" ")`,
				liveChart,
				anchor,
			),
		),
	)
}

func (b *browser) untilTicks(axis, what string, right func([]string) bool) {
	b.Helper()
	eventually(b, axis+" "+what, func() bool { return right(b.ticks(axis)) })
}

// badLabels lists the text of charts that is clipped, or that touches other text.
const badLabels = `all(".slicelab-area svg").flatMap((svg) => {
	const frame = svg.getBoundingClientRect(), texts = [...svg.querySelectorAll("text")].map((e) => [e.textContent, e.getBoundingClientRect()]);
	return texts.filter(([, a], i) => a.left < frame.left - 1 || a.right > frame.right + 1 || a.top < frame.top - 1 || a.bottom > frame.bottom + 1 ||
		texts.some(([, b], j) => j != i && a.left < b.right + 2 && b.left < a.right + 2 && a.top < b.bottom - 2 && b.top < a.bottom - 2)).map(([text]) => text);
})`

func TestChartLabelsFitAtEveryWidth(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	b.openOutputs(
		outputOf(ratios(), sawtooth(2048, false), sawtooth(1<<27, false), sawtooth(1<<27, true), sawtooth(1<<40, true),
			stackedBars(), heatMap()),
	)
	b.until(chartsLive + " == 7")
	for _, width := range []int64{1280, 640, 390} {
		b.setWindow(width)
		b.expectValue(fmt.Sprint("labels at ", width), badLabels+`.join("|")`, "")
		b.expectValue("the page's overflow", `document.documentElement.scrollWidth > innerWidth`, "false")
		b.expectValue(
			"axes in two styles",
			`all(".slicelab-area").flatMap((c) => ["middle", "end"].map((a) => [...c.querySelectorAll("text[text-anchor=" + a + "]")].map((e) => e.textContent).join(" "))).filter((s) => /\de/.test(s) && /\d,/.test(s)).length`,
			"0",
		)
		contains(
			t,
			b.value(`[...all(".slicelab-area")[5].querySelectorAll("text")].map((e) => e.textContent).join("")`),
			stackedBars().Chart.Bars[1].Name,
			"node.go:133 l.Nodes",
			"90,000,000",
		)
		if y := b.ticks("y"); !slices.Contains(y, "1.25") {
			t.Errorf("no mark among %v", y)
		}
	}
	b.expectValue("errors", "errors.length", "0")
}

func TestChartZoomsAndKeepsZeros(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	b.setWindow(1280)
	b.openOutputs(outputOf(sawtooth(2048, true)))
	contains(t, b.hoverFor("len 2,048 "), "len 2,048 · unused bytes 0")
	contains(t, b.hoverFor("a peak"), "· unused bytes ", "high")
	b.untilTicks("y", "runs from 0 to 100,000",
		func(y []string) bool { return y[0] == "0" && slices.Contains(y, "100,000") })

	b.pressButton("high")
	hidden := func(y []string) bool { return len(y) > 2 && len(y[len(y)-1]) <= len("10,000") }
	b.untilTicks("y", "follows the series that are shown", hidden)
	for _, button := range []string{"Linear axes", "Reset zoom", "Log axes"} {
		b.pressButton(button)
		b.untilTicks("y", "leaves the hidden series out after "+button, hidden)
	}

	before := b.ticks("y")
	b.zoomIn()
	b.untilTicks("x", "keeps labels when zoomed",
		func(x []string) bool { return len(x) >= 3 && !slices.Contains(x, "1,000") })
	b.untilTicks("y", "follows the zoom", func(y []string) bool { return len(y) >= 3 && !slices.Equal(y, before) })
	b.expectValue("the page's scroll after Ctrl and the wheel", "scrollY", "0")

	before = b.ticks("x")
	x, y := b.point(liveChart, 0.5)
	b.do(input.DispatchMouseEvent(input.MouseWheel, x, y).WithDeltaY(120))
	b.until("scrollY > 0")
	if after := b.ticks("x"); !slices.Equal(before, after) {
		t.Errorf("the wheel zoomed from %v to %v", before, after)
	}
	b.expectValue("errors", "errors.length", "0")
}

func TestChartUnderAFinger(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	b.setWindow(390, chromedp.EmulateMobile, chromedp.EmulateTouch)
	b.openOutputs(outputOf(sawtooth(2048, false)))
	b.until(chartsLive + " == 1")
	var right, bottom float64
	testenv.Must(
		fmt.Sscan(
			b.value(`((r) => r.right + " " + r.bottom)(all(".slicelab-area")[0].getBoundingClientRect())`),
			&right,
			&bottom,
		),
	)
	b.dragFinger(right-36, bottom-16, -220, 0)
	b.until(`echarts.getInstanceByDom(all(".slicelab-area")[0]).getOption().dataZoom[1].end < 30`)
	x, y := b.point(liveChart, 0.5)
	b.dragFinger(x, y, 0, -150)
	b.until("scrollY > 50")
}

func TestChartsComeAndGo(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	noStill := testenv.Must(
		html.Render(doc.Doc{Blocks: []doc.Block{ratios()}}, func(c *doc.Chart, _ doc.Doc) (doc.Figure, error) {
			return doc.Figure{Alt: c.Alt, Option: testenv.Must(interactive.Option(interactive.Chart(c)))}, nil
		}),
	)
	b.openOutputs(outputOf(doc.Block{Fold: &doc.Fold{Summary: "More", Blocks: []doc.Block{stackedBars()}}}), noStill)
	b.pressButton("More")
	b.until(chartsLive + " == 2 && " + stillsShown + " == 0")
	contains(t, b.hoverFor("outgrown"), "l.Nodes", "kept: 2,812,500", "outgrown: 8,437,500",
		"bytes allocated 11,250,000")
	b.expectValue(
		"images, and the chart without one",
		`[all("img").length, all(".slicelab-area")[1].ariaLabel]`,
		"1,Ratios.",
	)

	b.value(`(window.area = all(".slicelab-area")[1], window.output = area.closest(".slicelab"), output.remove())`)
	b.until(`echarts.getInstanceByDom(area) == null`)
	b.value(`document.body.prepend(output)`)
	b.until(chartsLive + " == 2")
	b.expectValue("errors", "errors.length", "0")
}

func TestRestyledChartKeepsItsStyle(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	chart := interactive.Chart(sawtooth(2048, false).Chart)
	chart.Title.Title, chart.YAxisList[0].Name, chart.YAxisList[0].Max = "My own title", "room", 5000
	b.openOutputs(
		outputOf(doc.Block{Figure: &doc.Figure{Alt: "Mine.", Option: testenv.Must(interactive.Option(chart))}}),
	)
	contains(t, b.hoverFor("a peak"), "· room ")
	b.untilTicks("y", "ends at the user's maximum", func(y []string) bool { return y[len(y)-1] == "5,000" })
	contains(t, b.value(`all(".slicelab-area text").map((e) => e.textContent)`), "My own title")
	b.expectValue("labels", badLabels+`.join("|")`, "")
}

func TestOutputsOfTheFirstReleaseBesideNewOnes(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	outputs := []string{read("testdata/outputs-a2945ca.html"), outputOf(sawtooth(2048, true), sprawlingStepper())}
	for range 2 {
		// All is on the page before any script runs, as when a notebook opens.
		b.openOutputs()
		b.value(
			fmt.Sprintf(
				`document.body.prepend(document.createRange().createContextualFragment(%s))`,
				jsString(strings.Join(outputs, "")),
			),
		)
		b.until(chartsLive + " == 2 && " + stillsShown + ` == 0 && all(".slicelab-stepper input").length == 2`)
		b.value(`all("button").filter((e) => /Next ▸|axes/.test(e.textContent)).forEach((e) => e.click())`)
		b.expectValue(
			"steppers at step 2",
			`all(".slicelab-stepper").filter((e) => /Step 2 of/.test(e.innerText)).length`,
			"2",
		)
		b.expectValue(
			"charts and errors",
			`[all(".slicelab-chart svg").filter((e) => e.querySelectorAll("text").length > 6).length, ...errors]`,
			"2",
		)
		slices.Reverse(outputs)
	}
}
