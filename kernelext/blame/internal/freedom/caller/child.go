//go:build go1.21

package caller

import "slices"

// Hold names a value that outlives the call: its receiver, a struct that it is
// given, or a variable of the package.
func (c *Call) Hold(name string, value any) {
	r := rootOf(name, value)
	c.roots = append(c.roots, r)
	if isOn(Child, c.point) || isOn(Piece, c.point) {
		safely(func() {
			for _, s := range (walk{only: fieldsOnly, steps: maxSteps - 100}).spans([]root{r}) {
				c.held = append(c.held, snapshotOf(s, min(s.len+1, s.cap, largeBytes/s.size())))
			}
		})
	}
}

// Roomy gives room to a full field of a parent, in a function that returns another
// of its type. A test may make no more than one generation.
func Roomy[S ~[]E, E any](c *Call, field S) S {
	if c.derives = true; len(field) < cap(field) || !isOn(Child, c.point) {
		return field
	}
	return append(make(S, 0, len(field)+minRoom), field...)
}

// checkChildren reports a child that was made in the room of a parent, which has not
// grown to hold it. A second child would go to the same cell.
func (c *Call) checkChildren(reachable func() []span) {
	for _, parent := range c.held {
		roomWasUsed := parent.changed(parent.len, parent.cap) >= 0 && (parent.len > 0 || c.derives)
		if !roomWasUsed || !slices.ContainsFunc(walk{only: fieldsOnly}.spans(c.roots), parent.equals) {
			continue
		}
		for _, child := range reachable() {
			// A child that is clipped shows that no parent has room, but for that of Roomy.
			if child.sharesWith(parent.span) && child.holds(parent.end()) && child.len < child.cap {
				event{freedom: Child, point: c.point}.report(parent, parent.end(), parent.span, child)
				break
			}
		}
	}
}
