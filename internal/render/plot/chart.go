package plot

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/style"
)

var dashes = map[string][]vg.Length{"dashed": {6, 3}, "dotted": {2, 2}}

const (
	legendRow  = 14 // points
	axisHeight = 55 // of all that is below and above the data
)

// canvasChart is a chart on its way to a plot.
type canvasChart struct {
	*doc.Chart
	Sized
	spell  speller
	legend vg.Length // its height
}

func chartPlot(chart *doc.Chart, spell speller) Sized {
	c := &canvasChart{chart, Sized{inAnyScript(plot.New()), ChartWidth, ChartHeight}, spell, 0}
	p := c.Plot
	p.X.Label.Text, p.Y.Label.Text = spell(chart.X), spell(chart.Y)
	p.Legend.TextStyle.Font, p.Legend.Top, p.Legend.Left, p.Legend.XOffs, p.Legend.Padding = sans(10), true, true, 8, 2
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font, axis.Label.Padding = sans(11), sans(9), 4
	}
	switch {
	case c.Heat != nil:
		c.addHeat()
	case c.Bars != nil:
		c.addBars()
	default:
		c.addLines()
	}
	return c.Sized
}

func (c *canvasChart) addLines() {
	p := c.Plot
	xs, ys := c.Values()
	x := ticker{whole: doc.AreWhole(xs), unit: c.XUnit, columns: tickColumns}
	y := ticker{whole: doc.AreWhole(ys), unit: c.Unit, marks: c.MarksY}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{232}, color.Gray{232}
	p.Add(grid)
	for i, s := range c.Series {
		line := c.line(s)
		c.addBand(s, i)
		c.addSeries(s, line, i)
		for _, point := range line {
			xs, ys = append(xs, point.X), append(ys, point.Y)
		}
	}
	x.apply(&p.X, xs, c.Log)
	y.apply(&p.Y, ys, c.Log)
	p.Add(axisBreaks{x.log, y.log})
}

// extent returns the ends of an axis. A lone value lies midway from zero.
func extent(values []float64) (low, high float64) {
	if len(values) > 0 {
		low, high = slices.Min(values), slices.Max(values)
	}
	switch {
	case low < high:
		return low, high
	case low == 0:
		return 0, 2
	}
	return min(2*low, 0), max(2*low, 0)
}

// line returns the points through which a series is drawn.
func (c *canvasChart) line(s doc.Series) (xys plotter.XYs) {
	for _, point := range s.Points {
		xys = append(xys, plotter.XY{X: point.X, Y: point.Y})
	}
	if c.Log && len(xys) > 1 && (s.Style == doc.Line || s.Style == doc.Guide) {
		return bent(xys)
	}
	return xys
}

func (c *canvasChart) addSeries(s doc.Series, points plotter.XYs, i int) {
	if len(points) == 0 {
		return
	}
	line, dots := &plotter.Line{XYs: points}, &plotter.Scatter{XYs: points}
	line.Color, line.Width, line.Dashes = rgb(style.Color(i)), 1.6, dashes[style.Dash(i)]
	dots.Color, dots.Radius, dots.Shape = color.Black, 3.5, draw.RingGlyph{}
	switch {
	case s.Style == doc.Joined && len(points) <= style.MostDots:
		dots.Color, dots.Radius, dots.Shape = line.Color, 2, draw.CircleGlyph{}
		c.Add(dots)
	case s.Style == doc.Joined:
		line.Width = 1
	case s.Style == doc.Dots || len(points) == 1:
		c.Add(dots)
		c.addLegend(s.Name, dots)
		return
	case s.Style == doc.Guide:
		line.Color, line.Width, line.Dashes = rgb(style.GuideColor), 1, dashes["dotted"]
	case s.Style == doc.Steps:
		line.StepStyle = plotter.PostStep
	}
	c.Add(line)
	c.addLegend(s.Name, line)
}

// addBand shades the range around a series, if it has one.
func (c *canvasChart) addBand(s doc.Series, i int) {
	var lows, highs plotter.XYs
	for _, point := range s.Points {
		low, high := point.Around(point.Y)
		lows, highs = append(lows, plotter.XY{X: point.X, Y: low}), append(highs, plotter.XY{X: point.X, Y: high})
	}
	if slices.Equal(lows, highs) {
		return
	}
	pale := color.NRGBA(rgb(style.Color(i)))
	pale.A = 56
	slices.Reverse(highs)
	band := &plotter.Polygon{XYs: []plotter.XYs{append(lows, highs...)}, Color: pale}
	if len(lows) == 1 { // it has no area
		band.LineStyle = draw.LineStyle{Color: pale, Width: 8}
	}
	c.Add(band)
}

// addLegend adds an entry above the data, and makes the chart that much taller.
func (c *canvasChart) addLegend(name string, thumbnails ...plot.Thumbnailer) {
	if name == "" {
		return
	}
	for _, line := range doc.Lines(c.spell(name), 80) {
		c.Legend.Add(line, thumbnails...)
		thumbnails = nil
		c.Height += legendRow
		c.legend += legendRow
	}
	c.Add(margin{Y: c.legend})
}

// margin keeps room to the right of the data and above it.
type margin vg.Point

func (margin) Plot(draw.Canvas, *plot.Plot) {}

func (m margin) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	return []plot.GlyphBox{{X: 1, Y: 1, Rectangle: vg.Rectangle{Max: vg.Point(m)}}}
}
