package plot

import (
	"image/color"
	"strings"

	"gonum.org/v1/plot"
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
	row, widest := barThickness+8.0, vg.Length(0)
	for i, bar := range c.Bars {
		lines := doc.Lines(c.spell(bar.Name), barNameColumns)
		names = append(names, plot.Tick{Value: float64(-i), Label: strings.Join(lines, "\n")})
		row, widest = max(row, float64(9*len(lines)+8)), max(widest,
			p.Y.Tick.Label.Width(doc.Quantity(bar.Value, c.Unit)))
	}
	c.Height = vg.Length(axisHeight + row*float64(len(c.Bars)))
	for i, name := range c.Stack {
		c.addLegend(name, swatch(rgb(style.Color(i))))
	}
	p.Add(barPlotter{c.Chart}, margin{X: valueGap + widest})
	xs, _ := c.Values()
	x := ticker{whole: doc.AreWhole(xs), columns: tickColumns / 2, unit: c.Unit}
	x.apply(&p.X, xs, false)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0.5-float64(len(c.Bars)), 0.5, names
	p.Y.Tick.Length, p.Y.Width = 0, 0
}

// barPlotter draws each bar's parts end to end, its whisker and its value.
type barPlotter struct{ *doc.Chart }

func (bars barPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	valueStyle := p.Y.Tick.Label
	valueStyle.XAlign = draw.XLeft
	for i, bar := range bars.Bars {
		middle, start := y(float64(-i)), 0.0
		for j, part := range bar.Lengths() {
			box := vg.Rectangle{
				Min: vg.Point{X: x(start), Y: middle - barThickness/2},
				Max: vg.Point{X: x(start + part), Y: middle + barThickness/2},
			}
			c.SetColor(rgb(style.Color(bar.FirstPart + j)))
			c.Fill(box.Path())
			if start > 0 && part > 0 {
				c.StrokeLine2(draw.LineStyle{Color: color.White, Width: 0.5}, box.Min.X, box.Min.Y, box.Min.X,
					box.Max.Y)
			}
			start += part
		}
		end := max(bar.Value, 0)
		if low, high := bar.Around(bar.Value); low < high {
			c.StrokeLine2(p.X.LineStyle, x(low), middle, x(high), middle)
			end = p.X.Max // at the whisker's end, the value would be read as that of the end
		}
		c.FillText(valueStyle, vg.Point{X: x(end) + valueGap, Y: middle}, doc.Quantity(bar.Value, bars.Unit))
	}
}
