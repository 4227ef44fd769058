package describe

import (
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/sim"
)

// Walk is the way through the runtime as a table: where, and what happens there.
type Walk struct {
	table   doc.Table
	visited []sim.Symbol
}

// In adds what happens in a function or a table.
func (w *Walk) In(s sim.Symbol, format string, args ...any) {
	what := doc.Sprintf(format, args...)
	if s.Formerly != "" {
		what += " (older releases call this table " + s.Formerly + ")"
	}
	w.table.AddRow(s.Name, what)
	w.visited = append(w.visited, s)
}

// Lookup adds the rounding of a request to its block.
func (w *Walk) Lookup(l sim.Lookup, b sim.Block) {
	asked := doc.Size(l.Bytes)
	if b.Header > 0 {
		asked = doc.Sprintf("%d B + %d B of header = %s", b.Asked, b.Header, asked)
	}
	switch l.Way {
	case sim.ByPacking:
		w.In(l.In, "%s with no pointers is tiny: it is packed into a shared block of %d B, with no lookup", asked,
			l.Size)
	case sim.ByFunction:
		w.In(l.In, "%s goes straight to a function made for class %d, of %d B", asked, l.Class, l.Size)
	case sim.ByPages:
		w.In(l.In, "%s is too large for the tables, so it is rounded to %s: %d B", asked, doc.Count(l.Pages, "page"),
			l.Size)
	case sim.ByTables:
		w.In(l.In, "%s is looked up at %s / %d, rounded up: index %d", asked, dividend(l), l.Divisor, l.Index)
		w.In(l.Classes, "index %d holds class %d", l.Index, l.Class)
		w.In(l.Sizes, "class %d is %d B", l.Class, l.Size)
	}
}

// Returns adds the step in which roundupsize takes a malloc header off again.
func (w *Walk) Returns(l sim.Lookup, b sim.Block) {
	if b.Header > 0 {
		w.In(l.In, "takes the header off again, and returns %d B", b.Bytes-b.Header)
	}
}

func dividend(l sim.Lookup) string {
	if l.Offset > 0 {
		return doc.Sprintf("(%d − %d)", l.Bytes, l.Offset)
	}
	return doc.Number(l.Bytes)
}

// Blocks returns the table, and links to the files that it passes through.
func (w *Walk) Blocks(t sim.Target) []doc.Block {
	w.table.Head = []string{"in Go " + t.Go.String(), "what happens"}
	files := &doc.Table{Head: []string{"source file", "has"}}
	for _, same := range xslices.GroupBy(w.visited, func(s sim.Symbol) string { return s.File }) {
		names := xslices.Distinct(xslices.Map(same, func(s sim.Symbol) string { return s.Name }))
		files.Rows = append(files.Rows, doc.Row{Cells: []string{same[0].File, doc.List(names)}, Link: same[0].URL})
	}
	return []doc.Block{{Table: &w.table}, {Table: files}}
}

// Fold is [Walk.Blocks], hidden until asked for.
func (w *Walk) Fold(t sim.Target) doc.Block {
	return doc.Block{Fold: &doc.Fold{Summary: "Follow the runtime", Blocks: w.Blocks(t)}}
}
