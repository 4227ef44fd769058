package kernelext

import (
	"github.com/slicelab/slicelab/kernelext/measure"
)

// Slices shows the capacities that slices.Grow, Clone, Concat, Insert and Clip
// really give for a heap []T, with n more elements where they take some.
func Slices[T any](length, capacity, n int) { Show(must(measure.Slices[T](length, capacity, n))) }
