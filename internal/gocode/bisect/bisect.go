// Package bisect finds the few changes, among many, that make a test pass.
//
// Plain bisection needs all the changes together to pass. Here some changes
// break the test in their own way, so a set is also split when the test fails
// differently, and is dropped only when it fails just as it did.
package bisect

import (
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Effect is what a set of changes does to the test.
type Effect int

// The effects.
const (
	Same    Effect = iota // it fails as it did
	Differs               // it fails in another way
	Passes
)

// Search looks for changes of type C.
type Search[C comparable] struct {
	// Try runs the test with some changes. To end a search, it returns Same from then on.
	Try func([]C) Effect
	// loud are the changes that were seen to alter the failure on their own.
	loud []C
}

// Find returns a minimal subset that passes, or nil. It prefers earlier changes.
// It takes O(log n) tries for each change that has an effect.
func (s *Search[C]) Find(changes []C) []C {
	if len(changes) == 0 {
		return nil
	}
	switch effect := s.Try(changes); {
	case effect == Passes:
		return s.Shrink(changes)
	case effect == Same:
		return nil
	case len(changes) == 1:
		s.loud = xslices.Union(s.loud, changes)
		return nil
	}
	half := len(changes) / 2
	if found := s.Find(changes[:half]); found != nil {
		return found
	}
	return s.Find(changes[half:])
}

// Shrink returns a minimal subset of some changes that are known to pass.
func (s *Search[C]) Shrink(changes []C) []C {
	return Fewest(changes, func(some []C) bool { return s.Try(some) == Passes })
}

// Fewest returns a minimal subset of some changes that are known to be enough.
func Fewest[C any](changes []C, enough func([]C) bool) []C { return fewest(nil, changes, enough) }

func fewest[C any](kept, changes []C, enough func([]C) bool) []C {
	if len(changes) <= 1 {
		return changes
	}
	first, second := changes[:len(changes)/2], changes[len(changes)/2:]
	for _, half := range [][]C{first, second} {
		if enough(slices.Concat(kept, half)) {
			return fewest(kept, half, enough)
		}
	}
	first = fewest(slices.Concat(kept, second), first, enough)
	return slices.Concat(first, fewest(slices.Concat(kept, first), second, enough))
}

// maxLoud bounds the loud changes that are tried in pairs.
const maxLoud = 8

// Together looks for changes that pass only in company, after Find has failed. A
// loud change is either half of a cure or breaks the test, so the quiet ones are
// tried with all of those, with none, with each, and with each pair.
func (s *Search[C]) Together(changes []C) []C {
	loud := xslices.Filter(changes, func(c C) bool { return slices.Contains(s.loud, c) })
	choices := [][]C{loud, nil}
	for i := range loud {
		choices = append(choices, loud[i:i+1])
	}
	for i := range min(len(loud), maxLoud) {
		for j := range i {
			choices = append(choices, []C{loud[j], loud[i]})
		}
	}
	for _, chosen := range choices {
		set := xslices.Without(changes, xslices.Without(loud, chosen))
		if len(set) > 1 && s.Try(set) == Passes {
			return s.Shrink(set)
		}
	}
	return nil
}

// Sift is Find on small groups. It finds a change that another one hid, by
// breaking the test with the very same message.
func (s *Search[C]) Sift(changes []C, groups int) []C {
	for group := range slices.Chunk(changes, max(1, (len(changes)+groups-1)/groups)) {
		if found := s.Find(group); found != nil {
			return found
		}
	}
	return nil
}
