package doc

import "encoding/json"

// Chart is a plot of series or a heat map, for any plotting library.
type Chart struct {
	X, Y   string
	Unit   string // follows each length of a bar, or else each y, such as " MiB"
	Alt    string
	Log    bool
	Ratio  bool      // Y is a ratio; every other axis counts whole things
	MarksY []float64 // values that y reaches, and has a tick at
	Series []Series
	Bars   []Bar
	Stack  []string // the names of the Parts of every bar, if they have any
	Heat   *Heat
}

// Series is one line or set of dots.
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
	Line
	Dots
	Guide // a thin dashed line for reference
)

// Point is a place on a chart, and what a tooltip says of it.
type Point struct {
	X, Y float64
	Tip  string
}

// Bar is one horizontal bar. A click on it opens the [Fold] whose summary starts with its name and a colon.
type Bar struct {
	Name  string
	Value float64
	Parts []float64 // of Value, drawn end to end
	Tip   string
}

// Lengths returns the bar's parts, or its value if it has none.
func (b Bar) Lengths() []float64 {
	if len(b.Parts) == 0 {
		return []float64{b.Value}
	}
	return b.Parts
}

// Heat is a grid of percentages.
type Heat struct {
	Columns, Rows []string
	Cells         []HeatCell // row by row
}

// HeatCell is one square of a [Heat].
type HeatCell struct {
	Percent float64
	Tip     string
}

// Figure is a chart that has been drawn.
type Figure struct {
	Alt           string          `json:"alt"`
	SVG, PNG      []byte          `json:"-"`
	PrintPNG, PDF []byte          `json:"-"`                // only in a figure that can be saved
	Option        json.RawMessage `json:"option,omitempty"` // for ECharts; empty if the figure is still
}
