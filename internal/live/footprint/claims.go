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
	repeats         uintptr // further headers of the route that see the same
}

func (s *sight) isLike(other *sight) bool {
	return s.route == other.route && s.from == other.from && s.used == other.used && s.end == other.end
}

// claims is all the sights of a block, as a list that never changes. Blocks that
// are seen alike share one, so a million equal strings are stored and judged once.
type claims struct {
	*live.Cut
	last    sight
	earlier *claims
	owner   *sight // nil if the list is empty
	blocks  uintptr
}

// recentClaims remembers some of the lists that were made.
type recentClaims [1024]*claims

// see adds a sight to a block, and reports whether it is the first.
func (made *recentClaims) see(b block, s sight) (isFirst bool) {
	c := b.claimed()
	isFirst = c.owner == nil
	if s.isLike(&c.last) {
		s.repeats, c = c.last.repeats+1, c.earlier
	}
	known := &made[(live.AddressOf(c)/16+live.AddressOf(s.route)/16+s.from*61+s.used*7+s.end*4+s.repeats)%uintptr(len(made))]
	if *known == nil || (*known).earlier != c || !s.isLike(&(*known).last) || (*known).last.repeats != s.repeats {
		*known = c.with(s)
	}
	b.claims[b.index] = *known
	return isFirst
}

// with returns the list with one more sight. Blocks without pointers are
// claimed as they are met, and not in the agenda's order, so their owner can change.
func (c *claims) with(s sight) *claims {
	longer := &claims{Cut: c.Cut, last: s, earlier: c, owner: c.owner}
	if c.owner == nil || !c.Pointers && s.route.precedes(c.owner.route) {
		longer.owner = &longer.last
	}
	return longer
}

func (c *claims) isTyped() bool { return c.owner.route.target != nil }

// all yields the sights, the last one first.
func (c *claims) all(yield func(sight) bool) {
	for c.owner != nil && yield(c.last) {
		c = c.earlier
	}
}

// typed appends the typed sights, in order of their start.
func (c *claims) typed(into []sight) []sight {
	for s := range c.all {
		if s.route.target != nil {
			into = appendDoubling(into, s)
		}
	}
	slices.SortFunc(into, func(a, b sight) int {
		if a.from != b.from || a.used != b.used {
			return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.used, a.used))
		}
		return cmp.Compare(a.route.Path.Path, b.route.Path.Path)
	})
	return into
}

func (c *claims) otherTallies() (others []*tally) {
	for s := range c.all {
		if t := s.route.tally; t != c.owner.route.tally && !slices.Contains(others, t) {
			others = append(others, t)
		}
	}
	return others
}

// eachGap visits the runs of a typed block that are within no len, each with
// the sight whose spare capacity it is, or else with the owner's.
func (c *claims) eachGap(visit func(from, to uintptr, by sight, withinCap bool)) {
	var few [2]sight
	var roomiest sight
	at := c.Header
	gapTo := func(to uintptr) {
		if spare := min(roomiest.end, to); at < spare {
			visit(at, spare, roomiest, true)
			at = spare
		}
		if at < to {
			visit(at, to, *c.owner, false)
			at = to
		}
	}
	for _, s := range c.typed(few[:0]) {
		gapTo(s.from)
		if at = max(at, s.used); s.end > roomiest.end {
			roomiest = s
		}
	}
	gapTo(c.Size)
}
