package doc

import (
	"encoding/json"
	"math"
	"slices"
)

// Chart is a plot of series, bars or a heat map, for any plotting library. Its values are finite.
type Chart struct {
	X, Y   string
	Unit   string // follows each length of a bar, or else each y, such as " MiB" or [Nanoseconds]
	XUnit  string // follows each x of a series
	Alt    string
	Log    bool      // an axis that has negative values stays linear
	MarksY []float64 // values that y reaches, and has a tick at
	Series []Series
	Bars   []Bar
	Stack  []string // the names of the parts of the bars, if they have any
	Heat   *Heat
}

// Values returns all that the axes must reach. Bars lie along x.
func (c *Chart) Values() (xs, ys []float64) {
	ys = slices.Clone(c.MarksY)
	for _, s := range c.Series {
		for _, p := range s.Points {
			low, high := p.Around(p.Y)
			xs, ys = append(xs, p.X), append(ys, low, high)
		}
	}
	for _, bar := range c.Bars {
		low, high := bar.Around(bar.Value)
		xs = append(xs, 0, low, high)
	}
	return xs, ys
}

// AreWhole reports whether no value has a fraction. An axis of such values has no ticks at fractions.
func AreWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
}

// Series is one line or set of dots. Without a name, it is not in the legend.
type Series struct {
	Name   string
	Style  Style
	Points []Point
}

// Style is how a [Series] is drawn.
type Style int

// The styles.
const (
	Steps Style = iota
	Line        // every place on it is a value, so it bends on log axes
	Dots
	Guide  // a thin dashed line for reference
	Joined // only its points are values, and lines join them straight on any axes
)

// Point is a place on a chart, and what a tooltip says of it.
type Point struct {
	X, Y float64
	Tip  string
	Range
}

// Range is a band around a line, or a whisker on a bar. If High is not above Low, there is none.
type Range struct{ Low, High float64 }

// Around returns the ends of the range, or the value twice if there is none.
func (r Range) Around(value float64) (low, high float64) {
	if r.High > r.Low {
		return min(r.Low, value), max(r.High, value)
	}
	return value, value
}

// Bar is one horizontal bar. A click on it opens the [Fold] whose summary starts with its name and a colon.
type Bar struct {
	Name  string
	Value float64
	Parts []float64 // of Value, drawn end to end
	// FirstPart is the place in the chart's Stack of Parts[0], or of Value if there are no parts.
	FirstPart int
	Tip       string
	Range
}

// Lengths returns the bar's parts, or its value if it has none.
func (b Bar) Lengths() []float64 {
	if len(b.Parts) == 0 {
		return []float64{b.Value}
	}
	return b.Parts
}

// Heat is a grid of shades.
type Heat struct {
	Columns, Rows []string
	Cells         []HeatCell
	Key           []string // what evenly spaced shades stand for, from the darkest to the lightest
}

// HeatCell is one square of a [Heat].
type HeatCell struct {
	Column, Row int
	Shade       float64 // from 0, the lightest, to 1
	Tip         string
}

// Figure is a chart that has been drawn.
type Figure struct {
	Alt           string          `json:"alt"`
	SVG, PNG      []byte          `json:"-"`
	PagePNG       []byte          `json:"-"`                // PNG without its title, if a page would show that
	PrintPNG, PDF []byte          `json:"-"`                // only in a figure that can be saved
	Option        json.RawMessage `json:"option,omitempty"` // for ECharts; empty if the figure is still
}

// ShowsPNG reports whether the SVG is too large for a page, which then has a PNG as its still picture.
func (f Figure) ShowsPNG() bool { return len(f.SVG) > 16<<10 }
