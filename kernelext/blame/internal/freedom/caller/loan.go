//go:build go1.21

package caller

import "reflect"

// loan is an argument that a function gets as a copy, with room behind it. The
// copy and the test's own slice are kept alike, so that the test need not notice.
type loan struct {
	snapshot          // of the copy, with its room
	own      snapshot // the test's
	door     int
	returned bool // a result lies in it, so the caller knows that it is in use
	doubtful bool // the call gave an empty result of its type, as one does that fails half-way
	spoilt   bool
}

const (
	maxLentBytes = 64 << 10
	roomBytes    = 512 // and at least minRoom cells
	minRoom      = 16
	maxRows      = 8 // of a slice of slices, that are lent too
	maxKept      = 16
)

var (
	apart = getenv(ApartVariable) != ""
	// kept are the latest loans of calls that have returned. The module may have kept them.
	kept []*loan
)

// Lend returns what the function gets in place of an argument.
func Lend[T any](c *Call, name string, argument T) T {
	if lent, ok := c.lend(name, reflect.ValueOf(argument)); ok {
		return lent.Interface().(T)
	}
	return argument
}

func (c *Call) lend(name string, argument reflect.Value) (reflect.Value, bool) {
	own, ok := spanOf(name, argument)
	if !ok || own.len*own.size() > maxLentBytes || !c.lends() {
		return argument, false
	}
	if own.len == 0 { // only its room can be what it is passed for
		safely(func() { Room.excuse(c.door, name) })
		return argument, false
	}
	lent := own.copied(own.len, max(minRoom, roomBytes/own.size()))
	lent.spoil(lent.len, lent.cap)
	for i := 0; i < min(lent.len, maxRows) && lent.typ.Elem().Kind() == reflect.Slice && lent.typ.Elem().Elem().Kind() != reflect.Slice; i++ {
		if row, ok := c.lend(name+"[…]", lent.cell(i)); ok {
			lent.cell(i).Set(row)
		}
	}
	c.loans = append(c.loans, &loan{snapshot: snapshotOf(lent, lent.cap), own: snapshotOf(own, own.len), door: c.door})
	return lent.first(lent.len), true
}

func (c *Call) lends() bool {
	for _, f := range All {
		if f.after != nil && f.isOn(c.door) && (!f.Spoils || c.contract) {
			return true
		}
	}
	return false
}

// noteReturned finds the loans that come back as a result, as from an append or a filter.
func (c *Call) noteReturned() {
	if len(c.loans) == 0 {
		return
	}
	results := walk{enters: func(k reflect.Kind) bool { return k == reflect.Slice || k == reflect.Interface }}.spans(c.results...)
	for _, l := range c.loans {
		for _, r := range results {
			outgrown := r.len > l.of.cap && r.typ.Elem() == l.typ() && r.bytes(0, l.of.len) == l.of.bytes(0, l.of.len)
			l.returned = l.returned || outgrown || r.sharesWith(l.of)
		}
		for _, r := range c.results {
			l.doubtful = l.doubtful || r.value.IsValid() && r.value.Type() == l.of.typ && r.value.Len() == 0
		}
	}
}

// allLoans returns those of the call, and the earlier ones.
func (c *Call) allLoans() []*loan { return append(c.loans[:len(c.loans):len(c.loans)], kept...) }

func (c *Call) endLoans() {
	all := c.allLoans()
	kept = nil
	for _, l := range all {
		if l.spoilt {
			continue
		}
		l.settle()
		if len(kept) < maxKept {
			kept = append(kept, l)
		}
	}
}

// settle passes on what was written to either slice.
func (l *loan) settle() {
	if l.changed(0, l.of.len) < 0 && (apart || l.own.changed(0, l.of.len) < 0) {
		return
	}
	for i := 0; i < l.of.len; i++ {
		if l.differs(i) && !apart {
			l.own.of.cell(i).Set(l.of.cell(i))
		} else if l.own.differs(i) && !apart {
			l.of.cell(i).Set(l.own.of.cell(i))
		}
		l.was.cell(i).Set(l.of.cell(i))
	}
	l.own.renew()
}

// callers returns the loan as the caller's slice of so many elements.
func (l *loan) callers(n int) span {
	s := l.of
	s.name, s.len = "the caller's", n
	return s
}
