package diagram

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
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

var legend = []doc.Key{
	{Look: Used, Text: "within len"},
	{Look: Spare, Text: "spare capacity"},
	{Look: unheldLook, Text: "out of reach"},
	{Look: Unseen, Text: "kept alive, seen by no header"},
	{Look: Overhead, Text: "malloc header"},
	{Look: Waste, Text: "rounding"},
	{Look: doomedLook, Text: "! next append overwrites"},
	{Look: changedLook, Text: "changed"},
}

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
		p.AddLabel(doc.FaintText, doc.Margin, 22, "No slice or string is in scope.")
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
		p.AddLabel(doc.FaintText, p.cellsX(), y+14, whyEmpty(h))
	})
	p.AddLegend(xslices.Filter(legend, func(k doc.Key) bool { return p.looks[k.Look] }))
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

// NameOf returns the label with which a scene of [Memory] starts a header's row, if it has one.
func NameOf(scene *doc.Scene, h inspect.Header) doc.Label {
	for _, l := range scene.Labels {
		if l.Bold && l.X == doc.Margin && l.Text == shortName(h) {
			return l
		}
	}
	return doc.Label{}
}

// noteIfCut gives the last label the whole of a text that it shows as short.
func (p memoryPainter) noteIfCut(what, text, short string) {
	if short != doc.OneLine(text) {
		p.Labels[len(p.Labels)-1].Full = what + ": " + text
	}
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
		p.AddCentred(doc.NoteText, (p.wordX[i]+p.wordX[i+1])/2, y-4, title)
	}
	for _, h := range headers {
		name := shortName(h)
		p.AddLabel(doc.BoldText, doc.Margin, y+14, name)
		p.noteIfCut("name", headerName(h), name)
		for i, word := range headerWords(h) {
			p.AddCell(wordLook.At(p.wordX[i], y, p.wordX[i+1]-p.wordX[i], 20), word)
		}
		if h.Kind == "array" {
			p.AddLabel(doc.NoteText, p.wordX[0], y+14, "an array: no header")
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
		title += ", with " + doc.Count(a.Omitted, "more row") + " not drawn"
	}
	if len(headers) == 0 {
		title += ", left behind"
	}
	if a.Block != nil {
		title += ", " + Where(*a.Block)
	}
	end := p.AddLabel(doc.BoldText, p.cellsX(), top+14, "array "+a.Name)
	p.AddLabel(doc.NoteText, end+10, top+14, title)
	p.noteIfCut("element of "+a.Name, elem, doc.Cut(elem, typeColumns))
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
	for _, mark := range [][2]string{
		{live.Continued, "continues a value"}, {live.Padding, "is padding"}, {live.Unseen, "is not read"},
	} {
		if slices.ContainsFunc(a.Cells, func(c inspect.Cell) bool { return c.Value == mark[0] }) {
			text += ", " + mark[0] + " " + mark[1]
		}
	}
	return text
}
