package blame

import "slices"

// union returns a new slice with the elements of a, then those that only b has.
func union[E comparable](a, b []E) []E { return slices.Concat(a, without(b, a)) }

// without returns a new slice with the elements that a has and b has not.
func without[E comparable](a, b []E) []E {
	drop := make(map[E]bool, len(b))
	for _, e := range b {
		drop[e] = true
	}
	return filter(a, func(e E) bool { return !drop[e] })
}

func filter[E any](all []E, keep func(E) bool) []E {
	return slices.DeleteFunc(slices.Clone(all), func(e E) bool { return !keep(e) })
}
