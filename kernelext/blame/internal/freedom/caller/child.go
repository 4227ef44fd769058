//go:build go1.21

package caller

// Child derives a second child from one parent. If the first was made in the
// parent's room, so will the second be.
var Child = &Freedom{Name: "child", NeedsRoom: true, Cures: []string{"shared-append", "in-place", "shallow-copy"}, after: checkChildren}

// Roomy gives room to a full field of a parent, in a function that returns another
// of its type. A test may make no more than one generation.
func Roomy[S ~[]E, E any](c *Call, field S) S {
	if c.derives = true; len(field) < cap(field) || !Child.isOn(c.door) {
		return field
	}
	return append(make(S, 0, len(field)+minRoom), field...)
}

func checkChildren(f *Freedom, c *Call) {
	for _, parent := range c.held {
		if !parent.lentItsRoom() || parent.len == 0 && !c.derives {
			continue
		}
		for _, child := range (walk{enters: anyKind}).spans(append(c.results[:len(c.results):len(c.results)], c.roots...)...) {
			// A child that is clipped shows that no parent has room, but for that of Roomy.
			if child.sharesWith(parent.span) && child.holds(parent.end()) && child.len < child.cap {
				f.report(sighting{door: c.door, empty: parent.len == 0}, parent.room, parent.end(), parent.span, child)
			}
		}
	}
}

// lentItsRoom reports whether the cell after the slice was written, and the slice has not grown to hold it.
func (h held) lentItsRoom() bool {
	if h.len == h.cap {
		return false
	}
	return h.place.UnsafePointer() == h.data && h.place.Len() == h.len && h.place.Cap() == h.cap && h.room.changed(0, 1) >= 0
}
