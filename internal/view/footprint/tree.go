package footprint

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// branch is a tile of the treemap: a path with all that go on from it, or one part of a path's bytes.
type branch struct {
	name, note string
	inspect.Parts
	below []*branch // the largest first
}

// treeOf returns the paths as a tree in which every branch has none below it, or several.
func treeOf(r inspect.Retained) *branch {
	children := map[string][]inspect.Path{}
	for _, p := range r.Paths {
		children[p.Parent] = append(children[p.Parent], p)
	}
	var grow func(inspect.Path) *branch
	grow = func(p inspect.Path) *branch {
		below := []*branch{{name: p.Path, note: p.Type, Parts: p.Parts}}
		for _, child := range children[p.Path] {
			below = append(below, grow(child))
		}
		return join(p.Path, "and all that it leads to", below)
	}
	return grow(inspect.Path{})
}

func join(name, note string, below []*branch) *branch {
	if below = slices.DeleteFunc(below, func(b *branch) bool { return b.Bytes == 0 }); len(below) == 1 {
		return below[0]
	}
	slices.SortStableFunc(below, func(a, b *branch) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.name, b.name)) })
	joined := &branch{name: name, note: note, below: below}
	for _, b := range below {
		joined.Add(b.Parts)
	}
	return joined
}

// tiles returns what is drawn within a branch. Those that would be too small to click become one.
func (b *branch) tiles() []*branch {
	const most, smallest = 12, 150
	small := slices.IndexFunc(b.below, func(tile *branch) bool { return tile.Bytes*smallest < b.Bytes })
	if small < 1 || small > most {
		small = most
	}
	if small >= len(b.below)-1 {
		return b.below
	}
	rest := slices.Clone(b.below[small:])
	return append(b.below[:small:small], join(doc.Count(int64(len(rest)), "smaller path"), "and all that they lead to", rest))
}
