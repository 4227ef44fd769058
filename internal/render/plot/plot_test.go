package plot

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/testenv"
)

func docOf(b doc.Block) doc.Doc {
	return doc.Doc{Title: "title", Label: "label", Blocks: []doc.Block{b}}
}

func labels(axis plot.Axis) string {
	var all []string
	for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
		all = append(all, tick.Label)
	}
	return strings.Join(all, " ")
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		chart    doc.Chart
		from, to doc.Point
		x, y     string
	}{
		{doc.Chart{}, doc.Point{}, doc.Point{X: 3, Y: 1e8}, "0 1 2 3", "0 20,000,000 40,000,000 60,000,000 " +
			"80,000,000 100,000,000"},
		{doc.Chart{}, doc.Point{}, doc.Point{X: 7e8, Y: 2e9}, "0 200,000,000 400,000,000 600,000,000", "0 5e8 1e9 1.5e9 2e9"},
		{doc.Chart{MarksY: []float64{1.25}}, doc.Point{X: 1, Y: 1.43}, doc.Point{X: 2, Y: 2}, "1 2", "1.25 1.3 1.4 1.5 1.6 1.7 1.8 1.9 2"},
		{doc.Chart{Log: true}, doc.Point{}, doc.Point{X: 1000, Y: 8000}, "0 1 10 100 1,000", "0 10 100 1,000"},
		{doc.Chart{Log: true}, doc.Point{}, doc.Point{}, "0 1 2", "0 1 2"},
	} {
		c.chart.Series = []doc.Series{{Style: doc.Line, Points: []doc.Point{c.from, c.to}}}
		s := testenv.Must(Main(docOf(doc.Block{Chart: &c.chart})))
		if x, y := labels(s.X), labels(s.Y); x != c.x || y != c.y {
			t.Errorf("up to %v: x has %q, and y has %q", c.to, x, y)
		}
	}
}

func TestALineStaysTrueOnLogAxes(t *testing.T) {
	c := canvasChart{Chart: &doc.Chart{Log: true}}
	line := c.line(doc.Series{Style: doc.Line, Points: []doc.Point{{X: 129, Y: 1016}, {X: 256}, {X: 257, Y: 2040}}})
	if end := (plotter.XYs{{X: 255, Y: 8}, {X: 256}, {X: 257, Y: 2040}}); !slices.Equal(line[len(line)-3:], end) {
		t.Errorf("the line is %v", line)
	}
	for _, p := range line[:len(line)-1] {
		if math.Abs(p.Y-8*(256-p.X)) > 1e-6 {
			t.Errorf("%v is off the line", p)
		}
	}
}

// written draws a document as a PNG would have it, and returns its text. None may leave the picture.
func written(t *testing.T, d doc.Doc) (texts []string) {
	s, canvas := testenv.Must(Main(d)), new(recorder.Canvas)
	s.Draw(draw.NewCanvas(canvas, s.Width, s.Height))
	for _, action := range canvas.Actions {
		if text, ok := action.(*recorder.FillString); ok {
			texts = append(texts, text.String)
			face := font.DefaultCache.Lookup(text.Font, text.Size)
			if text.Point.X < -0.5 || text.Point.X+face.Width(text.String) > s.Width+0.5 || text.Point.Y > s.Height {
				t.Errorf("%q is clipped at %v", text.String, text.Point)
			}
		}
	}
	return texts
}

func TestBarsKeepTheirNames(t *testing.T) {
	withoutFonts(t)
	chart := &doc.Chart{Stack: []string{"kept", "丢"}}
	for i := range 20 {
		chart.Bars = append(
			chart.Bars,
			doc.Bar{
				Name:  fmt.Sprintf("%snode.go:%d l.甲", strings.Repeat("internal/", i), i),
				Value: 3000,
				Parts: []float64{1000, 2000},
			},
		)
	}
	if s := testenv.Must(Main(docOf(doc.Block{Chart: chart}))); Fitted(s.Plot).Height < s.Height*9/10 {
		t.Errorf("restyled, the chart is %v high, and not %v", Fitted(s.Plot).Height, s.Height)
	}
	text := strings.Join(written(t, docOf(doc.Block{Chart: chart})), "")
	for _, want := range []string{"kept", `\u4e22`, "3,000", strings.Repeat("internal/", 19) + `node.go:19 l.\u7532`} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %q", want, text)
		}
	}
}

func cell(value, full string) doc.Doc {
	scene := new(doc.Scene)
	scene.AddCell(doc.Box{W: 60, H: 28, Stroke: doc.Ink}, value)
	scene.Labels[0].Full = full
	return docOf(doc.Block{Scene: scene})
}

func TestAPDFDrawsWhatItCannotEncode(t *testing.T) {
	size := func(value string) int { return len(testenv.Must(File(cell(value, ""), "pdf"))) }
	if outlines, marks := size("Привет"), size("??????"); outlines < marks+500 {
		t.Errorf("%d bytes with outlines, and %d without", outlines, marks)
	}
}

func TestACutValueIsSavedInFull(t *testing.T) {
	full := "A[0] = " + strings.Repeat("1234567890", 30)
	if text := strings.Join(written(t, cell("12345…", full)), ""); !strings.Contains(text, full) {
		t.Errorf("not in %q", text)
	}
}
