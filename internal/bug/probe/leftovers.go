package probe

import (
	"reflect"
	"runtime"
)

// senseLeftovers looks at a slice that has shrunk within its array.
func senseLeftovers(site int, before, after header) {
	old, now := before.view(), after.view()
	switch {
	case now.Len == 0 && now.Addr == old.Addr:
		noteBlock(site, Emptied, before, 1)
	case 2*now.Len < old.Len:
		noteBlock(site, Piece, after, 1)
	}
	first := int((now.Addr - old.Addr) / old.Elem().Size())
	if hasPointers(old.Elem()) && (!isBlank(before.bytes(0, first)) || !isBlank(before.bytes(first+now.Len, old.Len))) {
		report(Observation{What: LeftBehind, Site: site, Count: old.Len - now.Len})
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
	if sample(site) == 0 {
		return
	}
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc >= LeastFreed {
		update(Observation{What: LargeHeap, Site: site})
		if len(blocks) > 0 {
			runtime.GC()
		}
	}
	reportBlocks()
}
