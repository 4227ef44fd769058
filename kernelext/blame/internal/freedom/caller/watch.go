//go:build go1.21

package caller

import (
	"reflect"
	"slices"
)

// watch is a slice that the module has stored, returned or ranged over, with what it held then.
// It is harmed if another slice overwrites or deletes its elements while somebody still reads them.
type watch struct {
	snapshot
	point int
	by    span // that other slice, once there is one
}

const (
	maxWatches   = 128     // the latest, for each freedom
	watchedBytes = 4 << 10 // of a slice, from its start
)

var watches = map[string][]*watch{} // by freedom

func startWatch(freedom string, point int, s span, cells int) *watch {
	w, earlier := &watch{snapshot: snapshotOf(s, min(cells, 1+watchedBytes/s.size())), point: point}, watches[freedom]
	watches[freedom] = append(earlier[max(0, len(earlier)-maxWatches):], w)
	return w
}

// withSpan does some work on a slice, if it reaches memory.
func withSpan(name string, slice any, work func(span)) {
	if s, ok := spanOf(name, reflect.ValueOf(slice)); ok {
		safely(func() { work(s) })
	}
}

// Store is called with a slice that goes into a field or an element.
func Store[S any](point int, name string, slice S) S {
	if spend(watched, point, maxWatched) && isUsed(Stored) {
		withSpan(name, slice, func(s span) { store(point, s) })
	}
	return slice
}

func store(point int, s span) {
	isOwn := func(w *watch) bool { return w.point == point }
	for _, w := range watches[Stored] {
		if isOwn(w) { // as in "r.Read(buf); all = append(all, buf)", in a loop
			w.noteWrite(s, 0)
		}
	}
	if startWatch(Stored, point, s,
		s.len); watched[point].Load() >= maxWatched { // checkStored must know of all or none
		watches[Stored] = slices.DeleteFunc(watches[Stored], isOwn)
	}
}

// Root gives room to the empty slice with which a recursion starts. The deeper
// calls get the result of an append, which may have room, but a test may not go that deep.
func Root[S ~[]E, E any](s S) S {
	if cap(s) == 0 && isUsed(Stored) {
		return make(S, 0, minRoom)
	}
	return s
}

// noteWrite is told that a slice may have been written, from some element on.
func (w *watch) noteWrite(s span, from int) {
	if w.by.data == nil && w.sharesWith(s) && w.changed(w.index(s.at(from)), min(w.len, w.index(s.end()))) >= 0 {
		w.by = s
	}
}

// checkStored reports an overwritten slice that the caller or the module can still reach. A place
// that was stored to again, as in "r.line = buf", holds the same header and is not harmed.
func (c *Call) checkStored(reachable func() []span) {
	for _, w := range watches[Stored] {
		if w.by.data == nil {
			continue
		}
		holders := slices.DeleteFunc(slices.Clone(reachable()), func(s span) bool { return !w.equals(s) })
		for _, other := range watches[Stored] {
			if other.by.data == nil && w.equals(other.span) && len(holders) > 0 {
				holders = holders[:len(holders)-1]
			}
		}
		if cell := w.changed(0, w.len); len(holders) > 0 && cell >= 0 {
			event{freedom: Stored, point: c.point, slice: w.name}.report(w.snapshot, w.at(cell), holders[0], w.by)
		}
	}
}

// Resize is called with the result of an append and the slice that was appended
// to, or with the new and the old value of an assignment.
func Resize[S, T ~[]E, E any](point int, name string, meets bool, now S, old T) S {
	inPlace := len(now) != len(old) && min(cap(now), cap(old)) > 0 && &now[:1][0] == &old[:1][0]
	if inPlace && spend(looks, point, maxLooks) {
		resize(point, name, meets, now, len(old))
	}
	return now
}

func resize(point int, name string, meets bool, slice any, oldLen int) {
	withSpan(name, slice, func(s span) {
		for _, w := range watches[Stored] {
			w.noteWrite(s, oldLen)
		}
		for _, w := range watches[Range] {
			if s.len < min(oldLen, w.len) && w.data == s.data {
				w.by = s
			}
		}
	})
	if meets && isOn(Meeting, point) && !isTestGoroutine() {
		meet(point, slice, oldLen)
	}
}

// Loop is one run of a range statement.
type Loop struct{ watch *watch }

// Over is called with the slice that a loop ranges over.
func Over[S any](point int, l *Loop, name string, slice S) S {
	if l.watch = nil; spend(watched, point, maxWatched) && isOn(Range, point) {
		withSpan(name, slice, func(s span) { l.watch = startWatch(Range, point, s, s.len) })
	}
	return slice
}

// Continue is called when a round of the loop ends without leaving it.
func (l *Loop) Continue() {
	if w := l.watch; w != nil {
		safely(func() {
			if w.by.data != nil {
				event{freedom: Range, point: w.point, slice: w.name}.report(w.snapshot, w.by.end(), w.span, w.by)
			}
		})
	}
}
