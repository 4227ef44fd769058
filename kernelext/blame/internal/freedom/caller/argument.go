//go:build go1.21

package caller

import (
	"reflect"
	"slices"
)

// argument is a slice that a function gets as a copy, with marked cells behind it. The
// copy and the test's own slice are kept alike, so that the test need not notice.
type argument struct {
	snapshot          // of the copy, with its room
	own      snapshot // the test's
	call     *Call
	excuse   string
	sorted   bool // it was given to a sort, which may have found nothing to move
	reused   bool // it is overwritten when the call returns
}

// Mode says what a function may do with an argument.
type Mode int

// The modes.
const (
	Plain     Mode = iota
	MustCopy       // its interface says that it may not keep it, as io.Writer does
	Stretched      // it writes buf[:cap(buf)], and so means to use the room
)

const (
	roomBytes = 512 // and at least minRoom cells
	minRoom   = 16
	maxRows   = 8 // of a slice of slices, that are copied too
	maxKept   = 16
	// An argument counts as one more visit, and one more that is kept, for each time that it holds this much.
	largeBytes = 64 << 10
)

// kept are the latest arguments. The module may keep one, and write to it in a later call.
var kept []*argument

// Pass returns what the function gets in place of an argument.
func Pass[T any](c *Call, name string, mode Mode, value T) T {
	safely(func() { c.pass(name, mode, reflect.ValueOf(&value).Elem()) })
	return value
}

func (c *Call) pass(name string, mode Mode, v reflect.Value) {
	own, ok := spanOf(name, v)
	if v.Kind() == reflect.Interface {
		own, ok = spanOf(name, v.Elem())
	}
	if !ok {
		return
	}
	c.passed = append(c.passed, own)
	reused := mode == MustCopy && isOn(Reuse, c.point)
	switch e := (event{freedom: Room, point: c.point, slice: name}); {
	case mode == Stretched:
		e.excuse = "stretched"
		e.report(snapshot{}, own.start(), own)
	case own.len == 0: // only its room can be what it is passed for
		e.excuse = "filled"
		e.log("")
	case reused || isOn(Room, c.point) || isOn(Argument, c.point) || isOn(Child, c.point) || isOn(Piece, c.point):
		copied := own.copied(own.len, max(minRoom, roomBytes/own.size()))
		copied.spoil(copied.len)
		for i := 0; i < min(own.len, maxRows) && !contains(name, "[") && own.cell(0).Kind() == reflect.Slice; i++ {
			c.pass(name+"[…]", Plain, copied.cell(i))
		}
		a := &argument{snapshot: snapshotOf(copied, copied.cap), own: snapshotOf(own, own.len), call: c, reused: reused}
		watched[c.point].Add(int32(a.weight() - 1))
		kept, c.passed = append(kept, a), append(c.passed, copied)
		v.Set(copied.first(copied.len))
	}
}

func (a *argument) weight() int { return 1 + a.len*a.size()/largeBytes }

// Sort is called with a slice that is about to be put in another order.
func Sort[S any](point int, slice S) S {
	if spend(looks, point, maxLooks) {
		s, _ := spanOf("", reflect.ValueOf(slice))
		safely(func() {
			for _, a := range kept {
				a.sorted = a.sorted || s.len > 0 && a.holds(s.start())
			}
		})
	}
	return slice
}

// checkArguments looks at those of the call, which has returned, and at the earlier ones.
func (c *Call) checkArguments(results []root) {
	c.left = true
	weight := 0
	for i := len(kept) - 1; i >= 0; i-- {
		a := kept[i]
		if !a.call.left { // its own call will
			continue
		}
		if a.call == c && a.isReturned(results) {
			a.excuse = "returned"
		}
		a.check(a.call != c)
		if a.settle(); a.reused {
			event{freedom: Reuse, point: c.point}.overwrite(a.callers(a.len))
		}
		if a.reused || weight >= maxKept {
			kept = slices.Delete(kept, i, i+1)
		}
		weight += a.weight()
	}
}

// isReturned reports whether the argument comes back as a result, as from an append or a filter.
// An empty result of its type counts, since such a function gives one if it fails half-way.
func (a *argument) isReturned(results []root) bool {
	isEmpty := func(r root) bool { return r.value.IsValid() && r.value.Type() == a.typ && r.value.Len() == 0 }
	return slices.ContainsFunc(results, isEmpty) ||
		slices.ContainsFunc(walk{only: slicesOnly}.spans(results), func(r span) bool {
			outgrown := r.len > a.cap && r.typ.Elem() == a.typ.Elem() && r.bytes(0, a.len) == a.bytes(0, a.len)
			return outgrown || r.sharesWith(a.span)
		})
}

func (a *argument) check(later bool) {
	e := event{freedom: Room, point: a.call.point, slice: a.name, excuse: a.excuse, later: later}
	if cell := a.changed(a.len, a.cap); cell >= 0 {
		e.report(a.snapshot, a.at(cell), a.callers(cell+1), a.span)
	}
	if cell := a.changed(0, a.len); cell >= 0 || a.sorted {
		if e.freedom = Argument; a.was.isBlank(a.len) {
			e.excuse = "filled"
		}
		e.report(a.snapshot, a.at(max(cell, 0)), a.callers(a.len), a.span)
	}
}

// settle passes on what was written to either slice, once the call has returned.
func (a *argument) settle() {
	if !a.call.left {
		return
	}
	if a.sorted = false; !isUsed(Apart) {
		a.copyChanges(a.own.span)
		a.own.copyChanges(a.span)
	}
	a.renew()
	a.own.renew()
}

// callers returns the argument as the caller's slice of so many elements.
func (a *argument) callers(n int) span { return span{a.data, n, n, a.typ, "the caller's"} }
