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
	s.AddLabel(doc.Label{X: doc.Margin, Y: 20, Text: title, Bold: true})
	var total int64
	for _, seg := range segments {
		total += seg.Bytes
	}
	x, y, stretched := doc.Margin, 30, false
	for _, seg := range segments {
		if seg.Bytes == 0 {
			continue
		}
		name := doc.Cut(doc.OneLine(seg.Name), 24)
		scaled := int(float64(seg.Bytes) / float64(total) * barWidth)
		w := max(scaled, doc.TextWidth(name, doc.FontSize)+12, doc.TextWidth(seg.Detail, doc.SmallFont)+8, doc.TextWidth(doc.Size(seg.Bytes), doc.SmallFont)+8)
		if stretched = stretched || w > scaled; x > doc.Margin && x+w > wrap {
			x, y = doc.Margin, y+74
		}
		seg.Look.X, seg.Look.Y, seg.Look.W, seg.Look.H = x, y, w, 32
		s.AddCell(seg.Look, name)
		s.AddLabel(doc.Label{X: x + w/2, Y: y + 46, Size: doc.SmallFont, Text: doc.Size(seg.Bytes), Centred: true})
		s.AddLabel(doc.Label{X: x + w/2, Y: y + 59, Size: doc.SmallFont, Text: seg.Detail, Color: doc.Faint, Centred: true})
		s.Alt += " " + name + " " + doc.Size(seg.Bytes) + ";"
		x += w
	}
	if stretched {
		s.AddLabel(doc.Label{X: doc.Margin, Y: s.Height + 6, Size: doc.SmallFont, Text: "Small parts are drawn wider than scale.", Color: doc.Faint})
	}
	return s
}
