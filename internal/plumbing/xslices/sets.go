package xslices

import "slices"

// Union returns a new slice with the elements of a, then those that only b has.
func Union[E comparable](a, b []E) []E { return slices.Concat(a, Without(b, a)) }

// Without returns a new slice with the elements that a has and b has not.
func Without[E comparable](a, b []E) []E {
	drop := make(map[E]bool, len(b))
	for _, e := range b {
		drop[e] = true
	}
	return Filter(a, func(e E) bool { return !drop[e] })
}

// Filter returns a new slice with the elements to keep.
func Filter[E any](all []E, keep func(E) bool) []E {
	return slices.DeleteFunc(slices.Clone(all), func(e E) bool { return !keep(e) })
}
