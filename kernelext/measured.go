package kernelext

import (
	"github.com/slicelab/slicelab/kernelext/measure"
	"github.com/slicelab/slicelab/sim"
)

// Slices shows the capacities that slices.Grow, Clone, Concat, Insert and Clip
// really give for a heap []T, with n more elements where they take some.
func Slices[T any](length, capacity, n int) { showOrFail(measure.Slices[T](length, capacity, n)) }

// Verify checks the model against thousands of real appends on the running
// toolchain. If any differ, it shows the first and fails.
func Verify() {
	verdict, err := measure.Verify(sim.Host())
	showOrFail(verdict, err)
	check(verdict.Err())
}
