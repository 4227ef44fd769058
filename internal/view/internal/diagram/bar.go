// Package diagram lays out the diagrams that several pictures share.
package diagram

import (
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/sim"
)

// The looks that diagrams share.
var (
	Used     = doc.Box{Fill: doc.PaleBlue, Stroke: doc.Blue}
	New      = doc.Box{Fill: doc.SkyBlue, Stroke: doc.Blue}
	Spare    = doc.Box{Fill: doc.PaleOrange, Stroke: doc.Orange, Dashed: true}
	Overhead = doc.Box{Fill: doc.Purple, Stroke: doc.Faint}
	Waste    = doc.Box{Fill: doc.Grey, Stroke: doc.Rule}
	Unseen   = doc.Box{Fill: "#f9d9c8", Stroke: doc.Vermilion}
)

// Segment is a run of bytes in a bar.
type Segment struct {
	Bytes        int64
	Look         doc.Box
	Name, Detail string
}

// Elements is the segment of n elements.
func Elements(n int64, e sim.Elem, look doc.Box, name string) Segment {
	return Segment{n * e.Size, look, name, doc.Count(n, "element")}
}

// Bar draws segments to scale, but none too narrow for its words.
func Bar(title string, segments []Segment) *doc.Scene {
	s := bar(title, segments, 620, 930)
	s.Narrow = bar(title, segments, 200, 360)
	return s
}

// bar gives all the bytes barWidth pixels, and starts a new row at wrap.
func bar(title string, segments []Segment, barWidth float64, wrap int) *doc.Scene {
	s := &doc.Scene{Alt: title + ":"}
	s.AddLabel(doc.BoldText, doc.Margin, 20, title)
	var total int64
	for _, seg := range segments {
		total += seg.Bytes
	}
	x, y, stretched := doc.Margin, 30, false
	for _, seg := range segments {
		if seg.Bytes == 0 {
			continue
		}
		name, size := doc.Cut(doc.OneLine(seg.Name), 24), doc.Size(seg.Bytes)
		scaled := int(float64(seg.Bytes) / float64(total) * barWidth)
		w := max(scaled, doc.TextWidth(name, doc.FontSize)+12, doc.TextWidth(seg.Detail, doc.SmallFont)+8,
			doc.TextWidth(size, doc.SmallFont)+8)
		if stretched = stretched || w > scaled; x > doc.Margin && x+w > wrap {
			x, y = doc.Margin, y+74
		}
		s.AddCell(seg.Look.At(x, y, w, 32), name)
		s.AddCentred(doc.SmallText, x+w/2, y+46, size)
		s.AddCentred(doc.NoteText, x+w/2, y+59, seg.Detail)
		s.Alt += " " + name + " " + size + ";"
		x += w
	}
	if stretched {
		s.AddLabel(doc.NoteText, doc.Margin, s.Height+6, "Small parts are drawn wider than scale.")
	}
	return s
}
