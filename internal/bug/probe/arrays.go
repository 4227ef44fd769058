package probe

import (
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

// An array that no variable holds is remembered for a while: it may be on its
// way out of a function.
const (
	unheldArrays = 32
	unheldBytes  = 1 << 20
)

// array is an array that has been seen, as far as it has been seen.
type array struct {
	whole   live.View
	pin     []byte  // keeps it alive, so that its address is not used again
	block   uintptr // where its allocation starts, or 0 if that is not known
	frame   *Frame  // where it was first seen
	holders []holder
	number  int // from 1, once it has been shown

	shown                  []byte // its first bytes at the last recorded step
	appendedAt, appendedTo uintptr
	writtenInVain          bool // since then; it is drawn even if no header holds it

	kept []live.View // watched slices that have changed since then; it is drawn with all that hold it

	clipped  bool
	modelled bool // the probe made it, so its block is not the program's
}

var arrays []*array // oldest first

func (a *array) size() int { return int(a.whole.End() - a.whole.Addr) }

func (a *array) overlaps(v live.View) bool { return a.whole.Addr < v.End() && v.Addr < a.whole.End() }

func arrayOf(v live.View) *array {
	if i := slices.IndexFunc(arrays, func(a *array) bool { return a.overlaps(v) }); i >= 0 && v.End() > v.Addr {
		return arrays[i]
	}
	return nil
}

// born notes a new array. What was known at its address was in a dead stack frame.
func born(v live.View) *array {
	arrays = slices.DeleteFunc(arrays, func(a *array) bool { return a.overlaps(v) })
	a := &array{frame: running.top, block: memory.Allocation(v.Addr), modelled: modelled[v.Addr]}
	delete(modelled, v.Addr)
	a.resize(v)
	arrays = append(arrays, a)
	return a
}

func (a *array) resize(v live.View) {
	a.whole, a.pin, a.shown = live.View{Type: v.Type, Addr: v.Addr, Cap: v.Cap}, memory.Bytes(v.Addr, 1), nil
}

// adopt returns the array that a view looks into, and learns from the view.
func adopt(v live.View) *array {
	a := arrayOf(v)
	if a == nil {
		return born(v)
	}
	start, end := min(a.whole.Addr, v.Addr), max(a.whole.End(), v.End())
	sameElem, larger := v.Elem() == a.whole.Elem(), int(end-start) > a.size()
	switch {
	case onStack(v.Addr) && !a.frame.inUse() && len(a.holders) == 0 && (larger || !sameElem):
		return born(v)
	case larger && sameElem:
		a.resize(live.View{Type: v.Type, Addr: start, Cap: int((end - start) / v.Elem().Size())})
	case larger:
		a.resize(v)
	default:
		return a
	}
	// It may now span arrays that looked separate.
	arrays = slices.DeleteFunc(arrays, func(other *array) bool {
		if other != a && other.overlaps(a.whole) {
			a.holders = append(a.holders, other.holders...)
			return true
		}
		return false
	})
	return a
}

// observe brings the variables and arrays up to date.
func observe(variables []*variable) {
	for _, a := range arrays {
		if a.holders = nil; !a.frame.inUse() {
			a.frame = nil // it would keep its variables alive
		}
	}
	for _, v := range variables {
		if v.isReadable() {
			v.refresh()
		}
		for _, view := range v.views {
			if view.End() > view.Addr {
				a := adopt(view)
				a.holders = append(a.holders, holder{v, view})
			}
		}
	}
	for _, v := range variables {
		if !v.isReadable() {
			continue
		}
		for _, view := range v.elementPointers() {
			a := arrayOf(view)
			v.views, a.holders = append(v.views, view), append(a.holders, holder{v, view})
		}
	}
	forgetUnheld()
}

func forgetUnheld() {
	count, bytes := 0, 0
	for i, a := range slices.Backward(arrays) {
		if len(a.holders) > 0 || justGrown(a) && (!onStack(a.whole.Addr) || a.frame.inUse()) {
			continue
		}
		if count, bytes = count+1, bytes+a.size(); onStack(a.whole.Addr) || count > unheldArrays ||
			bytes > unheldBytes {
			arrays = slices.Delete(arrays, i, i+1)
		}
	}
}

func justGrown(a *array) bool {
	return slices.ContainsFunc(lanes, func(l *lane) bool { return l.hasGrown(a) })
}

func (l *lane) hasGrown(a *array) bool {
	return slices.ContainsFunc(l.grown, func(g growth) bool { return g.from == a || g.to == a })
}
