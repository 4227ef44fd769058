package plot

import (
	"fmt"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/style"
)

func addHeat(p *plot.Plot, h *doc.Heat) {
	p.Add(heatPlotter{h})
	p.X.Min, p.X.Max = -0.5, float64(len(h.Columns))*1.14-0.5 // with room for the key
	p.Y.Min, p.Y.Max = -0.5, float64(len(h.Rows))-0.5
	p.X.Tick.Marker, p.Y.Tick.Marker = namedTicks(h.Columns, 10), namedTicks(h.Rows, 20)
	p.Legend.Left, p.Legend.XOffs = false, 0
	for percent := style.HeatTop; percent >= 0; percent -= 10 {
		name := fmt.Sprintf("%d%%", percent)
		if percent == style.HeatTop {
			name += "+"
		}
		p.Legend.Add(name, swatch(heatColor(float64(percent))))
	}
}

func namedTicks(names []string, most int) (ticks plot.ConstantTicks) {
	for i := 0; i < len(names); i += (len(names) + most - 1) / most {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: names[i]})
	}
	return ticks
}

func heatColor(percent float64) color.RGBA {
	position := min(percent/style.HeatTop, 1) * float64(len(style.HeatColors)-1)
	i := min(int(position), len(style.HeatColors)-2)
	from, to := rgb(style.HeatColors[i]), rgb(style.HeatColors[i+1])
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*(position-float64(i))) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255}
}

type heatPlotter struct{ *doc.Heat }

func (h heatPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for i, cell := range h.Cells {
		column, row := float64(i%len(h.Columns)), float64(i/len(h.Columns))
		c.SetColor(heatColor(cell.Percent))
		c.Fill(vg.Rectangle{Min: vg.Point{X: x(column - 0.5), Y: y(row - 0.5)}, Max: vg.Point{X: x(column + 0.5), Y: y(row + 0.5)}}.Path())
	}
}

type swatch color.RGBA

func (s swatch) Thumbnail(c *draw.Canvas) {
	c.SetColor(color.RGBA(s))
	c.Fill(c.Path())
}
