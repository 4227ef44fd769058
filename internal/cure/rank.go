package cure

import (
	"cmp"
	"slices"
)

// Compare orders sites by how likely a reviewer is to fix each, if the cure of
// either would do: code before tests, and the line that takes what is not its
// own before those that only pass it on.
func Compare(a, b *Site) int { return cmp.Or(a.Rank()-b.Rank(), a.ID-b.ID) }

// Rank is the class of a site in the order of [Compare]; the lowest comes first.
func (s *Site) Rank() int {
	order := []Kind{Append, Borrowed, Written, InPlace, Stored, Returned, Piece, "reassigning append", Passed}
	kind := s.Kind
	if s.Reassigns {
		kind = "reassigning append"
	}
	if s.File.IsTest() {
		return len(order) + slices.Index(order, kind)
	}
	return slices.Index(order, kind)
}
