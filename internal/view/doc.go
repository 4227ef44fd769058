// Package view turns a result into a document of sentences, tables, diagrams
// and charts. The text, the HTML, the figures and the CSV all come from that
// one document, so they cannot disagree.
package view

import (
	"errors"
	"fmt"
	"slices"
)

// Doc is everything that is shown of one result.
type Doc struct {
	Title  string
	Label  string // measured or simulated, release and architecture
	Blocks []Block
	Data   [][]any // the result as a flat table, its head first
}

// Picture returns the block that holds the document's one chart, diagram or stepper.
func (d Doc) Picture() (Block, error) {
	pictures := slices.DeleteFunc(slices.Clone(d.Blocks), func(b Block) bool { return b.Chart == nil && b.Scene == nil && b.Stepper == nil })
	switch len(pictures) {
	case 0:
		return Block{}, errors.New("this result has no chart or diagram: save it as JSON, CSV or text")
	case 1:
		return pictures[0], nil
	}
	return Block{}, fmt.Errorf("this result has %d pictures, and a file holds one: ask for one target at a time", len(pictures))
}

// Block is one part of a [Doc]. Exactly one of its contents is set.
type Block struct {
	Heading string
	Text    string
	Alert   string
	// Aside is a sentence that depends on addresses, and so may differ between runs.
	Aside   string
	Code    string
	Table   *Table
	Scene   *Scene
	Chart   *Chart
	Figure  *Figure
	Fold    *Fold
	Stepper *Stepper
}

// AsidePrefix starts an Aside in text.
const AsidePrefix = "In this run: "

// Table is rows of text. Columns that hold only numbers align right.
type Table struct {
	Head []string
	Rows []Row
	// Panels is how many side-by-side parts a long table is cut into on a page.
	Panels int
	Code   bool // whether spaces in cells matter
}

// Row is one line of a [Table].
type Row struct {
	Cells  []string
	Marked bool
}

// Fold is detail that a page hides until asked.
type Fold struct {
	Summary  string
	Blocks   []Block
	PageOnly bool // left out of text
}

// Chart is a plot of series or a heat map, for any plotting library.
type Chart struct {
	X, Y   string
	Alt    string
	Log    bool
	Ratio  bool // Y is a ratio; every other axis counts whole things
	Series []Series
	Bars   []Bar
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

// Bar is one horizontal bar.
type Bar struct {
	Name  string
	Value float64
	Tip   string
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
	Alt      string
	SVG, PNG []byte
	Option   []byte // for ECharts; empty if the figure is still
}

// Stepper is source code and the frames of its run.
type Stepper struct {
	Lines          []string
	Frames         []Frame
	Stdout, Stderr string
}

// Frame is one step of a [Stepper].
type Frame struct {
	Line           int
	Caption        string
	Notes          []string
	Alerts         []string
	Scene          *Scene // each array is where it is in all other frames
	Still          *Scene // without gaps; nil unless the frame shows without scripts
	Stdout, Stderr int64  // bytes printed so far
}

func (d *Doc) add(blocks ...Block) { d.Blocks = append(d.Blocks, blocks...) }

func (d *Doc) say(format string, args ...any) { d.add(Block{Text: fmt.Sprintf(format, args...)}) }

func (d *Doc) alert(format string, args ...any) { d.add(Block{Alert: fmt.Sprintf(format, args...)}) }

func (d *Doc) record(values ...any) { d.Data = append(d.Data, values) }

func (d *Doc) table(head ...string) *Table {
	t := &Table{Head: head}
	d.add(Block{Table: t})
	return t
}

func (t *Table) row(cells ...string) { t.markedRow(false, cells...) }

func (t *Table) markedRow(marked bool, cells ...string) { t.Rows = append(t.Rows, Row{cells, marked}) }

// shorten keeps the first and last rows of a table that has more than limit.
func (t *Table) shorten(limit int) {
	if extra := len(t.Rows) - limit; extra > 0 {
		gap := Row{Cells: make([]string, len(t.Head))}
		gap.Cells[0] = "…"
		t.Rows = append(append(t.Rows[:limit/2:limit/2], gap), t.Rows[limit/2+extra:]...)
	}
}
