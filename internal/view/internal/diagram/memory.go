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
		{Look: doomedLook, Text: "! next append overwrites"}, {Look: changedLook, Text: "changed"},
	}, func(k doc.Key) bool { return !p.looks[k.Look] }))
	return p.Scene
}

// groupHeaders returns the headers of each array, and those that hold none.
func groupHeaders(c inspect.Contents) (held map[string][]inspect.Header, empty []inspect.Header) {
	held = map[string][]inspect.Header{}
	for _, h := range c.Headers {
		if h.Holds() {
			held[h.Array] = append(held[h.Array], h)
		} else {
			empty = append(empty, h)
		}
	}
	return held, empty
}

func shortName(h inspect.Header) string { return doc.Cut(doc.OneLine(headerName(h)), nameColumns) }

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
		p.AddLabel(doc.Label{X: doc.Margin, Y: y + 14, Text: shortName(h), Bold: true})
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
	at, shown := slices.BinarySearchFunc(s.cells, i, func(c inspect.Cell, i int64) int { return int(min(max(c.Index-i, -1), 1)) })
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

func fit(value string, limit int) string {
	if strings.HasPrefix(value, "0x") && len(value) > limit {
		return "…" + value[len(value)-limit+1:] // addresses differ at their ends
	}
	return doc.Cut(value, limit)
}

func (p memoryPainter) array(a inspect.Array, headers []inspect.Header, top int) {
	title := fmt.Sprintf("%s × %s", doc.Number(a.Len), doc.Cut(describe.Type(a.Elem), 40))
	if a.Elem == "" {
		title = doc.Count(a.Len, "cell") + " of " + doc.Size(a.CellSize)
	}
	if slices.ContainsFunc(headers, func(h inspect.Header) bool { return h.Kind == "string" }) {
		title += ", in hex"
	}
	title += explainMarks(a)
	if len(headers) == 0 {
		title += ", left behind"
	}
	end := p.AddLabel(doc.Label{X: p.cellsX(), Y: top + 14, Text: "array " + a.Name, Bold: true})
	p.AddLabel(doc.Label{X: end + 10, Y: top + 14, Size: doc.SmallFont, Text: title, Color: doc.Faint})
	s := p.cells(a, headers, top+32)
	y := p.runes(s, top+32+cellHeight) + 6
	p.headers(y, headers, func(h inspect.Header, y int) {
		first, per := h.Offset/a.CellSize, h.ElemSize/a.CellSize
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
	for _, mark := range [][2]string{{live.Continued, "continues a value"}, {live.Padding, "is padding"}} {
		if slices.ContainsFunc(a.Cells, func(c inspect.Cell) bool { return c.Value == mark[0] }) {
			text += ", " + mark[0] + " " + mark[1]
		}
	}
	return text
}

func (p memoryPainter) cells(a inspect.Array, headers []inspect.Header, y int) strip {
	limit, width := min(max(rowColumns/len(a.Cells), 7), 40), 26
	for _, c := range a.Cells {
		width = max(width, doc.TextWidth(fit(c.Value, min(limit, evenColumns)), doc.FontSize)+10)
	}
	s, x := strip{cells: a.Cells}, p.cellsX()
	for i, c := range a.Cells {
		if i > 0 && c.Index > a.Cells[i-1].Index+1 {
			p.AddLabel(doc.Label{X: x + gapWidth/2, Y: y + 18, Text: "…", Color: doc.Faint, Centred: true})
			x += gapWidth
		}
		index, look, color := strconv.FormatInt(c.Index, 10), p.lookOf(a, c, headers), doc.Faint
		if look == doomedLook {
			index, color = index+"!", doc.Vermilion
		}
		p.looks[look] = true
		look.X, look.Y, look.W, look.H = x, y, max(width, doc.TextWidth(fit(c.Value, limit), doc.FontSize)+10, doc.TextWidth(index, doc.SmallFont)+8), cellHeight
		p.AddCell(look, fit(c.Value, limit))
		p.AddLabel(doc.Label{X: x + look.W/2, Y: y - 4, Size: doc.SmallFont, Text: index, Color: color, Centred: true, Bold: color != doc.Faint})
		s.left, s.right = append(s.left, x), append(s.right, x+look.W)
		x += look.W
	}
	return s
}

func (p memoryPainter) lookOf(a inspect.Array, c inspect.Cell, headers []inspect.Header) doc.Box {
	offset, look := c.Index*a.CellSize, unheldLook
	switch {
	case c.Changed:
		return changedLook
	case p.doomed[a.Data+inspect.Address(offset)]:
		return doomedLook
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
			p.AddCell(doc.Box{X: left, Y: y, W: right - left, H: 20, Stroke: doc.Rule}, doc.Cut(c.Rune, (right-left)*10/(6*doc.FontSize)+1))
			below = y + 20
		}
	}
	return below
}

// bracket is labelled with the first of the texts that fits.
func (p memoryPainter) bracket(s strip, from, to int64, y int, look doc.Box, texts ...string) {
	if from == to {
		return
	}
	p.looks[look] = true
	left := s.edge(from, false)
	look.X, look.Y, look.W, look.H = left, y+2, max(s.edge(to, true)-left, 4), 16
	p.AddBox(look)
	if i := slices.IndexFunc(texts, func(text string) bool { return doc.TextWidth(text, doc.SmallFont)+4 <= look.W }); i >= 0 {
		p.AddLabel(doc.Label{X: left + look.W/2, Y: y + 14, Size: doc.SmallFont, Text: texts[i], Centred: true})
	}
}
