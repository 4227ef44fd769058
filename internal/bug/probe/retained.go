package probe

import "slices"

const (
	largeBytes = 8 << 10
	smallShare = 16 // a part is small if it is at most one in this many bytes
)

// checkRetained reports a large array that only small pieces hold when main ends.
func (a *array) checkRetained() {
	b, kept := blocks[a.block], 0
	for _, h := range a.holders {
		kept += lenBytes(h.View)
	}
	isPartlyKnown := slices.ContainsFunc(a.holders, func(h holder) bool { return h.partial })
	if b == nil || b.what != Piece || b.size < largeBytes || kept == 0 || kept*smallShare > b.size || isPartlyKnown {
		return
	}
	s := Observation{What: OnlyHolder, Site: b.sites[0], Step: keepers[b.sites[0]].step,
		Len: lenBytes(a.holders[0].View), Count: a.size()}
	s.Name, s.Func = a.holders[0].title()
	update(s)
}
