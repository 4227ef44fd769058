//go:build go1.21

package caller

import (
	"reflect"
	"strconv"
)

// This file takes the picture for a finding that a failing test led to. It follows
// the slices that pass the site at fault, until a cell changes that one holds.

// Witness is the name under which that picture is logged.
const Witness = "witness"

const (
	maxTracks = 32
	maxSeen   = 256
)

var (
	tracked = getenv(TrackVariable)
	tracks  []snapshot
	seen    []span // the latest slices that the program named
	drawn   bool
)

// See is called with each slice that the program gives a name or hands on.
func See[S any](name string, slice S) S {
	if s, ok := spanOf(name, reflect.ValueOf(slice)); ok && tracked != "" {
		safely(func() {
			checkTracks(&s)
			seen = append(seen[max(0, len(seen)-maxSeen):], s)
		})
	}
	return slice
}

// Track is [See] at a site that may be the one to follow.
func Track[S any](site int, name string, slice S) S {
	See(name, slice)
	if s, ok := spanOf(name, reflect.ValueOf(slice)); ok && tracked == strconv.Itoa(site) {
		safely(func() {
			tracks = append(tracks[max(0, len(tracks)-maxTracks):], snapshotOf(s, min(s.cap, s.len+maxSeen, maxLentBytes)))
		})
	}
	return slice
}

// checkTracks is given the slice that the program has in hand, if any.
func checkTracks(now *span) {
	for _, t := range tracks {
		for i := t.changed(0, t.was.len); i >= 0 && !drawn; i = t.changed(i+1, t.was.len) {
			if slices := t.involved(i, now); slices != nil {
				(&Freedom{Name: Witness}).log(sighting{}, picture(t, t.of.at(i), slices))
				drawn = true
			}
		}
		t.renew()
	}
}

// involved returns the slices to draw for a cell that has changed, or nil if the
// cell was only room.
func (t snapshot) involved(i int, now *span) []span {
	slices, harmed := []span{t.of}, i < t.of.len || !t.was.cell(i).IsZero()
	add := func(s span) {
		for _, other := range slices {
			if other.name == s.name && other.data == s.data && other.len == s.len {
				return
			}
		}
		slices = append(slices, s)
	}
	for j := len(seen) - 1; j >= 0 && len(slices) == 1; j-- {
		if seen[j].sharesWith(t.of) && seen[j].holds(t.of.at(i)) {
			harmed = true
			add(seen[j])
		}
	}
	if !harmed {
		return nil
	}
	if now != nil && now.sharesWith(t.of) {
		if len(slices) == 2 && slices[1].name == now.name && slices[1].len == now.len {
			slices[1].name = "earlier " + now.name
		}
		add(*now)
	}
	return slices
}
