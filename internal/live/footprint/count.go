package footprint

import (
	"cmp"
	"reflect"
	"slices"
)

// Usage counts the blocks. It may be called once.
func (g *Graph) Usage() Usage {
	var distinct, sights []*claims
	for _, s := range g.inOrder {
		if s.place == onHeap {
			s.each(func(_ block, c *claims) {
				if c.blocks++; c.blocks == 1 {
					distinct = append(distinct, c)
				}
			})
		}
	}
	var u Usage
	classes, losses := make([]Class, g.heap.Classes()+1), losses{}
	for _, c := range distinct {
		var owner *claims
		sights, owner = c.list(sights)
		n, class := int64(c.blocks), &classes[c.Class]
		parts := g.count(sights, owner, n)
		class.addTimes(parts, n)
		u.addTimes(parts, n)
		u.Blocks, class.Blocks, class.Class, class.Size = u.Blocks+n, class.Blocks+n, c.Class, int64(c.Size)
		share(sights, owner, n)
		losses.note(g.heap.Heap, sights, owner, parts, n)
	}
	for _, m := range g.sparseMaps {
		sights, owner := m.header.claimed().list(nil)
		losses.add(SparseMap, sights, owner.route, m.Loss, 1)
	}
	if slices.ContainsFunc(distinct, (*claims).Tiny) {
		u.Varies = append(u.Varies, TinyBlocks)
	}
	if g.hasLargeMap {
		u.Varies = append(u.Varies, LargeMaps)
	}
	classes[0].Size = 0
	u.Classes = slices.DeleteFunc(append(classes[1:], classes[0]), func(c Class) bool { return c.Blocks == 0 })
	u.Paths, u.Losses = g.paths(), losses.large(u.Bytes)
	return u
}

// count adds n blocks to their paths, and says what each byte of one is.
// Each path gets the bytes that it is the first to use, and the owner all the rest.
func (g *Graph) count(sights []*claims, owner *claims, n int64) Parts {
	var p Parts
	var used, end, reachable uintptr
	for _, s := range sights {
		if bytes := s.used - min(max(s.from, used), s.used); bytes > 0 {
			value := s.route.target
			padding := bytes / value.size * (value.size - value.data)
			own := Parts{Bytes: int64(bytes), Used: int64(bytes - padding), Padding: int64(padding)}
			s.route.addTimes(own, n)
			p.Add(own)
		}
		reachable += s.end - min(max(s.from, end), s.end)
		used, end = max(used, s.used), max(end, s.end)
	}
	r, rest := owner.route, Parts{Bytes: int64(owner.Size) - p.Bytes}
	switch {
	case r.walk == stale:
		rest.Stale = rest.Bytes
	case r.walk == untyped:
		rest.Used = rest.Bytes
	case r.kind == reflect.Map || r.kind == groups:
		rest.Spare = rest.Bytes
	default:
		rest.Spare, rest.Rounding = int64(reachable)-p.Bytes, int64(owner.Size-reachable)
		if !owner.Tiny() {
			rest.Rounding = min(rest.Rounding, int64(owner.Header+g.heap.Rounding(*owner.Cut, end)))
		}
		rest.Unseen = rest.Bytes - rest.Spare - rest.Rounding
	}
	r.addTimes(rest, n)
	r.Blocks += n
	p.Add(rest)
	return p
}

// share notes the other paths that reach n blocks. Values that are only neighbours in a tiny block share nothing.
func share(sights []*claims, owner *claims, n int64) {
	first, bytes := owner.route.tally, n*int64(owner.Size)
	if owner.Tiny() {
		bytes = n * int64(owner.end-owner.from)
	}
	var others []*tally
	for _, s := range sights {
		other := s.route.tally
		isNeighbour := owner.Tiny() && (s.from != owner.from || s.route.walk != typed)
		if other != first && !isNeighbour && !slices.Contains(others, other) {
			others, other.Elsewhere = append(others, other), other.Elsewhere+bytes
			first.SharedWith = insert(first.SharedWith, other.Path.Path)
			other.SharedWith = insert(other.SharedWith, first.Path.Path)
		}
	}
	if others != nil {
		first.Shared += bytes
	}
}

// insert adds a path to a sorted set.
func insert(set []string, path string) []string {
	if i, found := slices.BinarySearch(set, path); !found {
		return slices.Insert(set, i, path)
	}
	return set
}

func (t *tally) isListed() bool {
	return t.above == nil || t.Bytes > 0 || t.Blocks > 0 || t.Elsewhere > 0 || t.Uncounted
}

func (g *Graph) paths() (paths []Path) {
	for _, t := range g.tallies {
		for above := t.above; above != nil && t.Parent == ""; above = above.above {
			if above.isListed() {
				t.Parent = above.Path.Path
			}
		}
		if t.isListed() {
			paths = append(paths, t.Path)
		}
	}
	slices.SortFunc(paths, func(a, b Path) int {
		return cmp.Or(cmp.Compare(b.Unused(), a.Unused()), cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Path, b.Path))
	})
	return paths
}
