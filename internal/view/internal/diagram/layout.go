package diagram

import (
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

const sceneTop = 4

// Layout is where the parts of a memory diagram go. The steps of a trace
// share one, so that nothing moves between them.
type Layout struct {
	wordX   [4]int             // the edges of Data, Len and Cap
	bands   map[string]band    // by array; one that has none follows the one before
	earlier []inspect.Contents // the steps before the one that is drawn
}

// After returns the layout for a step that follows others, so that a changed cell can show what changed in it.
func (l Layout) After(steps []inspect.Contents) Layout {
	l.earlier = steps
	return l
}

// band is the rows that are kept for an array.
type band struct{ top, bottom int }

func (b band) overlaps(other band) bool { return b.top < other.bottom && other.top < b.bottom }

// LayoutFor returns columns that are wide enough for all the headers.
func LayoutFor(all ...inspect.Contents) (l Layout) {
	names, widths := 0, [3]int{56, 34, 34}
	for _, c := range all {
		for _, h := range c.Headers {
			names = max(names, doc.TextWidth(shortName(h), doc.FontSize))
			for i, word := range headerWords(h) {
				widths[i] = max(widths[i], doc.TextWidth(word, doc.FontSize)+12)
			}
		}
	}
	l.wordX[0] = doc.Margin + names + 8
	for i, w := range widths {
		l.wordX[i+1] = l.wordX[i] + w
	}
	return l
}

func (l Layout) cellsX() int { return l.wordX[3] + 18 }

// pinned gives each array, in order of appearance, the highest band that is
// clear of every array that is ever drawn with it.
func (l Layout) pinned(steps []inspect.Contents) Layout {
	var order []string
	heights, together := map[string]int{}, map[[2]string]bool{}
	for _, c := range steps {
		held, _ := groupHeaders(c)
		for _, a := range c.Arrays {
			if heights[a.Name] == 0 {
				order = append(order, a.Name)
			}
			alone := newMemoryPainter(l)
			alone.array(a, held[a.Name], 0)
			heights[a.Name] = max(heights[a.Name], alone.Height)
			for _, other := range c.Arrays {
				together[[2]string{a.Name, other.Name}] = true
			}
		}
	}
	l.bands = map[string]band{}
	for i, name := range order {
		taken := xslices.Filter(order[:i], func(other string) bool { return together[[2]string{name, other}] })
		slices.SortFunc(taken, func(a, b string) int { return l.bands[a].top - l.bands[b].top })
		next := band{sceneTop, sceneTop + heights[name]}
		for _, other := range taken {
			if b := l.bands[other]; next.overlaps(b) {
				next = band{b.bottom, b.bottom + heights[name]}
			}
		}
		l.bands[name] = next
	}
	return l
}

// Pinned draws the steps with each array in one place. A gap that an
// array leaves above another says so.
func Pinned(steps []inspect.Contents, columns Layout) (scenes []*doc.Scene) {
	l := columns.pinned(steps)
	var gone []string
	for i, c := range steps {
		scene, lowest := Memory(c, nil, l.After(steps[:i])), 0
		for _, a := range c.Arrays {
			gone = slices.DeleteFunc(gone, func(name string) bool { return l.bands[name].overlaps(l.bands[a.Name]) })
			lowest = max(lowest, l.bands[a.Name].top)
		}
		for _, name := range gone {
			if b := l.bands[name]; b.top < lowest && len(c.Headers) > 0 {
				scene.AddLabel(doc.FaintText, l.cellsX(), b.top+14, "array "+name+" was here")
			}
		}
		gone = append(gone, xslices.Map(c.Arrays, func(a inspect.Array) string { return a.Name })...)
		scenes = append(scenes, scene)
	}
	return scenes
}
