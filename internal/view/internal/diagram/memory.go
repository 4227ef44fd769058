package diagram

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

const (
	rowHeight   = 26
	cellHeight  = 28
	gapWidth    = 24
	nameColumns = 28
	typeColumns = 40
	evenColumns = 8   // cells are of one width up to this much text
	rowColumns  = 100 // of text across all the cells of an array
)

var (
	changedLook = doc.Box{Fill: doc.Yellow, Stroke: doc.Ink, Bold: true}
	doomedLook  = doc.Box{Fill: doc.PaleBlue, Stroke: doc.Vermilion, Bold: true}
	unheldLook  = doc.Box{Fill: doc.Paper, Stroke: doc.Rule}
	wordLook    = doc.Box{Fill: "#f6f8fa", Stroke: doc.Rule}
)

// memoryPainter draws each array with its headers below it: the words on the
// left, and on the right a bracket under the cells that they reach.
type memoryPainter struct {
	*doc.Scene
	Layout
	doomed map[inspect.Address]bool
	looks  map[doc.Box]bool // those used, for the legend
}

func newMemoryPainter(l Layout) memoryPainter {
	return memoryPainter{&doc.Scene{}, l, map[inspect.Address]bool{}, map[doc.Box]bool{}}
}

// Memory draws headers and their arrays, and marks what an append would overwrite.
func Memory(c inspect.Contents, overwrites []inspect.Overwrite, l Layout) *doc.Scene {
	p := newMemoryPainter(l)
	p.Plain = memoryText(c)
	p.Alt = "Diagram of memory. " + doc.Cut(strings.ReplaceAll(p.Plain, "\n", ". "), 600)
	if len(c.Headers) == 0 {
		p.AddLabel(doc.Label{X: doc.Margin, Y: 22, Text: "No slice or string is in scope.", Color: doc.Faint})
		return p.Scene
	}
	for _, o := range overwrites {
		h := c.Headers[o.Appender]
		p.doomed[h.Data+inspect.Address(h.Len*h.ElemSize)] = true
	}
	held, empty := groupHeaders(c)
	for _, a := range c.Arrays {
		top := max(p.Height, sceneTop)
		if b, pinned := l.bands[a.Name]; pinned {
			top = b.top
		}
		p.array(a, held[a.Name], top)
	}
	p.headers(p.Height+18, empty, func(h inspect.Header, y int) {
		p.AddLabel(doc.Label{X: p.cellsX(), Y: y + 14, Text: whyEmpty(h), Color: doc.Faint})
	})
	p.AddLegend(slices.DeleteFunc([]doc.Key{
		{Look: Used, Text: "within len"}, {Look: Spare, Text: "spare capacity"}, {Look: unheldLook, Text: "out of reach"},
		{Look: Unseen, Text: "kept alive, seen by no header"}, {Look: Overhead, Text: "malloc header"}, {Look: Waste, Text: "rounding"},
		{Look: doomedLook, Text: "! next append overwrites"}, {Look: changedLook, Text: "changed"},
	}, func(k doc.Key) bool { return !p.looks[k.Look] }))
	return p.Scene
}

// groupHeaders returns the headers of each array, and those that hold none.
func groupHeaders(c inspect.Contents) (held map[string][]inspect.Header, empty []inspect.Header) {
	held = map[string][]inspect.Header{}
	for _, h := range c.Headers {
		switch {
		case h.Omitted:
		case h.Holds() || h.IsBare() && h.Array != "":
			held[h.Array] = append(held[h.Array], h)
		default:
			empty = append(empty, h)
		}
	}
	return held, empty
}

// shortName keeps the end of a long name, which tells one row or field from the next.
func shortName(h inspect.Header) string {
	name := doc.OneLine(headerName(h))
	if doc.Columns(name) <= nameColumns {
		return name
	}
	runes := []rune(name)
	end := runes[max(0, len(runes)-nameColumns/2):]
	for doc.Columns(string(end)) > nameColumns/2 {
		end = end[1:]
	}
	return doc.Cut(name, nameColumns/2) + string(end)
}

// fullIfCut returns the Full of a label that shows text as short.
func fullIfCut(what, text, short string) string {
	if short == doc.OneLine(text) {
		return ""
	}
	return what + ": " + text
}

func headerWords(h inspect.Header) []string {
	data := fmt.Sprintf("%s + %d", h.Array, h.Offset)
	if h.Data == 0 {
		data = "0"
	} else if h.Array == "" {
		data = "not 0"
	}
	words := []string{data, strconv.FormatInt(h.Len, 10), strconv.FormatInt(h.Cap, 10)}
	return words[:HeaderBytes(h, 1)]
}

func (p memoryPainter) headers(y int, headers []inspect.Header, beside func(h inspect.Header, y int)) {
	words := 0
	for _, h := range headers {
		words = max(words, len(headerWords(h)))
	}
	for i, title := range []string{"Data", "Len", "Cap"}[:words] {
		p.AddLabel(doc.Label{X: (p.wordX[i] + p.wordX[i+1]) / 2, Y: y - 4, Size: doc.SmallFont, Text: title, Color: doc.Faint, Centred: true})
	}
	for _, h := range headers {
		p.AddLabel(doc.Label{X: doc.Margin, Y: y + 14, Text: shortName(h), Full: fullIfCut("name", headerName(h), shortName(h)), Bold: true})
		for i, word := range headerWords(h) {
			look := wordLook
			look.X, look.Y, look.W, look.H = p.wordX[i], y, p.wordX[i+1]-p.wordX[i], 20
			p.AddCell(look, word)
		}
		if h.Kind == "array" {
			p.AddLabel(doc.Label{X: p.wordX[0], Y: y + 14, Size: doc.SmallFont, Text: "an array: no header", Color: doc.Faint})
		}
		beside(h, y)
		y += rowHeight
	}
}

func (p memoryPainter) array(a inspect.Array, headers []inspect.Header, top int) {
	elem := describe.Type(a.Elem)
	title := doc.Sprintf("%d × %s", a.Len, doc.Cut(elem, typeColumns))
	if a.Elem == "" {
		title = doc.Count(a.Len, "cell") + " of " + doc.Size(a.CellSize)
	}
	if a.Hex || slices.ContainsFunc(headers, func(h inspect.Header) bool { return h.Kind == "string" }) {
		title += ", in hex"
	}
	title += explainMarks(a)
	if a.Omitted > 0 {
		title += ", with " + doc.Count(int64(a.Omitted), "more row") + " not drawn"
	}
	if len(headers) == 0 {
		title += ", left behind"
	}
	if a.Block != nil {
		title += ", " + Where(*a.Block)
	}
	end := p.AddLabel(doc.Label{X: p.cellsX(), Y: top + 14, Text: "array " + a.Name, Bold: true})
	p.AddLabel(doc.Label{X: end + 10, Y: top + 14, Size: doc.SmallFont, Text: title, Color: doc.Faint,
		Full: fullIfCut("element of "+a.Name, elem, doc.Cut(elem, typeColumns))})
	top += p.block(a, top+22)
	s := p.cells(a, headers, top+32)
	y := p.runes(s, top+32+cellHeight) + 6
	p.headers(y, headers, func(h inspect.Header, y int) {
		first, per := h.Offset/a.CellSize, h.ElemSize/a.CellSize
		if h.IsBare() {
			p.pointer(s, first, y)
			return
		}
		text := "len " + doc.Number(h.Len)
		if h.Kind == "ptr" {
			text = "*" + h.Name
		}
		texts := []string{text}
		if per > 1 && h.Kind != "ptr" {
			texts = []string{fmt.Sprintf("%s, of %s each", text, doc.Count(per, "cell")), text}
		}
		p.bracket(s, first, first+h.Len*per, y, Used, texts...)
		p.bracket(s, first+h.Len*per, first+h.Cap*per, y, Spare, "spare "+doc.Number(h.Cap-h.Len))
	})
}

// explainMarks says what the cells in which no value starts stand for.
func explainMarks(a inspect.Array) (text string) {
	for _, mark := range [][2]string{{live.Continued, "continues a value"}, {live.Padding, "is padding"}, {live.Unseen, "is not read"}} {
		if slices.ContainsFunc(a.Cells, func(c inspect.Cell) bool { return c.Value == mark[0] }) {
			text += ", " + mark[0] + " " + mark[1]
		}
	}
	return text
}
