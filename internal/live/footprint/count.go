package footprint

import (
	"cmp"
	"slices"
)

// Usage counts the blocks. It may be called once.
func (g *Graph) Usage() Usage {
	var distinct []*claims
	for _, s := range g.inOrder {
		s.each(func(_ block, c *claims) {
			if c.blocks++; c.blocks == 1 {
				distinct = append(distinct, c)
			}
		})
	}
	var u Usage
	classes := make([]Class, g.heap.Classes()+1)
	for _, c := range distinct {
		each, n := g.parts(c), int64(c.blocks)
		owner, class := c.owner.route, &classes[c.Class]
		owner.Add(each.times(n))
		class.Add(each.times(n))
		owner.Blocks, class.Blocks, class.Class, class.Size = owner.Blocks+n, class.Blocks+n, c.Class, int64(c.Size)
		share(c)
		g.noteLosses(c, each)
	}
	if slices.ContainsFunc(distinct, (*claims).Tiny) {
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

func (p Parts) times(n int64) Parts {
	return Parts{p.Bytes * n, p.Used * n, p.Spare * n, p.Rounding * n, p.Padding * n, p.Unseen * n, p.Stale * n}
}

// parts says what each byte of one block is.
func (g *Graph) parts(c *claims) Parts {
	p, owner := Parts{Bytes: int64(c.Size)}, c.owner
	switch {
	case owner.route.walk == stale:
		p.Stale = p.Bytes
	case owner.route.walk == untyped:
		p.Used = p.Bytes
	case owner.route.entries != nil:
		p.Used, p.Padding, p.Spare = int64(owner.used), int64(owner.end-owner.used), int64(c.Size-owner.end)
	default:
		var used, end, reachable uintptr
		for _, s := range c.typed(nil) {
			if bytes := s.used - min(max(s.from, used), s.used); bytes > 0 {
				padding := bytes / s.route.target.size * s.route.target.padding
				p.Used, p.Padding = p.Used+int64(bytes-padding), p.Padding+int64(padding)
			}
			reachable += s.end - min(max(s.from, end), s.end)
			used, end = max(used, s.used), max(end, s.end)
		}
		p.Spare = int64(reachable) - p.Used - p.Padding
		if p.Rounding = p.Bytes - int64(reachable); !c.Tiny() {
			p.Rounding = int64(c.Header + g.heap.Rounding(*c.Cut, end))
		}
		p.Unseen = p.Bytes - p.Rounding - int64(reachable)
	}
	return p
}

// share notes the other paths that reach the blocks. Values that are only
// neighbours in a tiny block share nothing, and each counts under its own path.
func share(c *claims) {
	first, owner, size := c.owner, c.owner.route.tally, c.Size
	others := c.otherTallies()
	if others != nil && c.Tiny() && c.isTyped() {
		others = nil
		end := uintptr(0)
		for _, s := range c.typed(nil) {
			alone := s.from >= end && (s.from >= first.end || s.end <= first.from)
			if end = max(end, s.end); alone && s.route.target.padding == 0 {
				own := int64((s.used - s.from) * c.blocks)
				s.route.Add(Parts{Bytes: own, Used: own})
				owner.Add(Parts{Bytes: -own, Used: -own})
			} else if t := s.route.tally; s.from == first.from && t != owner && !slices.Contains(others, t) {
				others, size = append(others, t), first.end-first.from
			}
		}
	}
	for _, other := range others {
		other.Elsewhere += int64(size * c.blocks)
		owner.meet(other)
		other.meet(owner)
	}
	if others != nil {
		owner.Shared += int64(size * c.blocks)
	}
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
