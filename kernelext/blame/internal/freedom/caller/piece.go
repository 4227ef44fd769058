//go:build go1.21

package caller

// Piece appends to a slice that it was given. That must not write over another
// that it was given, nor over what the module keeps.
var Piece = &Freedom{Name: "piece", Cures: []string{"unclipped-piece", "returned-slice", "stored-slice"}, after: checkPieces}

// gift is a slice that an earlier call handed out.
type gift struct {
	span
	door int
}

var given []gift

const maxGiven = 16

// Yield is called with a slice that a function passes to its caller's callback.
func Yield[S any](c *Call, slice S) S {
	if c != nil && Piece.isOn(c.door) && watched[c.door].Add(1) <= maxWatched {
		safely(func() { checkPieces(Piece, &Call{door: c.door, results: []root{rootOf("piece", slice)}}) })
	}
	return slice
}

func checkPieces(f *Freedom, c *Call) {
	pieces := walk{enters: anyKind, exported: true}.spans(c.results...)
	for _, h := range c.held {
		for _, piece := range pieces {
			if piece.sharesWith(h.span) && h.head.changed(0, h.len) >= 0 { // a buffer that is filled for each call has nothing behind its data
				f.excuse(c.door, "")
			}
		}
	}
	var modules []span
	for _, piece := range pieces {
		if piece.len == 0 {
			continue
		}
		for _, earlier := range given {
			if earlier.door == c.door && earlier.name == piece.name && earlier.isFollowedBy(piece) {
				earlier.name = "earlier " + earlier.name
				f.report(sighting{door: c.door}, snapshot{}, piece.start(), earlier.span, piece)
			}
		}
		if piece.len == piece.cap {
			continue
		}
		if modules == nil {
			modules = walk{enters: anyKind}.spans(c.roots...)
		}
		if other, ok := overwritten(piece, pieces, modules); ok {
			f.report(sighting{door: c.door}, snapshot{}, max(piece.end(), other.start()), piece, other)
		}
		given = append(given[max(0, len(given)-maxGiven):], gift{piece, c.door})
	}
}

func overwritten(piece span, pieces, modules []span) (span, bool) {
	for _, other := range pieces {
		if piece.isFollowedBy(other) {
			return other, true
		}
	}
	for _, other := range modules {
		if piece.isFollowedBy(other) || piece.sharesWith(other) && other.holds(piece.end()) && !piece.cell(piece.len).IsZero() {
			return other, true
		}
	}
	return span{}, false
}

// isFollowedBy reports whether other starts in the room of s.
func (s span) isFollowedBy(other span) bool {
	return other.len > 0 && s.sharesWith(other) && s.end() <= other.start()
}
