package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// strip is where the cells of an array are drawn.
type strip struct {
	cells       []inspect.Cell
	left, right []int
}

// edge returns the x at which cell i starts or, if closing, at which the one
// before it ends. Inside a gap, it is the gap's middle.
func (s strip) edge(i int64, closing bool) int {
	if closing {
		i--
	}
	at, shown := slices.BinarySearchFunc(s.cells, i, func(c inspect.Cell, i int64) int {
		return cmp.Compare(c.Index, i)
	})
	switch {
	case at == len(s.cells):
		return s.right[at-1]
	case !shown:
		return s.left[at] - gapWidth/2
	case closing:
		return s.right[at]
	}
	return s.left[at]
}

// fit cuts a value to limit columns. Of an address or a number it keeps the end,
// which is where neighbours differ.
func fit(value string, limit int) string {
	switch {
	case len(value) <= limit:
	case strings.HasPrefix(value, "0x"):
		return "…" + value[len(value)-limit+1:]
	case strings.Trim(value, "-0123456789") == "":
		return value[:2] + "…" + value[len(value)-limit+3:]
	}
	return doc.Cut(value, limit)
}

// label fits a cell's value. Of a struct that has changed, it leaves out the first fields if that is what it takes to
// show the change.
func (l Layout) label(a inspect.Array, c inspect.Cell, limit int) string {
	value, before, same := cmp.Or(c.Full, c.Value), l.before(a.Name, c), 0
	for same < min(len(value), len(before)) && value[same] == before[same] {
		same++
	}
	field := strings.LastIndexByte(value[:same], ' ') + 1
	if len(c.Value) <= limit && c.Full == "" || field == 0 || same < limit/2 {
		return fit(c.Value, limit)
	}
	return doc.Cut(value[:1]+"…"+value[field:], max(limit, 2*evenColumns))
}

// before returns what a changed cell held in the step before, or "".
func (l Layout) before(array string, c inspect.Cell) string {
	if !c.Changed || len(l.earlier) == 0 {
		return ""
	}
	for _, a := range l.earlier[len(l.earlier)-1].Arrays {
		for _, old := range a.Cells {
			if a.Name == array && old.Index == c.Index {
				return cmp.Or(old.Full, old.Value)
			}
		}
	}
	return ""
}

// inFull writes out a cell that is cut short.
func inFull(a inspect.Array, c inspect.Cell) string {
	return fmt.Sprintf("%s[%d] = %s", a.Name, c.Index, cmp.Or(c.Full, c.Value))
}

func (p memoryPainter) cells(a inspect.Array, headers []inspect.Header, y int) strip {
	limit, width := min(max(rowColumns/len(a.Cells), 7), 40), 26
	for _, c := range a.Cells {
		width = max(width, doc.TextWidth(fit(c.Value, min(limit, evenColumns)), doc.FontSize)+10)
		if c.RuneLen > 0 { // an escape is wider than its byte
			width = max(width, (doc.TextWidth(c.Rune, doc.FontSize)+6)/c.RuneLen)
		}
	}
	s, x := strip{cells: a.Cells}, p.cellsX()
	for i, c := range a.Cells {
		if i > 0 && c.Index > a.Cells[i-1].Index+1 {
			p.AddCentred(doc.FaintText, x+gapWidth/2, y+18, "…")
			x += gapWidth
		}
		index, look, indexLook := strconv.FormatInt(c.Index, 10), p.lookOf(a, c, headers), doc.NoteText
		if look == doomedLook {
			index, indexLook.Color, indexLook.Bold = index+"!", doc.Vermilion, true
		}
		p.looks[look] = true
		text := p.label(a, c, limit)
		w := max(width, doc.TextWidth(text, doc.FontSize)+10, doc.TextWidth(index, doc.SmallFont)+8)
		p.AddCell(look.At(x, y, w, cellHeight), text)
		if text != c.Value || c.Full != "" {
			p.Labels[len(p.Labels)-1].Full = inFull(a, c)
		}
		p.AddCentred(indexLook, x+w/2, y-4, index)
		s.left, s.right = append(s.left, x), append(s.right, x+w)
		x += w
	}
	return s
}

func (p memoryPainter) lookOf(a inspect.Array, c inspect.Cell, headers []inspect.Header) doc.Box {
	offset, look := c.Index*a.CellSize, unheldLook
	switch {
	case c.Value == live.Unseen:
		return Unseen
	case c.Changed:
		return changedLook
	case p.doomed[a.Data+inspect.Address(offset)] || c.Omitted == live.Overwrites:
		return doomedLook
	case c.Omitted == live.WithinLen:
		return Used
	case c.Omitted == live.WithinCap:
		look = Spare
	}
	for _, h := range headers {
		if offset >= h.Offset && offset < h.Offset+h.Len*h.ElemSize {
			return Used
		}
		if offset >= h.Offset && offset < h.Offset+h.Cap*h.ElemSize {
			look = Spare
		}
	}
	return look
}

// runes draws each rune across its bytes, and returns the y below them.
func (p memoryPainter) runes(s strip, y int) (below int) {
	below = y
	for _, c := range s.cells {
		if c.RuneLen > 0 {
			left, right := s.edge(c.Index, false), s.edge(c.Index+int64(c.RuneLen), true)
			p.AddCell(doc.Box{X: left, Y: y, W: right - left, H: 20,
				Stroke: doc.Rule}, doc.Cut(c.Rune, max((right-left)*10/(6*doc.FontSize), 2)))
			below = y + 20
		}
	}
	return below
}

// bracket draws a stripe under the cells from:to.
func (p memoryPainter) bracket(s strip, from, to int64, y int, look doc.Box, texts ...string) {
	if from != to {
		left := s.edge(from, false)
		p.stripe(look, left, y+2, max(s.edge(to, true)-left, thinnest), texts...)
	}
}

// pointer marks the cell that the Data of a bare header is in.
func (p memoryPainter) pointer(s strip, cell int64, y int) {
	left := s.edge(cell, false)
	p.AddBox(doc.Box{X: left, Y: y + 2, W: 3, H: 16, Fill: doc.Ink})
	p.AddLabel(doc.SmallText, left+7, y+14, "Data is this address")
}
