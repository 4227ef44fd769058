package footprint

import (
	"cmp"
	"slices"
)

// Usage counts the blocks. It may be called once.
func (g *Graph) Usage() Usage {
	var u Usage
	var tiny bool
	classes := make([]Class, g.heap.Classes()+1)
	g.each(func(b *block) {
		parts, owner, class := g.parts(b), b.first.route, &classes[b.span.Class]
		owner.Add(parts)
		class.Add(parts)
		owner.Blocks, class.Blocks, class.Class, class.Size = owner.Blocks+1, class.Blocks+1, b.span.Class, int64(b.span.Size)
		tiny = tiny || b.span.Tiny()
		share(b)
		g.noteLosses(b, parts)
	})
	if tiny {
		u.Varies = append(u.Varies, TinyBlocks)
	}
	if g.hasLargeMap {
		u.Varies = append(u.Varies, LargeMaps)
	}
	classes[0].Size = 0
	u.Classes = slices.DeleteFunc(append(classes[1:], classes[0]), func(c Class) bool { return c.Blocks == 0 })
	for _, c := range u.Classes {
		u.Add(c.Parts)
		u.Blocks += c.Blocks
	}
	u.Paths, u.Losses = g.paths(), g.largeLosses(u.Bytes)
	return u
}

// parts says what each byte of a block is.
func (g *Graph) parts(b *block) Parts {
	p, owner := Parts{Bytes: int64(b.span.Size)}, b.first.route
	switch {
	case owner.walk == stale:
		p.Stale = p.Bytes
	case owner.walk == untyped:
		p.Used = p.Bytes
	case owner.entries != nil:
		p.Used, p.Padding, p.Spare = int64(b.first.used), int64(b.first.end-b.first.used), int64(b.span.Size-b.first.end)
	default:
		var one [1]sight
		var used, end, reachable uintptr
		for _, s := range b.sights(one[:0]) {
			if bytes := s.used - min(max(s.from, used), s.used); bytes > 0 {
				padding := bytes / s.route.target.size * s.route.target.padding
				p.Used, p.Padding = p.Used+int64(bytes-padding), p.Padding+int64(padding)
			}
			reachable += s.end - min(max(s.from, end), s.end)
			used, end = max(used, s.used), max(end, s.end)
		}
		p.Spare = int64(reachable) - p.Used - p.Padding
		if p.Rounding = p.Bytes - int64(reachable); !b.span.Tiny() {
			p.Rounding = int64(b.span.Header + g.heap.Rounding(b.span.Cut, end))
		}
		p.Unseen = p.Bytes - p.Rounding - int64(reachable)
	}
	return p
}

// share notes the other paths that reach a block. Values that are only
// neighbours in a tiny block share nothing, and each counts under its own path.
func share(b *block) {
	if b.more == nil {
		return
	}
	owner, size := b.first.route.tally, int64(b.span.Size)
	var others []*tally
	if b.span.Tiny() && b.isTyped() {
		end := uintptr(0)
		for _, s := range b.sights(nil) {
			alone := s.from >= end && (s.from >= b.first.end || s.end <= b.first.from)
			if end = max(end, s.end); alone && s.route.target.padding == 0 {
				own := Parts{Bytes: int64(s.used - s.from), Used: int64(s.used - s.from)}
				s.route.Add(own)
				owner.Add(Parts{Bytes: -own.Bytes, Used: -own.Used})
			} else if s.from == b.first.from && s.route.tally != owner {
				others, size = append(others, s.route.tally), int64(b.first.end-b.first.from)
			}
		}
	} else {
		others = b.otherTallies()
	}
	for _, other := range others {
		other.Elsewhere += size
		owner.meet(other)
		other.meet(owner)
	}
	if others != nil {
		owner.Shared += size
	}
}

func (b *block) otherTallies() (others []*tally) {
	if b.more == nil {
		return nil
	}
	for _, s := range *b.more {
		if t := s.route.tally; t != b.first.route.tally && !slices.Contains(others, t) {
			others = append(others, t)
		}
	}
	return others
}

func (t *tally) meet(other *tally) {
	if t.others == nil {
		t.others = map[*tally]bool{}
	}
	t.others[other] = true
}

func (t *tally) isListed() bool {
	return t.above == nil || t.Bytes > 0 || t.Elsewhere > 0 || t.Uncounted
}

func pathsOf(set map[*tally]bool) (paths []string) {
	for t := range set {
		paths = append(paths, t.Path.Path)
	}
	slices.Sort(paths)
	return paths
}

func (g *Graph) paths() (paths []Path) {
	for _, t := range g.tallies {
		if !t.isListed() {
			continue
		}
		above := t.above
		for above != nil && !above.isListed() {
			above = above.above
		}
		if t.SharedWith = pathsOf(t.others); above != nil {
			t.Parent = above.Path.Path
		}
		paths = append(paths, t.Path)
	}
	slices.SortFunc(paths, func(a, b Path) int {
		return cmp.Or(cmp.Compare(b.Unused(), a.Unused()), cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Path, b.Path))
	})
	return paths
}
