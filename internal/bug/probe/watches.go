package probe

import (
	"bytes"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/live"
)

const (
	watchesPerSite = 8
	maxWatches     = 256
	sameStack      = 64 << 10 // memory this far above the stack pointer may be in the same stack
	rowsWatched    = 32       // of one grid
)

// watch is a slice that the program has kept, with what it held then.
type watch struct {
	site int
	live.View
	held  []byte
	pin   []byte // nil if its memory may move, and once it has changed
	depth int    // of the rows that it is in, within what was kept
	frame *Frame // the call in which it was kept, if a variable of that call is all that holds it
}

var watches []*watch

// Kept notes a slice whose header is copied.
//
//go:noinline
func Kept[T any](f *Frame, site int, v T) T {
	if !Spent(site) {
		f.keepSlice(site, headerOf(v))
	}
	return v
}

func (f *Frame) keepSlice(site int, h header) {
	lock()
	defer mu.Unlock()
	round(site)
	checkWatches()
	f.startWatch(site, h.view(), h.bytes(0, h.view().Len), watchesPerSite)
}

func (f *Frame) startWatch(site int, v live.View, memory []byte, perSite int) {
	if len(memory) == 0 {
		return
	}
	w := &watch{site: site, View: v, held: bytes.Clone(memory), depth: strings.Count(v.Name, "[")}
	if w.Name = ""; plan.Sites[site].Until > 0 && f.watching() {
		w.frame = f
	}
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

// KeptRows is [Kept] for the slices within a struct, a slice or a map.
//
//go:noinline
func KeptRows[T any](f *Frame, site int, v T) T {
	if Spent(site) {
		return v
	}
	lock()
	defer mu.Unlock()
	round(site)
	if checkWatches(); following() {
		f.keepRows(site, reflect.ValueOf(live.Hide(&v)).Elem())
	} else { // what cannot be watched is taken as changed
		report(Observation{What: Changed, Site: site, Count: 1})
	}
	return v
}

func (f *Frame) keepRows(site int, v reflect.Value) {
	defer giveUpOnFault(debug.SetPanicOnFault(true))
	found := live.Finder{Maps: v.Kind() == reflect.Map, Rows: rowsWatched, Once: true}
	found.Find("", v)
	for _, row := range found.Views {
		if row.Type.Kind() == reflect.Slice {
			f.startWatch(site, row, memory.Bytes(row.Addr, min(lenBytes(row), sampledBytes)), 2*rowsWatched)
		}
	}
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
	case w.site != later.site, from >= len(w.held) || to >= len(later.held):
	case w.depth == 0 && w.frame != nil: // a variable that is given a value again collects nothing
	case differ(w.held[from:], later.held[to:]):
		report(Observation{What: Refilled, Site: w.site})
	case w.View == later.View:
		report(Observation{What: Repeated, Site: w.site})
	}
}

// endWatches lets go of the slices whose variables are done with, once a call has run a site.
func (f *Frame) endWatches(site Site) {
	watches = slices.DeleteFunc(watches, func(w *watch) bool {
		isPastLastUse := w.frame == f && site.End > plan.Sites[w.site].Until
		return w.frame != nil && (w.pin == nil || isPastLastUse || !w.frame.inUse())
	})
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
	w.pin = nil
	s := Observation{What: Changed, Site: w.site, Blank: isBlank(w.held), Count: w.depth}
	if a := arrayOf(w.View); a != nil && !observed[s.Key()] {
		header := w.Header()
		s.Kept, a.kept = &header, append(a.kept, w.View)
	}
	report(s)
}
