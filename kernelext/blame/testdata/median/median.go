package median

import "slices"

// Median returns the middle value.
func Median(xs []int) int {
	slices.Sort(xs)
	return xs[len(xs)/2]
}
