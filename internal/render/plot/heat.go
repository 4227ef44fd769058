package plot

import (
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/render/style"
)

func (c *canvasChart) addHeat() {
	p, h := c.Plot, c.Heat
	p.X.Min, p.X.Max = -0.5, float64(len(h.Columns))-0.5
	p.Y.Min, p.Y.Max = -0.5, float64(len(h.Rows))-0.5
	widest := slices.Max(xslices.Map(h.Columns, doc.Columns))
	p.X.Tick.Marker, p.Y.Tick.Marker = c.namedTicks(h.Columns, max(tickColumns/(widest+2), 1)), c.namedTicks(h.Rows, 20)
	p.Legend.Left, p.Legend.XOffs = false, 0
	for i, name := range h.Key {
		p.Legend.Add(name, swatch(heatColor(1-float64(i)/float64(max(len(h.Key)-1, 1)))))
	}
	p.Add(heatPlotter{h}, margin{X: p.Legend.TextStyle.Width(strings.Join(h.Key, "\n")) + 32})
}

func (c *canvasChart) namedTicks(names []string, most int) (ticks plot.ConstantTicks) {
	for i := 0; i < len(names); i += (len(names) + most - 1) / most {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: c.spell(names[i])})
	}
	return ticks
}

func heatColor(shade float64) color.RGBA {
	position := shade * float64(len(style.HeatColors)-1)
	i := min(int(position), len(style.HeatColors)-2)
	from, to := rgb(style.HeatColors[i]), rgb(style.HeatColors[i+1])
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*(position-float64(i))) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255}
}

type heatPlotter struct{ *doc.Heat }

func (h heatPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for _, cell := range h.Cells {
		column, row := float64(cell.Column), float64(cell.Row)
		c.SetColor(heatColor(cell.Shade))
		c.Fill(
			vg.Rectangle{
				Min: vg.Point{X: x(column - 0.5), Y: y(row - 0.5)},
				Max: vg.Point{X: x(column + 0.5), Y: y(row + 0.5)},
			}.Path(),
		)
	}
}

type swatch color.RGBA

func (s swatch) Thumbnail(c *draw.Canvas) {
	c.SetColor(color.RGBA(s))
	c.Fill(c.Path())
}
