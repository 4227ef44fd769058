package memory

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

func document(s Result) doc.Doc {
	if s.Edited {
		return editDocument(s)
	}
	d := doc.Doc{Title: "Who shares what", Label: describe.Label(s.Source, s.Target)}
	if recordHeaders(&d, s); len(s.Headers) == 0 {
		sayWhatIsNotDrawn(&d, s)
		return d
	}
	d.Add(doc.Block{Scene: diagram.Memory(s.Contents, s.Overwrites, diagram.LayoutFor(s.Contents))})
	if s.Single {
		h := s.Headers[0]
		d.Title = doc.Sprintf("A %s of len %d", describe.Type(h.Type), h.Len)
		if h.HasCap() {
			d.Title += ", cap " + doc.Number(h.Cap)
		}
		headerWords(&d, h, s.WordSize)
	} else {
		headerTable(&d, s)
	}
	sayOverwrites(&d, s)
	sayBlocks(&d, s)
	sayBareHeaders(&d, s)
	sayEdgeCases(&d, s)
	sayWhatIsNotDrawn(&d, s)
	return d
}

func recordHeaders(d *doc.Doc, s Result) {
	d.Record("source", "go", "arch", "name", "type", "data", "array", "offset", "len", "cap", "elemSize", "place",
		"blockBytes", "blockClass", "blockOffset")
	blocks := map[string][]any{}
	for _, a := range s.Arrays {
		if b := a.Block; b != nil {
			blocks[a.Name] = []any{b.Place, b.Bytes, b.Class, b.Offset}
		}
	}
	for _, h := range s.Headers {
		block, known := blocks[h.Array]
		if !known {
			block = []any{"", "", "", ""}
		}
		d.Record(append([]any{s.Source, s.Target.Go, s.Target.Arch, h.Name, h.Type, h.Data, h.Array, h.Offset, h.Len,
			h.Cap, h.ElemSize}, block...)...)
	}
}

func headerWords(d *doc.Doc, h inspect.Header, word int64) {
	if h.Kind == "array" {
		d.Say("An array has no header: it is its %s of %d B.", doc.Count(h.Len, "element"), h.ElemSize)
		return
	}
	t := d.Table("byte", "word", "value", "meaning")
	meanings := []string{
		"points at " + diagram.PointsAt(h),
		doc.Sprintf("%s of %d B: %d B", doc.Count(h.Len, "element"), h.ElemSize, h.Len*h.ElemSize),
		doc.Sprintf("room for %d more before append must move it", h.Cap-h.Len),
	}
	switch h.Kind {
	case live.SliceHeader:
		meanings = []string{bareData, "the elements in use, of a type that the header does not record",
			"the elements that there is room for"}
	case live.StringHeader:
		meanings = []string{bareData, "the bytes of the string"}
	case "string":
		d.Say("A string header is %d B, and a slice header %d B. A string never grows, so it has no Cap.",
			2*word, 3*word)
	default:
		d.Say("The header is %d B, whatever the length.", 3*word)
	}
	t.AddRow("0", "Data", h.Data.String(), meanings[0])
	t.AddRowf("%d | Len | %d | %s", word, h.Len, meanings[1])
	if h.HasCap() {
		t.AddRowf("%d | Cap | %d | %s", 2*word, h.Cap, meanings[2])
	}
}

const bareData = "an address, kept as a uintptr"

func headerTable(d *doc.Doc, s Result) {
	t := d.Table("name", "type", "header", "Data", "points at", "Len", "Cap", "element")
	for _, h := range s.Headers {
		if h.Omitted {
			continue
		}
		capacity, element := doc.Number(h.Cap), doc.Size(h.ElemSize)
		if !h.HasCap() {
			capacity = "–"
		}
		if h.IsBare() {
			element = "–"
		}
		t.AddRowf("%s | %s | %d B | %s | %s | %d | %s | %s", doc.Cut(h.Name, 200), describe.Type(h.Type),
			diagram.HeaderBytes(h, s.WordSize), h.Data.String(), diagram.PointsAt(h), h.Len, capacity, element)
	}
}

func editDocument(e Result) doc.Doc {
	isAfter := func(h inspect.Header) bool { return h.Name == "after" }
	before, after := e.Headers[0], e.Headers[slices.IndexFunc(e.Headers, isAfter)]
	d := doc.Doc{Title: "Editing the header of a " + describe.Type(before.Type),
		Label: describe.Label(e.Source, e.Target)}
	recordHeaders(&d, e)
	d.Add(doc.Block{Scene: diagram.Memory(e.Contents, nil, diagram.LayoutFor(e.Contents))})
	t := d.Table("word", "before", "after")
	t.AddMarked(before.Data != after.Data, "Data", fmt.Sprintf("%v (%s)", before.Data, diagram.PointsAt(before)),
		fmt.Sprintf("%v (%s)", after.Data, diagram.PointsAt(after)))
	t.AddMarked(before.Len != after.Len, "Len", doc.Number(before.Len), doc.Number(after.Len))
	t.AddMarked(before.Cap != after.Cap, "Cap", doc.Number(before.Cap), doc.Number(after.Cap))
	d.Say("No element was copied or changed: only the header was.")
	return d
}
