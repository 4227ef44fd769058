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
	// Memory this far above the stack pointer may be in the same stack.
	stackReach = 64 << 10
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
	mu.Lock()
	defer mu.Unlock()
	round(site)
	v := h.view()
	sensePiece(site, v)
	if v.Type.Kind() != reflect.Slice || lenBytes(v) == 0 {
		return
	}
	checkWatches()
	w := &watch{site: site, View: v, held: bytes.Clone(h.bytes(0, v.Len))}
	for _, earlier := range watches {
		earlier.meet(w)
	}
	if following() || v.Addr-here() > stackReach {
		w.pin = h.bytes(0, v.Len)
	} else {
		w.unpin()
	}
	addWatch(w)
}

// addWatch keeps the first and the latest of each site.
func addWatch(w *watch) {
	n := 0
	watches = slices.DeleteFunc(watches, func(other *watch) bool {
		if other.site == w.site {
			n++
		}
		return other.site == w.site && n == watchesPerSite
	})
	watches = append(watches[max(0, len(watches)-maxWatches+1):], w)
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
	sight(Sighting{What: Changed, Site: w.site, Blank: isBlank(w.held)})
	if w.repeated {
		sight(Sighting{What: Repeated, Site: w.site})
	}
}
