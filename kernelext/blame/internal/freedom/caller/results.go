//go:build go1.21

package caller

import "slices"

// Yield is called with a slice that a function passes to its caller's callback.
func Yield[S any](c *Call, slice S) S {
	if c != nil && isOn(Piece, c.point) && spend(watched, c.point, maxWatched) {
		withSpan("piece", slice, func(s span) { c.checkPiece(s, nil, nil) })
	}
	return slice
}

func (c *Call) checkResults(results []root) {
	pieces := walk{exported: true}.spans(results)
	for _, w := range watches[Result] {
		c.checkEarlier(w, pieces)
	}
	var modules []span
	if isOn(Piece, c.point) && slices.ContainsFunc(pieces, func(s span) bool { return s.len < s.cap }) {
		modules = walk{}.spans(c.roots)
	}
	for _, piece := range pieces {
		c.checkPiece(piece, pieces, modules)
	}
}

// checkEarlier reports a result that this call has overwritten, unless the call was given it.
func (c *Call) checkEarlier(w *watch, pieces []span) {
	cell, isField := w.changed(0, w.len), contains(w.name, ".")
	if cell < 0 || slices.ContainsFunc(c.passed, w.sharesWith) ||
		isField && slices.ContainsFunc(walk{}.spans(c.roots), w.equals) {
		return
	}
	e := event{freedom: Result, point: w.point}
	if i := slices.IndexFunc(pieces, func(s span) bool { return s.holds(w.at(cell)) }); i >= 0 {
		e.report(w.snapshot, w.at(cell), w.span, pieces[i])
	} else if !isField { // as after "all := s.Items(); s.Set(0, x)"
		e.slice, e.excuse = "its result", "view"
		e.report(w.snapshot, w.at(cell), w.span)
	}
}

// checkPiece reports a slice that the caller gets, if an append to it would write over another
// that the caller gets, or over what the module keeps. Then it starts to watch that slice.
func (c *Call) checkPiece(piece span, pieces, modules []span) {
	if piece.len == 0 {
		return
	}
	e, earlier := event{freedom: Piece, point: c.point}, piece
	earlier.name = "earlier " + piece.name
	for _, w := range watches[Result] {
		if w.point == c.point && w.name == earlier.name && w.isFollowedBy(piece) {
			e.report(snapshot{}, piece.start(), w.span, piece)
		}
	}
	for i, other := range append(slices.Clip(pieces), modules...) {
		goesOn := i >= len(pieces) && piece.sharesWith(other) && other.holds(piece.end()) && piece.len < piece.cap
		if piece.isFollowedBy(other) || goesOn && !piece.cell(piece.len).IsZero() {
			e.report(snapshot{}, max(piece.end(), other.start()), piece, other)
		}
	}
	for _, h := range c.held {
		// A buffer that is filled for each call has nothing behind its data.
		if piece.sharesWith(h.span) && h.changed(0, h.len) >= 0 {
			e.excuse = "refilled"
			e.log("")
		}
	}
	cells := piece.len
	if slices.ContainsFunc(c.passed, piece.sharesWith) { // the array is the caller's, to use again
		cells = 0
	}
	startWatch(Result, c.point, earlier, cells)
}
