//go:build go1.21

package caller

import "slices"

// This file takes the picture for a finding that a failing test led to. It watches
// the slices that pass the site at fault, until a cell changes that one holds.

// Witness is the name under which that picture is logged.
const Witness = "witness"

const named = "named" // the watches that only tell who holds an array

var drawn bool

// Name is called with each slice that the program names or appends to, and at each
// site that may be the one to watch. That one is given among the freedoms.
func Name[S any](site, name string, slice S) S {
	withSpan(name, slice, func(s span) {
		checkTracked(s)
		if startWatch(named, 0, s, 0); isUsed(site) {
			startWatch(Witness, 0, s, s.cap)
		}
	})
	return slice
}

// checkTracked is given the slice that the program has in hand, if any.
func checkTracked(now span) {
	for _, w := range watches[Witness] {
		for i := w.changed(0, w.cap); i >= 0 && !drawn; i = w.changed(i+1, w.cap) {
			if involved := w.involved(i, now); involved != nil {
				event{freedom: Witness}.log(picture(w.snapshot, w.at(i), involved))
				drawn = true
			}
		}
		w.renew()
	}
}

// involved returns the slices to draw for a cell that has changed, or nil if the cell was only room.
func (w *watch) involved(i int, now span) []span {
	all, harmed := []span{w.span}, i < w.len || !w.was.cell(i).IsZero()
	for _, other := range watches[named] {
		if other.sharesWith(w.span) && other.holds(w.at(i)) {
			if harmed = true; other.span != w.span {
				all = append(all[:1], other.span) // the latest
			}
		}
	}
	if !harmed {
		return nil
	}
	if last := &all[len(all)-1]; len(all) > 1 && last.name == now.name {
		last.name = "earlier " + now.name
	}
	if now.cap > 0 && now.sharesWith(w.span) && !slices.Contains(all, now) {
		all = append(all, now)
	}
	return all
}
