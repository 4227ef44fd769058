// Package doc is a document of sentences, tables, diagrams and charts. The text,
// the HTML, the figures and the CSV all come from one, so they cannot disagree.
package doc

import (
	"errors"
	"fmt"
	"slices"
)

// Doc is everything that is shown of one result.
type Doc struct {
	Title    string
	Label    string // measured or simulated, release and architecture
	Blocks   []Block
	Controls *Controls // nil unless a browser can draw it again
	Remarks  []Remark  // for the controls; the blocks say the same at length
	Data     [][]any   // the result as a flat table, its head first
	Profile  []Sample  // nil unless pprof can show it
}

// Picture returns the block that holds the document's one chart, figure, diagram
// or stepper. Those in folds do not count.
func (d Doc) Picture() (Block, error) {
	pictures := slices.DeleteFunc(slices.Clone(d.Blocks),
		func(b Block) bool { return b.Chart == nil && b.Figure == nil && b.Scene == nil && b.Stepper == nil })
	switch len(pictures) {
	case 0:
		return Block{}, errors.New("this result has no chart or diagram: save it as JSON, CSV or text")
	case 1:
		return pictures[0], nil
	}
	return Block{}, fmt.Errorf("this result has %d pictures, and a file holds one: ask for one target at a time",
		len(pictures))
}

// Block is one part of a [Doc]. Exactly one of its contents is set.
type Block struct {
	Heading string
	Text    string
	Alert   string
	// Aside is a sentence that depends on addresses, and so may differ between runs.
	Aside   string
	Code    string
	IsDiff  bool // Code is a unified diff
	Table   *Table
	Scene   *Scene
	Chart   *Chart
	Figure  *Figure
	Fold    *Fold
	Stepper *Stepper
}

// AsidePrefix starts an Aside in text.
const AsidePrefix = "In this run: "

// Fold is detail that a page hides until asked.
type Fold struct {
	Summary  string
	Blocks   []Block
	PageOnly bool // left out of text
	Open     bool // at first
	Quiz     *Quiz
}

// Add appends blocks.
func (d *Doc) Add(blocks ...Block) { d.Blocks = append(d.Blocks, blocks...) }

// AddFirst appends the first blocks and folds the rest under a count of noun, unless that is only one.
func (d *Doc) AddFirst(blocks []Block, first int, noun string) {
	if rest := len(blocks) - first; rest > 1 {
		d.Add(blocks[:first]...)
		d.AddFold(Count(rest, noun), blocks[first:]...)
	} else {
		d.Add(blocks...)
	}
}

// AddFold appends a fold, unless it would be empty.
func (d *Doc) AddFold(summary string, blocks ...Block) {
	if len(blocks) > 0 {
		d.Add(Block{Fold: &Fold{Summary: summary, Blocks: blocks}})
	}
}

// Say appends a sentence, by [Sprintf].
func (d *Doc) Say(format string, args ...any) { d.Add(Block{Text: Sprintf(format, args...)}) }

// Alert appends a sentence that stands out.
func (d *Doc) Alert(format string, args ...any) { d.Add(Block{Alert: Sprintf(format, args...)}) }

// Record appends a row to Data.
func (d *Doc) Record(values ...any) { d.Data = append(d.Data, values) }

// Table appends a table, and returns it for filling.
func (d *Doc) Table(head ...string) *Table {
	t := &Table{Head: head}
	d.Add(Block{Table: t})
	return t
}
