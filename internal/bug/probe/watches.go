package probe

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

const (
	watchesPerSite = 8
	maxWatches     = 128
	sameStack      = 64 << 10 // memory this far above the stack pointer may be in the same stack
	rowsWatched    = 32       // of one grid
)

// watch is a slice that the program has kept, with what it held then.
type watch struct {
	site int
	live.View
	held              []byte
	pin               []byte // nil if its memory may move, and once it has changed
	changed, repeated bool
}

var watches []*watch

// Kept notes a slice or string that is stored, lent or about to be changed.
//
//go:noinline
func Kept[T any](site int, v T) T {
	if !Spent(site) {
		keep(site, headerOf(v))
	}
	return v
}

func keep(site int, h header) {
	lock()
	defer mu.Unlock()
	round(site)
	v := h.view()
	if v.Type.Kind() != reflect.Slice || lenBytes(v) == 0 {
		return
	}
	checkWatches()
	startWatch(site, v, h.bytes(0, v.Len), watchesPerSite)
}

func startWatch(site int, v live.View, memory []byte, perSite int) {
	w := &watch{site: site, View: v, held: bytes.Clone(memory)}
	for _, earlier := range watches {
		earlier.meet(w)
	}
	if following() || v.Addr-here() > sameStack {
		w.pin = memory
	} else {
		w.unpin()
	}
	addWatch(w, perSite)
}

// KeptRows is [Kept] for a slice or map, and for the slices in its elements.
//
//go:noinline
func KeptRows[T any](site int, v T) T {
	if Spent(site) {
		return v
	}
	lock()
	defer mu.Unlock()
	round(site)
	checkWatches()
	found := live.Finder{Maps: reflect.TypeFor[T]().Kind() == reflect.Map, Rows: rowsWatched, Partial: !following()}
	if !found.Partial {
		found.Find("", reflect.ValueOf(live.Hide(&v)).Elem())
	}
	for _, row := range found.Views {
		if row.Type.Kind() == reflect.Slice && lenBytes(row) > 0 {
			row.Name = ""
			startWatch(site, row, memory.Bytes(row.Addr, min(lenBytes(row), sampledBytes)), 2*rowsWatched)
		}
	}
	if found.Partial { // what cannot be watched is taken as changed
		sight(Sighting{What: Changed, Site: site})
	}
	return v
}

// addWatch keeps the first and the latest of each site.
func addWatch(w *watch, perSite int) {
	n := 0
	watches = slices.DeleteFunc(watches, func(other *watch) bool {
		if other.site == w.site {
			n++
		}
		return other.site == w.site && n == perSite
	})
	watches = append(latest(watches, maxWatches-1), w)
}

// meet compares a watch with a later one, which may be of the same memory.
func (w *watch) meet(later *watch) {
	start := max(w.Addr, later.Addr)
	from, to := int(start-w.Addr), int(start-later.Addr)
	switch {
	case from >= len(w.held) || to >= len(later.held):
	case differ(w.held[from:], later.held[to:]):
		sight(Sighting{What: Refilled, Site: w.site, Other: later.site})
	case w.site == later.site && w.View == later.View:
		if w.repeated = true; w.changed {
			sight(Sighting{What: Repeated, Site: w.site})
		}
	}
}

func checkWatches() {
	for _, w := range watches {
		if w.pin != nil && !bytes.Equal(w.pin, w.held) {
			w.unpin()
		}
	}
}

// unpin takes the slice as changed, whether it has or can no longer be watched.
func (w *watch) unpin() {
	w.pin, w.changed = nil, true
	s := Sighting{What: Changed, Site: w.site, Blank: isBlank(w.held)}
	if a := arrayOf(w.View); a != nil && !sighted[s.Key()] {
		header := w.Header()
		s.Kept, a.kept = &header, append(a.kept, w.View)
	}
	sight(s)
	if w.repeated {
		sight(Sighting{What: Repeated, Site: w.site})
	}
}
