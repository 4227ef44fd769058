package plot

import (
	"image/color"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/style"
)

const (
	barThickness   = 14 // points
	valueGap       = 3
	barNameColumns = 46
)

// addBars draws bar i at y = -i, below the legend.
func (c *canvasChart) addBars() {
	p := c.Plot
	var names plot.ConstantTicks
	row, longest := barThickness+8.0, 1.0
	for i, bar := range c.Bars {
		lines := doc.Lines(c.spell(bar.Name), barNameColumns)
		names = append(names, plot.Tick{Value: float64(-i), Label: strings.Join(lines, "\n")})
		row, longest = max(row, float64(9*len(lines)+8)), max(longest, bar.Value)
	}
	legend := 0.0
	for i, name := range c.Stack {
		c.addLegend(name, swatch(rgb(style.Color(i))))
		legend += float64(legendRow * len(c.legendLines(name)))
	}
	p.Add(barPlotter{c.Chart})
	p.X.Min, p.X.Max, p.X.Tick.Marker = 0, longest, ticker{whole: true, columns: tickColumns / 2, unit: c.Unit}
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0.5-float64(len(c.Bars)), 0.5+legend/row, names
	p.Y.Tick.Length, p.Y.Width = 0, 0
	p.Legend.Left, p.Legend.XOffs = false, 0
	c.Height = vg.Length(axisHeight + legend + row*float64(len(c.Bars)))
}

// barPlotter draws each bar's parts end to end, and then its value.
type barPlotter struct{ *doc.Chart }

func (bars barPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for i, bar := range bars.Bars {
		middle, start := y(float64(-i)), 0.0
		for j, part := range bar.Lengths() {
			box := vg.Rectangle{Min: vg.Point{X: x(start), Y: middle - barThickness/2}, Max: vg.Point{X: x(start + part), Y: middle + barThickness/2}}
			c.SetColor(rgb(style.Color(j)))
			c.Fill(box.Path())
			if start > 0 && part > 0 {
				c.StrokeLine2(draw.LineStyle{Color: color.White, Width: 0.5}, box.Min.X, box.Min.Y, box.Min.X, box.Max.Y)
			}
			start += part
		}
		c.FillText(valueStyle(p), vg.Point{X: x(bar.Value) + valueGap, Y: middle}, number(bar.Value)+bars.Unit)
	}
}

// GlyphBoxes keeps room for the values.
func (bars barPlotter) GlyphBoxes(p *plot.Plot) []plot.GlyphBox {
	var widest vg.Length
	for _, bar := range bars.Bars {
		widest = max(widest, valueStyle(p).Width(number(bar.Value)+bars.Unit))
	}
	return []plot.GlyphBox{{X: 1, Y: 0.5, Rectangle: vg.Rectangle{Max: vg.Point{X: valueGap + widest, Y: 1}}}}
}

func valueStyle(p *plot.Plot) text.Style {
	s := p.Y.Tick.Label
	s.XAlign = text.XLeft
	return s
}
