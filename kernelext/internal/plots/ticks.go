package plots

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/slicelab/slicelab/kernelext/internal/view"
)

// ticker leaves out fractions on an axis that counts whole things.
func ticker(c *view.Chart, vertical bool, ticks plot.TickerFunc) plot.TickerFunc {
	if vertical && c.Ratio {
		return ticks
	}
	return func(low, high float64) []plot.Tick {
		return slices.DeleteFunc(ticks(low, high), func(t plot.Tick) bool { return math.Abs(t.Value-math.Round(t.Value)) > 1e-9 })
	}
}

func tickLabel(v float64) string {
	if v >= 1e8 || v != math.Trunc(v) {
		return strconv.FormatFloat(v, 'g', -1, 32) // 32 bits hide the error of summing steps
	}
	return view.Number(int64(v))
}

func linearTicks(low, high float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/7)))
	for _, factor := range []float64{2, 2.5, 2} { // 2, 5, then 10 times
		if (high-low)/step > 7 {
			step *= factor
		}
	}
	for i := range 9 {
		if v := (math.Ceil(low/step) + float64(i)) * step; v <= high {
			ticks = append(ticks, plot.Tick{Value: v, Label: tickLabel(v)})
		}
	}
	return ticks
}

func logTicks(low, high float64) (ticks []plot.Tick) {
	if high < 20*low {
		return linearTicks(low, high)
	}
	stride := math.Ceil(math.Log10(high/low) / 8)
	for power := math.Ceil(math.Log10(low)); math.Pow(10, power) <= high; power += stride {
		v := math.Pow(10, power)
		ticks = append(ticks, plot.Tick{Value: v, Label: tickLabel(v)})
	}
	return ticks
}
