package footprint

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// branch is a tile of the treemap: a path with all that go on from it, the blocks
// of one path, or one part of their bytes.
type branch struct {
	name, tip string
	lines     []string // under the name
	inspect.Parts
	stripes []part    // what it is coloured by
	below   []*branch // the largest first
}

// treeOf returns the paths as a tree.
func treeOf(r inspect.Retained) *branch {
	children := map[string][]inspect.Path{}
	for _, p := range r.Paths {
		children[p.Parent] = append(children[p.Parent], p)
	}
	var grow func(inspect.Path) *branch
	grow = func(p inspect.Path) *branch {
		below := append(xslices.Map(children[p.Path], grow), ownBlocks(p))
		if below = slices.DeleteFunc(below, func(b *branch) bool { return b.Bytes == 0 }); len(below) == 1 {
			return below[0]
		}
		return join(p.Path, "and all that it leads to", sum(below), below)
	}
	return grow(inspect.Path{})
}

func ownBlocks(path inspect.Path) *branch {
	return join(path.Path, path.Type, path.Parts, xslices.Map(partsIn(path.Parts), func(p part) *branch {
		tip := doc.Sprintf("%d B of %s is %s: %s", p.bytes, path.Path, p.name, p.meaning)
		lines := []string{doc.ShortSize(p.bytes) + " " + p.name, p.meaning}
		return &branch{path.Path, tip, lines, inspect.Parts{Bytes: p.bytes}, []part{p}, nil}
	}))
}

func join(name, note string, all inspect.Parts, below []*branch) *branch {
	slices.SortStableFunc(below, func(a, b *branch) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.name, b.name))
	})
	largest := slices.MaxFunc(allParts(all), func(a, b part) int { return cmp.Compare(a.bytes, b.bytes) })
	lines := []string{doc.ShortSize(all.Bytes), percent(largest.bytes, all.Bytes) + " " + largest.name}
	return &branch{name, name + ", " + note + ": " + exactly(all), lines, all, partsIn(all), below}
}

func sum(tiles []*branch) (all inspect.Parts) {
	for _, b := range tiles {
		all.Add(b.Parts)
	}
	return all
}

// tiles returns what is drawn within a branch. Paths that would be too small to click become one.
func (b *branch) tiles() []*branch {
	const most, smallest = 12, 150
	small := slices.IndexFunc(b.below, func(tile *branch) bool { return tile.Bytes*smallest < b.Bytes })
	if small < 1 || small > most {
		small = most
	}
	if areParts := b.below[0].below == nil; areParts || small >= len(b.below)-1 {
		return b.below
	}
	rest := slices.Clone(b.below[small:])
	return append(b.below[:small:small],
		join(doc.Count(len(rest), "smaller path"), "and all that they lead to", sum(rest), rest))
}
