package probe

import (
	"reflect"
	"runtime"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

// This file senses what may keep memory alive. The collector is the judge: the
// tracer compares the live heap with and without the cure.

const (
	wholeBytes = 256 // the least that is worth cutting a copy from
	pieceShare = 8   // a piece is at most one in this many bytes
	maxWholes  = 32
)

var wholes []live.View // the latest that were cut up

// Whole notes a slice or string from which a piece may be cut.
//
//go:noinline
func Whole[T any](site int, v T) T {
	if !Spent(site) {
		noteWhole(site, headerOf(v))
	}
	return v
}

func noteWhole(site int, h header) {
	lock()
	defer mu.Unlock()
	round(site)
	if v := h.view(); v.End()-v.Addr >= wholeBytes && !slices.Contains(wholes, v) {
		wholes = append(wholes[max(0, len(wholes)-maxWholes+1):], v)
	}
}

func sensePiece(site int, v live.View) {
	if v.Len == 0 && v.Cap > 0 { // a buffer, emptied for its next use
		return
	}
	for _, whole := range slices.Backward(wholes) {
		if size := int(whole.End() - whole.Addr); whole.Addr <= v.Addr && v.Addr < whole.End() && lenBytes(v)*pieceShare <= size {
			sight(Sighting{What: Piece, Site: site, Len: lenBytes(v), Count: size})
			return
		}
	}
}

func senseLeftovers(site int, before header, now live.View) {
	old := before.view()
	first := int((now.Addr - old.Addr) / old.Elem().Size())
	if size := lenBytes(old); size >= wholeBytes && now.Len > 0 && lenBytes(now)*pieceShare <= size {
		sight(Sighting{What: Piece, Site: site, Len: lenBytes(now), Count: size})
	}
	if hasPointers(old.Elem()) && (!isBlank(before.bytes(0, first)) || !isBlank(before.bytes(first+now.Len, old.Len))) {
		sight(Sighting{What: LeftBehind, Site: site, Count: old.Len - now.Len})
	}
}

func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return hasPointers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if hasPointers(t.Field(i).Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Array
}

// Census is called where the heap is measured. If the program is about to
// collect garbage, the probe first lets go of it.
//
//go:noinline
func (f *Frame) Census(site int, collects bool) {
	lock()
	defer mu.Unlock()
	if collects {
		if f.isFollowed() {
			running.top = f
		}
		release()
	}
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc >= hugeBytes {
		update(Sighting{What: LargeHeap, Site: site})
	}
}
