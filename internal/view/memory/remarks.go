package memory

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// mostListed is how many warnings stand outside a fold, and how many items in a sentence.
const mostListed = 5

func element(h inspect.Header, i int64) string { return live.ElementName(h.Name, int(i)) }

func shortList(items []string) string { return doc.ShortList(items, mostListed) }

func sayOverwrites(d *doc.Doc, s Result) {
	var all doc.Doc
	for _, o := range s.Overwrites {
		victims := xslices.Map(o.Victims, func(v inspect.Victim) string {
			return element(s.Headers[v.Header], v.Index)
		})
		if o.More > 0 {
			victims = append(victims, doc.Sprintf("an element of %d more", int64(o.More)))
		}
		all.Alert("The next append to %s would overwrite %s.", s.Headers[o.Appender].Name, doc.List(victims))
	}
	d.AddFirst(all.Blocks, mostListed, "more such warning")
	if s.MoreOverwrites > 0 {
		d.Alert("The same is true of %s that no warning names.", doc.Count(s.MoreOverwrites, "more row"))
	}
}

func sayBareHeaders(d *doc.Doc, s Result) {
	for _, l := range s.Landings {
		bare, h := s.Headers[l.Bare], s.Headers[l.Header]
		place := "the address of " + element(h, l.Index)
		if l.Index >= h.Len {
			place = fmt.Sprintf("the address of element %d of %s, in its spare capacity", l.Index, h.Name)
		}
		if l.Into > 0 {
			place = doc.Size(l.Into) + " past " + place
		}
		d.Say("The Data of %s is %s.", bare.Name, place)
	}
	pointsElsewhere := func(h inspect.Header) bool { return h.IsBare() && h.Array == "" && h.Data != 0 }
	if slices.ContainsFunc(s.Headers, pointsElsewhere) {
		d.Say("A Data that is a uintptr is never followed: " +
			"in a copy of a header it keeps nothing alive, and it goes stale if a stack moves. " +
			"To see where it points, give Memory the slice or string too.")
	}
}

func sayEdgeCases(d *doc.Doc, c Result) {
	for _, same := range xslices.GroupBy(c.Headers, func(h inspect.Header) string { return h.Data.String() }) {
		empty := slices.DeleteFunc(same, func(h inspect.Header) bool { return h.Holds() || h.IsBare() })
		names := shortList(xslices.Map(empty, func(h inspect.Header) string { return h.Name }))
		switch {
		case len(empty) == 0 || empty[0].Data == 0:
		case empty[0].Array != "":
			d.Say("The Data of %s is the address of %s, but reaches none of it. "+
				"An empty %s that was cut from an array keeps its Data inside; "+
				"any other is there by chance.", names, diagram.PointsAt(empty[0]), empty[0].Kind)
		case len(empty) > 1:
			d.Say("%s have one address but share no memory: none of them holds a byte.", names)
		}
	}
	for _, cut := range c.CutRunes {
		d.Alert("%s %ss in the middle of the rune %s.", cut.Header, cut.Edge, cut.Rune)
	}
	if c.Touching != nil {
		touching := xslices.Map(c.Touching, func(pair [2]string) string {
			return pair[1] + " starts where " + pair[0] + " ends"
		})
		d.Add(doc.Block{Aside: shortList(touching) + ". They do not overlap. " +
			"Off the heap, nothing tells neighbours from parts of one array."})
	}
	for _, names := range c.Neighbours {
		d.Add(doc.Block{Aside: "arrays " + shortList(names) + " share one heap block of 16 B, which stays alive " +
			"while any of them does."})
	}
}

var unread = map[string]string{
	live.InMap: "in a map", live.InClosure: "that a function value has captured", live.InChannel: "in a channel",
	live.InLibrary: "inside the standard library's own types", live.Untyped: "behind an unsafe.Pointer",
	live.TooDeep: fmt.Sprintf("more than %d levels deep", live.MaxDepth),
	live.TooMany: "past the first " + doc.Number(inspect.MaxHeaders),
}

// sayBlocks tells of the arrays that are the lesser part of their block.
func sayBlocks(d *doc.Doc, s Result) {
	said := 0
	for _, a := range s.Arrays {
		if b := a.Block; b != nil && b.Unseen > b.Seen() && said < mostListed {
			said++
			d.Say("The headers here see %s of array %s's block, and keep all %s of it alive.", doc.ShortSize(b.Seen()),
				a.Name, doc.ShortSize(b.Bytes))
		}
	}
	if said > 0 {
		d.Say("The collector frees a whole block or none of it. If nothing else needs the rest, keep a copy: " +
			"strings.Clone or slices.Clone.")
	}
}

func sayWhatIsNotDrawn(d *doc.Doc, s Result) {
	omitted := doc.Count(s.Omitted, "more row") + " not shown"
	if s.OmittedSharing > 0 {
		omitted += doc.Sprintf(", %d of them in an array with another header", int64(s.OmittedSharing))
	}
	switch {
	case s.Omitted == 0:
	case s.Partial:
		d.Say("%s.", omitted)
	default:
		d.Say("%s. The arrays, colours and warnings take every row into account.", omitted)
	}
	if s.Partial {
		where := xslices.Map(s.Unread, func(where string) string { return unread[where] })
		d.Alert("Slices and strings %s were not read, so nothing here speaks for them.",
			cmp.Or(doc.List(where), "in some places"))
	}
	if slices.Contains(s.Unread, live.InMap) {
		d.Say("Maps are not read. Pass the slices themselves, as in Memory(m[a], m[b]), or call Footprint(m) " +
			"for the whole map.")
	}
	if s.StringValues > 0 {
		d.Say("Strings within elements are shown by value. " +
			"In static data, or within 16 B, Go cannot tell whether they were cut from one text: " +
			"to see that, give Memory the text too.")
	}
}
