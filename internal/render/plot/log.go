package plot

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/slicelab/slicelab/internal/render/style"
)

// logScale is a log scale with a floor for zero, a little below its least value.
type logScale struct{ least, gap float64 }

func newLogScale(values []float64) *logScale {
	least, most := math.Inf(1), 0.0
	for _, v := range values {
		if v > 0 {
			least, most = min(least, v), max(most, v)
		}
	}
	if most == 0 {
		least, most = 1, 1
	}
	return &logScale{least, max(math.Log10(most/least)/10, 0.1)}
}

func (s *logScale) place(v float64) float64 {
	if v <= 0 {
		return math.Log10(s.least) - s.gap
	}
	return math.Log10(v)
}

func (s *logScale) Normalize(low, high, v float64) float64 {
	return (s.place(v) - s.place(low)) / (s.place(high) - s.place(low))
}

// axisBreaks draws a dashed line where a log axis leaves its scale for the floor.
type axisBreaks struct{ x, y *logScale }

func (b axisBreaks) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	line := draw.LineStyle{Color: rgb(style.GuideColor), Width: 0.5, Dashes: []vg.Length{4, 3}}
	if b.x != nil && p.X.Min <= 0 {
		at := (x(0) + x(b.x.least)) / 2
		c.StrokeLine2(line, at, c.Min.Y, at, c.Max.Y)
	}
	if b.y != nil && p.Y.Min <= 0 {
		at := (y(0) + y(b.y.least)) / 2
		c.StrokeLine2(line, c.Min.X, at, c.Max.X, at)
	}
}

// bent adds points at whole x, since what is straight on linear axes is a curve on log axes.
func bent(line plotter.XYs) plotter.XYs {
	far := func(a, b float64) bool { return max(a, b) > 1.4*min(a, b) }
	curve := plotter.XYs{line[0]}
	var reach func(from, to plotter.XY)
	reach = func(from, to plotter.XY) {
		x := math.Floor((from.X + to.X) / 2)
		if x <= from.X || x >= to.X || !far(from.X, to.X) && !far(from.Y, to.Y) {
			curve = append(curve, to)
			return
		}
		middle := plotter.XY{X: x, Y: from.Y + (to.Y-from.Y)*(x-from.X)/(to.X-from.X)}
		reach(from, middle)
		reach(middle, to)
	}
	for i, to := range line[1:] {
		reach(line[i], to)
	}
	return curve
}
