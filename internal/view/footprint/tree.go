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
	below []*branch // the largest first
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
		return join(p.Path, "and all that it leads to", below)
	}
	return grow(inspect.Path{})
}

func ownBlocks(path inspect.Path) *branch {
	return join(path.Path, path.Type, xslices.Map(partsIn(path.Parts), func(p part) *branch {
		bytes := *p.in(&path.Parts)
		b := &branch{name: path.Path, lines: []string{doc.ShortSize(bytes) + " " + p.name, p.meaning}}
		b.tip = doc.Sprintf("%d B of %s is %s: %s", bytes, path.Path, p.name, p.meaning)
		b.Bytes, *p.in(&b.Parts) = bytes, bytes
		return b
	}))
}

func join(name, note string, below []*branch) *branch {
	slices.SortStableFunc(below, func(a, b *branch) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.name, b.name))
	})
	all := sum(below)
	largest := slices.MaxFunc(parts, func(a, b part) int { return cmp.Compare(*a.in(&all), *b.in(&all)) })
	lines := []string{doc.ShortSize(all.Bytes), percent(*largest.in(&all), all.Bytes) + " " + largest.name}
	return &branch{name, name + ", " + note + ": " + exactly(all), lines, all, below}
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
		join(doc.Count(int64(len(rest)), "smaller path"), "and all that they lead to", rest))
}
