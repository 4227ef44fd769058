package plot

import (
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/style"
)

var dashes = map[string][]vg.Length{"dashed": {6, 3}, "dotted": {2, 2}}

func chartPlot(c *doc.Chart) (*plot.Plot, error) {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = c.X, c.Y
	p.Legend.TextStyle.Font, p.Legend.Top, p.Legend.Left, p.Legend.XOffs, p.Legend.Padding = sans(10), true, true, 8, 2
	axes := map[*plot.Axis]leastStep{&p.X: whole, &p.Y: leastY(c)}
	for axis, least := range axes {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font, axis.Label.Padding = sans(11), sans(9), 4
		axis.Tick.Marker = plot.TickerFunc(least.linearTicks)
	}
	switch {
	case c.Heat != nil:
		addHeat(p, c.Heat)
		return p, nil
	case c.Bars != nil:
		return p, addBars(p, c.Bars)
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{232}, color.Gray{232}
	p.Add(grid)
	for i, s := range c.Series {
		if err := addSeries(p, s, i, c.Log); err != nil {
			return nil, err
		}
	}
	for axis, least := range axes {
		if axis.Min >= axis.Max { // one point, or none
			axis.Min, axis.Max = 0, 2*max(axis.Max, 1)
			if c.Log {
				axis.Min = 0.5
			}
		}
		if c.Log {
			axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(least.logTicks)
		}
	}
	clearLegend(p, c)
	return p, nil
}

func addSeries(p *plot.Plot, s doc.Series, i int, log bool) error {
	var xys plotter.XYs
	for _, point := range s.Points {
		if !log || point.X > 0 && point.Y > 0 {
			xys = append(xys, plotter.XY{X: point.X, Y: point.Y})
		}
	}
	if len(xys) == 0 {
		return nil
	}
	line, dots, err := plotter.NewLinePoints(xys)
	if err != nil {
		return err
	}
	line.Color, line.Width, line.Dashes = rgb(style.Color(i)), 1.6, dashes[style.Dash(i)]
	dots.Color, dots.Radius, dots.Shape = color.Black, 3.5, draw.RingGlyph{}
	switch {
	case s.Style == doc.Dots || len(xys) == 1:
		p.Add(dots)
		addLegend(p, s, dots)
		return nil
	case s.Style == doc.Guide:
		line.Color, line.Width, line.Dashes = rgb(style.GuideColor), 1, dashes["dotted"]
	case s.Style == doc.Steps:
		line.StepStyle = plotter.PostStep
	}
	p.Add(line)
	addLegend(p, s, line)
	return nil
}

func legendLines(s doc.Series) []string { return strings.Split(doc.Wrap(s.Name, 90), "\n") }

func addLegend(p *plot.Plot, s doc.Series, thumbnails ...plot.Thumbnailer) {
	for _, line := range legendLines(s) {
		p.Legend.Add(line, thumbnails...)
		thumbnails = nil
	}
}

// clearLegend raises the y axis until the series pass under the legend.
func clearLegend(p *plot.Plot, c *doc.Chart) {
	var wide, highest float64
	lines := 0
	for _, s := range c.Series {
		lines += len(legendLines(s))
		wide = max(wide, float64(p.Legend.TextStyle.Width(s.Name)+50)/(ChartWidth-70))
	}
	for _, s := range c.Series {
		for _, point := range s.Points {
			if (!c.Log || point.X > 0 && point.Y > 0) && p.X.Norm(point.X) <= wide {
				highest = max(highest, p.Y.Norm(point.Y))
			}
		}
	}
	room := max(1-float64(14*lines+6)/(ChartHeight-55), 0.25)
	if stretch := highest / room; stretch > 1 && c.Log {
		p.Y.Max = p.Y.Min * math.Pow(p.Y.Max/p.Y.Min, stretch)
	} else if stretch > 1 {
		p.Y.Max = p.Y.Min + (p.Y.Max-p.Y.Min)*stretch
	}
}

func addBars(p *plot.Plot, bars []doc.Bar) error {
	values, names := make(plotter.Values, len(bars)), make([]string, len(bars))
	for i, bar := range bars {
		values[len(bars)-1-i], names[len(bars)-1-i] = bar.Value, bar.Name
	}
	chart, err := plotter.NewBarChart(values, 26)
	if err != nil {
		return err
	}
	chart.Horizontal, chart.Color, chart.LineStyle.Width = true, rgb(style.Color(0)), 0
	p.Add(chart)
	p.NominalY(names...)
	p.X.Max = max(p.X.Max, 1)
	return nil
}
