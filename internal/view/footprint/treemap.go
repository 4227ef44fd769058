package footprint

import (
	"fmt"
	"math"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

const (
	mapWidth, mapHeight = 740, 260
	mostLevels          = 60
	thinnest            = 5 // pixels, so that the smallest tile can be seen and clicked
)

// treemap draws the top of the tree, with a level for each branch, the highest first.
func treemap(r inspect.Retained) *doc.Scene {
	branches := []*branch{treeOf(r)}
	levels := []doc.Level{{Name: r.Name}}
	for i := 0; i < len(levels); i++ {
		tiles := branches[i].tiles()
		levels[i].Scene, levels[i].Areas = drawTiles(branches[i], tiles)
		for n, tile := range tiles {
			if len(levels) == mostLevels || tile.below == nil {
				continue
			}
			name := tile.name
			if name == branches[i].name {
				name = "its own blocks"
			}
			levels[i].Areas[n].Opens = len(levels)
			levels, branches = append(levels, doc.Level{Name: shortPath(name, 40), Above: i}), append(branches, tile)
		}
	}
	top := *levels[0].Scene
	top.Levels = levels
	return &top
}

// drawTiles colours each tile by its parts, side by side.
func drawTiles(whole *branch, tiles []*branch) (*doc.Scene, []doc.Area) {
	summaries := xslices.Map(tiles, func(b *branch) string { return b.name + " " + b.lines[0] })
	s := &doc.Scene{Alt: "Treemap of " + whole.name + ": " + strings.Join(summaries, "; ")}
	areas := divide(doc.Area{X: doc.Margin, Y: doc.Margin, W: mapWidth, H: mapHeight}, tiles)
	for i, a := range areas {
		tile, before := tiles[i], int64(0)
		for _, p := range tile.stripes {
			left := share(a.W, before, tile.Bytes)
			before += p.bytes
			if width := share(a.W, before, tile.Bytes) - left; width > 0 {
				s.AddBox(doc.Box{X: a.X + left, Y: a.Y, W: width, H: a.H, Fill: p.look.Fill, Stroke: p.look.Fill})
			}
		}
		label(s, a, tile)
	}
	for _, a := range areas {
		s.AddBox(doc.Box{X: a.X, Y: a.Y, W: a.W, H: a.H, Stroke: doc.Ink})
	}
	s.AddLegend(xslices.Map(whole.stripes, func(p part) doc.Key {
		return doc.Key{Look: p.look, Text: p.name + ": " + p.meaning}
	}))
	s.Width = mapWidth + 2*doc.Margin
	return s, areas
}

// share returns the pixels of a length that go to a part of the whole.
func share(length int, part, whole int64) int {
	return int(math.Round(float64(length) * float64(part) / float64(whole)))
}

// percent is never 100% of less than all.
func percent(part, whole int64) string {
	if n := share(100, part, whole); n < 100 || part == whole {
		return fmt.Sprint(n, "%")
	}
	return "over 99%"
}

// label writes the name, and as many of the lines as fit.
func label(s *doc.Scene, a doc.Area, tile *branch) {
	const lineHeight, inset = 15, 5
	columns := (a.W - 2*inset) * 10 / doc.TextWidth("0123456789", doc.FontSize)
	if columns < 5 {
		return
	}
	for i, line := range append([]string{shortPath(tile.name, columns)}, tile.lines...) {
		if y := (i + 1) * lineHeight; y+3 <= a.H && doc.Columns(line) <= columns {
			s.AddLabel(doc.Label{Bold: i == 0}, a.X+inset, a.Y+y, line)
		}
	}
}

// divide gives each tile its share of an area. It cuts across the longer side,
// between the largest tiles and the rest, as near the middle as it can.
func divide(a doc.Area, tiles []*branch) []doc.Area {
	if len(tiles) == 1 {
		a.Tip = tiles[0].tip
		return []doc.Area{a}
	}
	n, total := 1, sum(tiles).Bytes
	for 2*sum(tiles[:n]).Bytes+tiles[n].Bytes < total {
		n++
	}
	longer := max(a.W, a.H)
	cut := min(share(longer, sum(tiles[:n]).Bytes, total), longer-thinnest*len(tiles[n:]))
	first, rest := a, a
	if a.W == longer {
		first.W, rest.X, rest.W = cut, a.X+cut, a.W-cut
	} else {
		first.H, rest.Y, rest.H = cut, a.Y+cut, a.H-cut
	}
	return append(divide(first, tiles[:n]), divide(rest, tiles[n:])...)
}
