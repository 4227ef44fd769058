package plot

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/slicelab/slicelab/internal/doc"
)

// leastStep is the smallest distance between two ticks.
type leastStep float64

// whole is for an axis that counts things, as every x axis does.
const whole leastStep = 1

func leastY(c *doc.Chart) leastStep {
	if c.Ratio {
		return 0
	}
	return whole
}

func tickLabel(v float64) string {
	if v >= 1e8 || v != math.Trunc(v) {
		return strconv.FormatFloat(v, 'g', -1, 32) // 32 bits hide the error of summing steps
	}
	return doc.Number(int64(v))
}

func (least leastStep) linearTicks(low, high float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/7)))
	for _, factor := range []float64{2, 2.5, 2} { // 2, 5, then 10 times
		if (high-low)/step > 7 {
			step *= factor
		}
	}
	step = max(step, float64(least))
	for i := range 9 {
		if v := (math.Ceil(low/step) + float64(i)) * step; v <= high {
			ticks = append(ticks, plot.Tick{Value: v, Label: tickLabel(v)})
		}
	}
	return ticks
}

func (least leastStep) logTicks(low, high float64) (ticks []plot.Tick) {
	if high < 20*low {
		return least.linearTicks(low, high)
	}
	stride := math.Ceil(math.Log10(high/low) / 8)
	for power := math.Ceil(math.Log10(low)); math.Pow(10, power) <= high; power += stride {
		v := math.Pow(10, power)
		ticks = append(ticks, plot.Tick{Value: v, Label: tickLabel(v)})
	}
	return ticks
}
