package probe

import (
	"bytes"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

const maxSplits = 32

// split is an array and its copy after a reallocation.
type split struct {
	site int   // the append
	lane *lane // whose writes are compared
	// forced is set if the copy was forced by a clip, so that only pointers are left behind.
	forced bool
	sides  [2]*array
	addrs  [2]uintptr
	seen   [2][]byte
}

var splits []*split

func newSplit(site int, forced bool, sides [2]*array, addrs [2]uintptr, n int) *split {
	s := &split{site: site, lane: running, forced: forced, sides: sides, addrs: addrs}
	for i, addr := range addrs {
		s.seen[i] = bytes.Clone(memory.Bytes(addr, n))
	}
	return s
}

// noteSplit pairs a new array with the old one, and with those that the old one
// was copied from if something still holds them.
func noteSplit(site int, old, now live.View, from, to *array) {
	forced := from.clipped
	for _, s := range splits {
		if s.sides[1] == from && s.addrs[1] == old.Addr && len(s.sides[0].holders) > 0 {
			splits = append(splits, newSplit(s.site, s.forced || forced, [2]*array{s.sides[0],
				to}, [2]uintptr{s.addrs[0], now.Addr}, min(len(s.seen[0]), lenBytes(old))))
		}
	}
	splits = append(splits, newSplit(site, forced, [2]*array{from,
		to}, [2]uintptr{old.Addr, now.Addr}, min(lenBytes(old), comparedBytes)))
	splits = slices.DeleteFunc(splits, func(s *split) bool { return s.sides[1] != to && len(s.sides[1].holders) == 0 })
	splits = latest(splits, maxSplits)
}

// accept takes the present contents of an array as known, so that they count as no write.
func (s *split) accept(a *array) {
	for i, side := range s.sides {
		if side == a {
			copy(s.seen[i], memory.Bytes(s.addrs[i], len(s.seen[i])))
		}
	}
}

func (s *split) check(site int) {
	for i, seen := range s.seen {
		at := firstDifference(seen, memory.Bytes(s.addrs[i], len(seen)))
		if at < 0 {
			continue
		}
		s.accept(s.sides[i])
		twin := s.addrs[1-i] + uintptr(at)
		for _, h := range s.sides[1-i].holders {
			if pointer := h.isPointer() || s.sides[i].isPointedAt(s.addrs[i]+uintptr(at)); h.covers(twin, twin+1) &&
				(pointer || !s.forced) {
				s.sides[i].writtenInVain = true
				suspect(Observation{What: Diverged, Site: site, Other: s.site,
					Pointer: pointer}, h, twin, s.addrs[i]+uintptr(at))
			}
		}
	}
}

func (a *array) isPointedAt(addr uintptr) bool {
	return slices.ContainsFunc(a.holders, func(h holder) bool { return h.isPointer() && h.covers(addr, addr+1) })
}

// firstDifference returns -1 if there is none.
func firstDifference(a, b []byte) int {
	if bytes.Equal(a, b) {
		return -1
	}
	at := 0
	for a[at] == b[at] {
		at++
	}
	return at
}
