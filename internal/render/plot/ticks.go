package plot

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/slicelab/slicelab/internal/doc"
)

// The most ticks on an axis, and about how many characters fit along a chart's x axis.
const (
	mostTicks   = 8
	tickColumns = 80
)

// ticker marks an axis with round values. chart-axis.js does the same for a live chart.
type ticker struct {
	whole   bool // the axis counts things
	columns int  // the room for labels, if they stand side by side
	unit    string
	marks   []float64
	log     *logScale
}

// apply makes the axis reach the values, on a log scale if that is wanted and none is negative.
func (t *ticker) apply(axis *plot.Axis, values []float64, log bool) {
	axis.Min, axis.Max = extent(values)
	if hasLogs := math.Log10(axis.Min) < math.Log10(axis.Max); log && hasLogs {
		t.log = newLogScale(values)
		axis.Scale = t.log
	}
	axis.Tick.Marker = *t
}

func (t ticker) Ticks(low, high float64) []plot.Tick {
	var scale plot.Normalizer = plot.LinearScale{}
	marks, least := t.marks, low
	if t.log != nil {
		scale, least = t.log, max(low, t.log.least)
		marks = append([]float64{0}, marks...)
	}
	apart := func(a, b float64) float64 {
		return math.Abs(scale.Normalize(low, high, a) - scale.Normalize(low, high, b))
	}
	values := slices.DeleteFunc(slices.Clone(marks), func(v float64) bool { return v < low || v > high })
	marks = slices.Clone(values)
	for _, v := range t.round(least, high, apart) {
		if !slices.ContainsFunc(marks, func(mark float64) bool { return apart(v, mark) < 0.05 }) {
			values = append(values, v)
		}
	}
	slices.Sort(values)
	return t.labelled(values)
}

// round returns the densest run of round values whose labels do not touch.
func (t ticker) round(low, high float64, apart func(a, b float64) float64) (values []float64) {
	for sparseness := 0; ; sparseness++ {
		if t.log != nil && high >= 20*low {
			values = powers(low, high, sparseness+1)
		} else {
			values = t.multiples(low, high, sparseness)
		}
		if len(values) < 2 || len(values) <= mostTicks && !t.crowded(t.labelled(values), apart) {
			return values
		}
	}
}

func (t ticker) crowded(ticks []plot.Tick, apart func(a, b float64) float64) bool {
	for i, tick := range ticks[1:] {
		if t.columns > 0 && apart(ticks[i].Value, tick.Value)*float64(t.columns) < float64(len(tick.Label)+1) {
			return true
		}
	}
	return false
}

func (t ticker) multiples(low, high float64, sparseness int) (values []float64) {
	if !(high > low) {
		return []float64{low}
	}
	power, factors := math.Floor(math.Log10((high-low)/mostTicks)), [3]float64{1, 2.5, 5}
	if t.whole {
		power, factors[1] = max(power, 0), 2
	}
	step := factors[sparseness%3] * math.Pow10(int(power)+sparseness/3)
	for i := range int(math.Floor(high/step)-math.Ceil(low/step)) + 1 {
		values = append(values, (math.Ceil(low/step)+float64(i))*step)
	}
	return values
}

func powers(low, high float64, stride int) (values []float64) {
	for power := int(math.Ceil(math.Log10(low) - 1e-9)); math.Pow10(power) <= high; power += stride {
		values = append(values, math.Pow10(power))
	}
	return values
}

// paddedExponent matches what 1.500e+09 has more than 1.5e9, with the e and any minus.
var paddedExponent = regexp.MustCompile(`\.?0*e\+?(-?)0?`)

// labelled writes ascending values in one style: with commas, or all with exponents if one is long.
func (t ticker) labelled(values []float64) (ticks []plot.Tick) {
	for _, v := range values {
		label := doc.Decimal(v, 14) + t.unit
		if t.unit == doc.Nanoseconds {
			label = doc.Quantity(v, t.unit)
		} else if v != 0 && max(-values[0], values[len(values)-1]) >= 1e9 {
			label = paddedExponent.ReplaceAllString(strconv.FormatFloat(v, 'e', 14, 64), "e$1") + t.unit
		}
		ticks = append(ticks, plot.Tick{Value: v, Label: label})
	}
	return ticks
}
