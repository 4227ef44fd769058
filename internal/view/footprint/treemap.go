package footprint

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

const (
	mapWidth, mapHeight = 740, 260
	mostLevels          = 60
)

// treemap draws the top of the tree, with a level for each branch, the highest first.
func treemap(r inspect.Retained) *doc.Scene {
	branches := []*branch{treeOf(r)}
	levels := []doc.Level{{Name: r.Name}}
	for i := 0; i < len(levels); i++ {
		if branches[i].below == nil {
			levels[i].Scene, levels[i].Areas = drawParts(branches[i])
			continue
		}
		tiles := branches[i].tiles()
		levels[i].Scene, levels[i].Areas = drawTiles(branches[i], tiles)
		for n, tile := range tiles {
			if len(levels) < mostLevels {
				levels[i].Areas[n].Opens = len(levels)
				name := tile.name
				if name == branches[i].name {
					name = "its own blocks"
				}
				levels, branches = append(levels, doc.Level{Name: shortPath(name, 40), Above: i}), append(branches, tile)
			}
		}
	}
	top := *levels[0].Scene
	top.Levels = levels
	return &top
}

// drawTiles colours each tile by its parts, side by side.
func drawTiles(whole *branch, tiles []*branch) (*doc.Scene, []doc.Area) {
	s := &doc.Scene{Alt: "Treemap of " + whole.name + ": " + strings.Join(xslices.Map(tiles, func(b *branch) string { return b.name + " " + doc.ShortSize(b.Bytes) }), "; ")}
	areas := squarified(xslices.Map(tiles, func(b *branch) int64 { return b.Bytes }))
	for i, tile := range tiles {
		a, before := &areas[i], int64(0)
		a.Tip = fmt.Sprintf("%s, %s: %s", tile.name, tile.note, exactly(tile.Parts))
		edge := func() int { return a.X + int(math.Round(float64(a.W)*float64(before)/float64(tile.Bytes))) }
		for _, p := range partsIn(tile.Parts) {
			left := edge()
			if before += p.of(tile.Parts); edge() > left {
				s.AddBox(doc.Box{X: left, Y: a.Y, W: edge() - left, H: a.H, Fill: p.look.Fill, Stroke: p.look.Fill})
			}
		}
		largest := slices.MaxFunc(parts, func(a, b part) int { return cmp.Compare(a.of(tile.Parts), b.of(tile.Parts)) })
		label(s, *a, tile.name, doc.ShortSize(tile.Bytes), percent(largest.of(tile.Parts), tile.Bytes)+" "+largest.name)
	}
	return finished(s, whole, areas), areas
}

// drawParts has a tile for each part of one path.
func drawParts(leaf *branch) (*doc.Scene, []doc.Area) {
	s, all := &doc.Scene{Alt: "Treemap of " + leaf.name + ": " + exactly(leaf.Parts)}, partsIn(leaf.Parts)
	slices.SortStableFunc(all, func(a, b part) int { return cmp.Compare(b.of(leaf.Parts), a.of(leaf.Parts)) })
	areas := squarified(xslices.Map(all, func(p part) int64 { return p.of(leaf.Parts) }))
	for i, p := range all {
		a, bytes := &areas[i], p.of(leaf.Parts)
		a.Tip = fmt.Sprintf("%s of %s is %s: %s", doc.Size(bytes), leaf.name, p.name, p.meaning)
		s.AddBox(doc.Box{X: a.X, Y: a.Y, W: a.W, H: a.H, Fill: p.look.Fill, Stroke: p.look.Fill})
		label(s, *a, leaf.name, doc.ShortSize(bytes)+" "+p.name, p.meaning)
	}
	return finished(s, leaf, areas), areas
}

func finished(s *doc.Scene, whole *branch, areas []doc.Area) *doc.Scene {
	for _, a := range areas {
		s.AddBox(doc.Box{X: a.X, Y: a.Y, W: a.W, H: a.H, Stroke: doc.Ink})
	}
	s.AddLegend(xslices.Map(partsIn(whole.Parts), func(p part) doc.Key { return doc.Key{Look: p.look, Text: p.name + ": " + p.meaning} }))
	s.Width = mapWidth + 2*doc.Margin
	return s
}

// percent is never 100% of less than all.
func percent(part, whole int64) string {
	if n := 100 * float64(part) / float64(whole); part < whole && n > 99 {
		return "over 99%"
	}
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(whole))
}

// label writes the name, and as many of the lines as fit.
func label(s *doc.Scene, a doc.Area, name string, lines ...string) {
	const lineHeight, inset = 15, 5
	columns := (a.W - 2*inset) * 10 / doc.TextWidth("0123456789", doc.FontSize)
	if columns < 5 {
		return
	}
	for i, line := range append([]string{shortPath(name, columns)}, lines...) {
		if y := (i + 1) * lineHeight; y+3 <= a.H && doc.Columns(line) <= columns {
			s.AddLabel(doc.Label{X: a.X + inset, Y: a.Y + y, Text: line, Bold: i == 0})
		}
	}
}

// squarified lays out areas in proportion to sizes, which fall. It fills a strip along the
// shorter side for as long as that makes the worst tile more square (Bruls, Huizing and van Wijk).
func squarified(sizes []int64) (areas []doc.Area) {
	const thinnest = 6.0 // pixels, so that the smallest can be seen and clicked
	var total, left float64
	for _, size := range sizes {
		total += float64(size)
	}
	weights := xslices.Map(sizes, func(size int64) float64 { return max(float64(size)/total, thinnest/mapWidth) })
	for _, weight := range weights {
		left += weight
	}
	x, y, right, bottom := float64(doc.Margin), float64(doc.Margin), float64(doc.Margin+mapWidth), float64(doc.Margin+mapHeight)
	for len(weights) > 0 {
		upright := right-x >= bottom-y
		long, short := max(right-x, bottom-y), min(right-x, bottom-y)
		n, sum := nextStrip(weights, long/short/left)
		along, thickness := 0.0, long*sum/left
		for _, weight := range weights[:n] {
			length := short * weight / sum
			if upright {
				areas = append(areas, rounded(x, y+along, thickness, length))
			} else {
				areas = append(areas, rounded(x+along, y, length, thickness))
			}
			along += length
		}
		if weights, left = weights[n:], left-sum; upright {
			x += thickness
		} else {
			y += thickness
		}
	}
	return areas
}

// nextStrip takes scale as a strip's thickness, in lengths of the strip, per unit of weight.
func nextStrip(weights []float64, scale float64) (n int, sum float64) {
	best := math.Inf(1)
	for ; n < len(weights); n++ {
		with := sum + weights[n]
		worst := max(with*with*scale/weights[n], weights[0]/(with*with*scale))
		if worst > best {
			break
		}
		best, sum = worst, with
	}
	return n, sum
}

func rounded(x, y, w, h float64) doc.Area {
	at := func(f float64) int { return int(math.Round(f)) }
	return doc.Area{X: at(x), Y: at(y), W: at(x+w) - at(x), H: at(y+h) - at(y)}
}
