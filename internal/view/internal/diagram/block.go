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
	blockWidth  = 480
	blockHeight = 16
	thinnest    = 4 // pixels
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

func partText(s Segment) string { return s.Name + " " + doc.Size(s.Bytes) }

func blockText(a inspect.Array) string {
	parts := blockParts(a)
	if parts == nil {
		return Where(*a.Block)
	}
	return Where(*a.Block) + ": " + joinParts(parts)
}

func joinParts(parts []Segment) string { return strings.Join(xslices.Map(parts, partText), " | ") }

// block draws the parts to scale, over their sizes, and returns the height that it took.
func (p memoryPainter) block(a inspect.Array, y int) int {
	parts := blockParts(a)
	if parts == nil {
		return 0
	}
	x := p.cellsX()
	for _, part := range parts {
		look := part.Look
		p.looks[look] = true
		look.X, look.Y, look.W, look.H = x, y, max(int(float64(part.Bytes)/float64(a.Block.Bytes)*blockWidth), thinnest), blockHeight
		p.AddBox(look)
		if doc.TextWidth(part.Name, doc.SmallFont)+4 <= look.W {
			p.AddLabel(doc.Label{X: x + look.W/2, Y: y + 12, Size: doc.SmallFont, Text: part.Name, Centred: true})
		}
		x += look.W
	}
	p.AddLabel(doc.Label{X: p.cellsX(), Y: y + blockHeight + 12, Size: doc.SmallFont, Text: joinParts(parts), Color: doc.Faint})
	return blockHeight + 24
}
