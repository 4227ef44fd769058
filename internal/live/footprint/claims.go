package footprint

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

// sight is what one header sees of a block, in bytes from its start.
type sight struct {
	route           *route
	from, used, end uintptr // the start, len and cap
}

// claims is all the sights of a block, as a list that never changes. Blocks that
// are seen alike share one, so a million equal strings are stored and judged once.
type claims struct {
	*live.Cut
	sight           // the latest
	repeats uintptr // further headers that have that sight
	earlier *claims
	blocks  uintptr // that have this list
}

func (c *claims) isEmpty() bool { return c.earlier == nil }

// recentClaims remembers some of the lists that were made.
type recentClaims [1024]*claims

// see adds a sight to a block.
func (made *recentClaims) see(b block, s sight) {
	earlier, repeats := b.claimed(), uintptr(0)
	if s == earlier.sight {
		earlier, repeats = earlier.earlier, earlier.repeats+1
	}
	hash := live.AddressOf(earlier)/16 + live.AddressOf(s.route)/16 + s.from*61 + s.used*7 + s.end*4 + repeats
	known := &made[hash%uintptr(len(made))]
	if c := *known; c == nil || c.earlier != earlier || c.sight != s || c.repeats != repeats {
		*known = &claims{Cut: earlier.Cut, sight: s, repeats: repeats, earlier: earlier}
	}
	b.claims[b.index] = *known
}

// list returns the sights in order of their start, the longest first, and the
// owner, under whose path the block counts. It reuses the array of into.
func (c *claims) list(into []*claims) (all []*claims, owner *claims) {
	for all = into[:0]; !c.isEmpty(); c = c.earlier {
		all = appendDoubling(all, c)
	}
	byRoute := func(a, b *claims) int { return compareRoutes(a.route, b.route) }
	slices.SortFunc(all, func(a, b *claims) int {
		if order := cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.used, a.used)); order != 0 {
			return order
		}
		return byRoute(a, b)
	})
	return all, slices.MinFunc(all, byRoute)
}
