package footprint

import (
	"cmp"
	"reflect"
	"slices"
)

// A loss is large if it is this many bytes, and one part in this many of the whole.
const (
	leastLoss  = 1 << 10
	leastShare = 100
)

type loss struct {
	Loss
	with map[*tally]bool
}

// lose adds to what a change at the route would free.
func (r *route) lose(kind LossKind, frees, bytes, used uintptr) *loss {
	l := r.losses[kind]
	if l == nil {
		l = &loss{Loss{Kind: kind, Path: r.Path.Path, Type: typeName(r.typ), Text: r.kind == reflect.String}, map[*tally]bool{}}
		if r.holder != nil {
			l.Holder = typeName(r.holder)
		}
		if kind == Padded {
			l.Type, l.Fields, l.Size, l.BestSize = typeName(r.target.typ), r.bestFields, int64(r.target.size), int64(r.bestSize)
		}
		if r.losses == nil {
			r.losses = map[LossKind]*loss{}
		}
		r.losses[kind] = l
	}
	l.Frees, l.Bytes, l.Used = l.Frees+int64(frees), l.Bytes+int64(bytes), l.Used+int64(used)
	return l
}

// noteLosses takes the parts of one of the blocks.
func (g *Graph) noteLosses(c *claims, p Parts) {
	r, size, n := c.owner.route, c.Size, c.blocks
	note := func(at *route, kind LossKind, frees uintptr) {
		l := at.lose(kind, n*frees, n*size, n*uintptr(p.Used+p.Padding))
		for _, other := range c.otherTallies() {
			l.with[other] = true
		}
	}
	switch {
	case r.walk == stale && r == r.parent.pastLen:
		note(r.parent, PastLen, size)
	case r.walk == stale:
		note(r.parent, Outside, size)
	case !c.isTyped() || c.Tiny():
	case p.Unseen > p.Spare && g.copies(c) < size:
		note(r, Piece, size-g.copies(c))
	case p.Spare > 0 && g.copies(c) < size:
		note(r, Roomy, size-g.copies(c))
	}
	if p.Padding > 0 && p.Unseen == 0 && c.isTyped() && r.bestSize < r.target.size {
		if smaller := g.heap.RoundUp((c.owner.end-c.owner.from)/r.target.size*r.bestSize, c.Pointers); smaller < size {
			r.lose(Padded, n*(size-smaller), n*size, n*uintptr(p.Used))
		}
	}
}

// copies returns the bytes that it would take to give each header of a block its own copy.
func (g *Graph) copies(c *claims) (bytes uintptr) {
	for s := range c.all {
		if s.route.walk == untyped {
			bytes += c.Size // it may need all of it
		}
		bytes += (s.repeats + 1) * g.heap.RoundUp(s.used-s.from, c.Pointers)
	}
	return bytes
}

func (g *Graph) largeLosses(total int64) []Loss {
	losses := []Loss{}
	for _, t := range g.tallies {
		for _, l := range t.losses {
			if l.With = pathsOf(l.with); l.Frees >= max(leastLoss, total/leastShare) {
				losses = append(losses, l.Loss)
			}
		}
	}
	slices.SortFunc(losses, func(a, b Loss) int {
		return cmp.Or(cmp.Compare(b.Frees, a.Frees), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind))
	})
	return losses
}
