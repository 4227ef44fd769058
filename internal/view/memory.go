package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/inspect"
)

func memoryDoc(s inspect.Snapshot) Doc {
	d := Doc{Title: "Who shares what", Label: label(s.Source, s.Target)}
	d.add(Block{Scene: memoryScene(s.Contents, s.Overwrites, layoutFor(s.Contents))})
	d.recordHeaders(s)
	if s.Single {
		h := s.Headers[0]
		d.Title = fmt.Sprintf("A %s of len %s", typeName(h.Type), Number(h.Len))
		if h.Kind == "slice" {
			d.Title += ", cap " + Number(h.Cap)
		}
		d.headerWords(h, s.Target.WordSize())
	} else {
		d.headerTable(s)
	}
	d.sayOverwrites(s)
	d.sayEdgeCases(s.Contents)
	if len(s.Arrays) > 0 && !s.Single {
		d.say("Offsets count from the first element that a header reaches. A header does not tell where its allocation starts or ends.")
	}
	return d
}

func (d *Doc) recordHeaders(s inspect.Snapshot) {
	d.record("source", "go", "arch", "name", "type", "data", "array", "offset", "len", "cap", "elemSize")
	for _, h := range s.Headers {
		d.record(s.Source, s.Target.Go, s.Target.Arch, h.Name, h.Type, h.Data, h.Array, h.Offset, h.Len, h.Cap, h.ElemSize)
	}
}

func headerBytes(h inspect.Header, word int64) int64 {
	return map[string]int64{"slice": 3, "string": 2, "ptr": 1}[h.Kind] * word
}

func pointsAt(h inspect.Header) string {
	switch {
	case h.Array != "":
		return fmt.Sprintf("array %s + %d", h.Array, h.Offset)
	case h.Data == 0:
		return "nothing"
	}
	return "no known array"
}

func (d *Doc) headerWords(h inspect.Header, word int64) {
	if h.Kind == "array" {
		d.say("An array has no header: it is its %s of %s.", count(h.Len, "element"), size(h.ElemSize))
		return
	}
	t := d.table("byte", "word", "value", "meaning")
	t.row("0", "Data", h.Data.String(), "points at "+pointsAt(h))
	t.row(Number(word), "Len", Number(h.Len), fmt.Sprintf("%s of %s: %s", count(h.Len, "element"), size(h.ElemSize), size(h.Len*h.ElemSize)))
	if h.Kind == "string" {
		d.say("A string header is %s. It has no Cap, where a slice's has one and is %s: a string never grows.", size(2*word), size(3*word))
		return
	}
	t.row(Number(2*word), "Cap", Number(h.Cap), fmt.Sprintf("room for %s more before append must move it", Number(h.Cap-h.Len)))
	d.say("The header is %s, whatever the length.", size(3*word))
}

func (d *Doc) headerTable(s inspect.Snapshot) {
	t := d.table("name", "type", "header", "Data", "points at", "Len", "Cap", "element")
	for _, h := range s.Headers {
		capacity := Number(h.Cap)
		if h.Kind != "slice" {
			capacity = "–"
		}
		t.row(cut(h.Name, 200), typeName(h.Type), size(headerBytes(h, s.Target.WordSize())), h.Data.String(), pointsAt(h), Number(h.Len), capacity, size(h.ElemSize))
	}
}

func (d *Doc) sayOverwrites(s inspect.Snapshot) {
	for _, o := range s.Overwrites {
		victims := mapped(o.Victims, func(v inspect.Victim) string { return fmt.Sprintf("%s[%d]", s.Headers[v.Header].Name, v.Index) })
		if o.More > 0 {
			victims = append(victims, fmt.Sprintf("an element of %d more", o.More))
		}
		d.alert("The next append to %s would overwrite %s.", s.Headers[o.Appender].Name, list(victims))
	}
}

// whyEmpty says why a header holds no memory.
func whyEmpty(h inspect.Header) string {
	switch {
	case h.Kind == "string":
		return "empty string"
	case h.Data == 0:
		return "nil: no array"
	case h.Cap > 0:
		return "zero-size elements: no memory"
	}
	return "not nil, but cap 0: it reaches no memory"
}

func (d *Doc) sayEdgeCases(c inspect.Contents) {
	for _, same := range groupBy(c.Headers, func(h inspect.Header) string { return h.Data.String() }) {
		empty := slices.DeleteFunc(same, inspect.Header.Holds)
		names := mapped(empty, func(h inspect.Header) string { return h.Name })
		switch {
		case len(empty) == 0 || empty[0].Data == 0:
		case empty[0].Array != "":
			d.say("The Data of %s is the address of %s, but reaches none of it. An empty slice that was cut from an array keeps its Data inside; "+
				"any other is there by chance.", list(names), pointsAt(empty[0]))
		case len(empty) > 1:
			d.say("%s have one address but share no memory: none of them holds a byte.", list(names))
		}
	}
	for _, h := range c.Headers {
		if h.Kind == "string" && h.Holds() {
			d.sayCutRunes(h, arrayNamed(c, h.Array))
		}
	}
	ends := map[inspect.Address]string{}
	for _, a := range c.Arrays {
		ends[a.Data+inspect.Address(a.Len*a.CellSize)] = a.Name
	}
	var touching []string
	for _, a := range c.Arrays {
		if before, ok := ends[a.Data]; ok {
			touching = append(touching, fmt.Sprintf("%s starts where %s ends", a.Name, before))
		}
	}
	if touching != nil {
		d.add(Block{Aside: list(touching) + ". They share nothing. Headers cannot tell neighbours from parts of one allocation."})
	}
	if c.Omitted > 0 {
		d.say("%s not shown.", count(int64(c.Omitted), "more row"))
	}
}

func arrayNamed(c inspect.Contents, name string) inspect.Array {
	return c.Arrays[slices.IndexFunc(c.Arrays, func(a inspect.Array) bool { return a.Name == name })]
}

func (d *Doc) sayCutRunes(h inspect.Header, a inspect.Array) {
	for _, cell := range a.Cells {
		inside := func(offset int64) bool { return offset > cell.Index && offset < cell.Index+int64(cell.RuneLen) }
		if inside(h.Offset) {
			d.alert("%s starts in the middle of the rune %s.", h.Name, cell.Rune)
		}
		if inside(h.Offset + h.Len) {
			d.alert("%s ends in the middle of the rune %s.", h.Name, cell.Rune)
		}
	}
}

func editDoc(e inspect.Edited) Doc {
	before, after := e.Headers[0], e.Headers[slices.IndexFunc(e.Headers, func(h inspect.Header) bool { return h.Name == "after" })]
	d := Doc{Title: "Editing the header of a " + typeName(before.Type), Label: label(e.Source, e.Target)}
	d.recordHeaders(e.Snapshot)
	d.add(Block{Scene: memoryScene(e.Contents, nil, layoutFor(e.Contents))})
	t := d.table("word", "before", "after")
	t.markedRow(before.Data != after.Data, "Data", fmt.Sprintf("%v (%s)", before.Data, pointsAt(before)), fmt.Sprintf("%v (%s)", after.Data, pointsAt(after)))
	t.markedRow(before.Len != after.Len, "Len", Number(before.Len), Number(after.Len))
	t.markedRow(before.Cap != after.Cap, "Cap", Number(before.Cap), Number(after.Cap))
	d.say("No element was copied or changed: only the header was.")
	return d
}

func overlapDoc(o inspect.Overlap) Doc {
	d := Doc{Title: fmt.Sprintf("What %s and %s share", o.A.Name, o.B.Name), Label: label(o.Source, o.Target)}
	d.record("within", "bytes", "aFrom", "aTo", "bFrom", "bTo")
	for i, span := range []inspect.Span{o.Visible, o.Reachable} {
		within := []string{"lengths", "capacities"}[i]
		d.record(within, span.Bytes, span.InA.From, span.InA.To, span.InB.From, span.InB.To)
		if span.Bytes == 0 {
			d.say("Within their %s: nothing.", within)
		} else {
			d.say("Within their %s: %s[%d:%d] is %s[%d:%d], %s.", within, o.A.Name, span.InA.From, span.InA.To, o.B.Name, span.InB.From, span.InB.To, size(span.Bytes))
		}
	}
	return d
}

// memoryText stands for the diagram in a terminal: a line per array, then one per header.
func memoryText(c inspect.Contents) string {
	var b strings.Builder
	for _, a := range c.Arrays {
		var values []string
		for i, cell := range a.Cells {
			if i > 0 && cell.Index > a.Cells[i-1].Index+1 {
				values = append(values, "…", fmt.Sprintf("%d:%s", cell.Index, cell.Value))
			} else {
				values = append(values, cell.Value)
			}
		}
		fmt.Fprintf(&b, "array %s: [%s]", a.Name, strings.Join(values, " "))
		if runes := strings.Join(mapped(a.Cells, func(c inspect.Cell) string { return c.Rune }), " "); strings.TrimSpace(runes) != "" {
			fmt.Fprintf(&b, "  %s", strings.Join(strings.Fields(runes), " "))
		}
		b.WriteString("\n")
	}
	for _, h := range c.Headers {
		if h.Kind == "ptr" {
			fmt.Fprintf(&b, "%s: points at %s\n", oneLine(headerName(h)), pointsAt(h))
			continue
		}
		fmt.Fprintf(&b, "%s: len %d", oneLine(headerName(h)), h.Len)
		if h.Kind == "slice" {
			fmt.Fprintf(&b, ", cap %d", h.Cap)
		}
		if h.Holds() {
			fmt.Fprintf(&b, ", at %s + %d\n", h.Array, h.Offset)
		} else {
			fmt.Fprintf(&b, ", %s\n", whyEmpty(h))
		}
	}
	return b.String()
}

func headerName(h inspect.Header) string {
	if h.Scope == "" {
		return h.Name
	}
	return h.Name + " (" + h.Scope + ")"
}
