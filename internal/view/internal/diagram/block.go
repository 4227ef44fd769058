package diagram

import (
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// This file draws the heap block around an array.

const (
	blockWidth   = 480
	stripeHeight = 16
	thinnest     = 4 // pixels
)

// Where says where a block is, and how large.
func Where(b inspect.Block) string {
	switch {
	case b.Place == live.OnStack:
		return "on the stack"
	case b.Place == live.Static:
		return "in static data"
	case b.Tiny:
		return "in a heap block of 16 B that small values share"
	case b.Class == 0:
		return "in a heap block of " + doc.ShortSize(b.Bytes) + " (whole pages)"
	}
	return doc.Sprintf("in a heap block of %d B (class %d)", b.Bytes, b.Class)
}

// blockParts returns the parts of an array's block in order, or nil if no more than the array is known.
func blockParts(a inspect.Array) []Segment {
	b, own := a.Block, a.Len*a.CellSize
	if b == nil || b.Place != live.OnHeap || b.Tiny || own == b.Bytes {
		return nil
	}
	return slices.DeleteFunc([]Segment{
		{Bytes: b.Header, Look: Overhead, Name: "malloc header"},
		{Bytes: b.Offset - b.Header, Look: Unseen, Name: "unseen"},
		{Bytes: own, Look: Used, Name: "array " + a.Name},
		{Bytes: b.Bytes - b.Offset - own - b.Rounding, Look: Unseen, Name: "unseen"},
		{Bytes: b.Rounding, Look: Waste, Name: "rounding"},
	}, func(s Segment) bool { return s.Bytes == 0 })
}

func blockText(a inspect.Array) string {
	parts := blockParts(a)
	if parts == nil {
		return Where(*a.Block)
	}
	return Where(*a.Block) + ": " + joinParts(parts)
}

func joinParts(parts []Segment) string {
	return strings.Join(xslices.Map(parts, func(s Segment) string { return s.Name + " " + doc.Size(s.Bytes) }), " | ")
}

// stripe draws a low box, labelled with the first of the texts that fits.
func (p memoryPainter) stripe(look doc.Box, x, y, width int, texts ...string) {
	p.looks[look] = true
	p.AddBox(look.At(x, y, width, stripeHeight))
	for _, text := range texts {
		if doc.TextWidth(text, doc.SmallFont)+4 <= width {
			p.AddCentred(doc.SmallText, x+width/2, y+12, text)
			return
		}
	}
}

// block draws the parts to scale, over their sizes, and returns the height that it took.
func (p memoryPainter) block(a inspect.Array, y int) int {
	parts := blockParts(a)
	if parts == nil {
		return 0
	}
	x := p.cellsX()
	for _, part := range parts {
		width := max(int(float64(part.Bytes)/float64(a.Block.Bytes)*blockWidth), thinnest)
		p.stripe(part.Look, x, y, width, part.Name)
		x += width
	}
	p.AddLabel(doc.NoteText, p.cellsX(), y+stripeHeight+12, joinParts(parts))
	return stripeHeight + 24
}
