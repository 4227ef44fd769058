package plot

import (
	"image/color"
	"math"
	"slices"
	"strings"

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
	spell speller
}

func chartPlot(chart *doc.Chart, spell speller) (Sized, error) {
	c := &canvasChart{chart, Sized{inAnyScript(plot.New()), ChartWidth, ChartHeight}, spell}
	p := c.Plot
	p.X.Label.Text, p.Y.Label.Text = spell(chart.X), spell(chart.Y)
	p.Legend.TextStyle.Font, p.Legend.Top, p.Legend.Left, p.Legend.XOffs, p.Legend.Padding = sans(10), true, true, 8, 2
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font, axis.Label.Padding = sans(11), sans(9), 4
	}
	var err error
	switch {
	case c.Heat != nil:
		addHeat(p, c.Heat)
	case c.Bars != nil:
		c.addBars()
	default:
		err = c.addLines()
	}
	return c.Sized, err
}

func (c *canvasChart) addLines() error {
	p := c.Plot
	xs, ys := []float64{}, slices.Clone(c.MarksY)
	for _, s := range c.Series {
		for _, point := range c.line(s) {
			xs, ys = append(xs, point.X), append(ys, point.Y)
		}
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{232}, color.Gray{232}
	p.Add(grid)
	x, y := ticker{whole: true, columns: tickColumns}, ticker{whole: !c.Ratio, unit: c.Unit, marks: c.MarksY}
	if c.Log {
		x.log, y.log = newLogScale(xs), newLogScale(ys)
		p.X.Scale, p.Y.Scale = x.log, y.log
		p.Add(axisBreaks{x.log, y.log})
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = x, y
	for i, s := range c.Series {
		if err := c.addSeries(s, i); err != nil {
			return err
		}
	}
	p.X.Min, p.X.Max = extent(xs)
	p.Y.Min, p.Y.Max = extent(ys)
	c.clearLegend(y.log)
	return nil
}

func extent(values []float64) (low, high float64) {
	if len(values) > 0 {
		low, high = slices.Min(values), slices.Max(values)
	}
	if low == high { // one point, or none
		return 0, 2 * max(high, 1)
	}
	return low, high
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

func (c *canvasChart) addSeries(s doc.Series, i int) error {
	if len(s.Points) == 0 {
		return nil
	}
	line, dots, err := plotter.NewLinePoints(c.line(s))
	if err != nil {
		return err
	}
	line.Color, line.Width, line.Dashes = rgb(style.Color(i)), 1.6, dashes[style.Dash(i)]
	dots.Color, dots.Radius, dots.Shape = color.Black, 3.5, draw.RingGlyph{}
	switch {
	case s.Style == doc.Dots || len(s.Points) == 1:
		c.Add(dots)
		c.addLegend(s.Name, dots)
		return nil
	case s.Style == doc.Guide:
		line.Color, line.Width, line.Dashes = rgb(style.GuideColor), 1, dashes["dotted"]
	case s.Style == doc.Steps:
		line.StepStyle = plotter.PostStep
	}
	c.Add(line)
	c.addLegend(s.Name, line)
	return nil
}

func (c *canvasChart) legendLines(name string) []string { return doc.Lines(c.spell(name), 80) }

func (c *canvasChart) addLegend(name string, thumbnails ...plot.Thumbnailer) {
	for _, line := range c.legendLines(name) {
		c.Legend.Add(line, thumbnails...)
		thumbnails = nil
	}
}

// clearLegend raises the y axis until the series pass under the legend. A long legend makes the chart taller.
func (c *canvasChart) clearLegend(log *logScale) {
	p := c.Plot
	var lines []string
	for _, s := range c.Series {
		lines = append(lines, c.legendLines(s.Name)...)
	}
	c.Height += vg.Length(legendRow * max(len(lines)-6, 0))
	wide := float64(p.Legend.TextStyle.Width(strings.Join(lines, "\n"))+50) / (ChartWidth - 70)
	highest := 0.0
	for _, s := range c.Series {
		for i, point := range s.Points {
			if p.X.Norm(point.X) <= wide {
				highest = max(highest, p.Y.Norm(point.Y))
			} else if i > 0 && s.Style != doc.Steps && p.X.Norm(s.Points[i-1].X) <= wide {
				highest = max(highest, c.heightAt(wide, s.Points[i-1], point))
			}
		}
	}
	room := 1 - float64(legendRow*len(lines)+6)/float64(c.Height-axisHeight)
	if stretch := highest / room; stretch > 1 && log != nil {
		p.Y.Max = math.Pow(10, log.place(p.Y.Min)+(log.place(p.Y.Max)-log.place(p.Y.Min))*stretch)
	} else if stretch > 1 {
		p.Y.Max = p.Y.Min + (p.Y.Max-p.Y.Min)*stretch
	}
}

// heightAt is how high the line between two points is at x. Both are shares of their axes.
func (c *canvasChart) heightAt(x float64, from, to doc.Point) float64 {
	p := c.Plot
	along := (x - p.X.Norm(from.X)) / (p.X.Norm(to.X) - p.X.Norm(from.X))
	return p.Y.Norm(from.Y) + along*(p.Y.Norm(to.Y)-p.Y.Norm(from.Y))
}
