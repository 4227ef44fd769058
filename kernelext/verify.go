package kernelext

import (
	"github.com/slicelab/slicelab/kernelext/measure"
	"github.com/slicelab/slicelab/sim"
)

// Verify checks the model against thousands of real appends on the running
// toolchain. If any differ, it shows the first and fails.
func Verify() {
	verdict := must(measure.Verify(sim.Host()))
	Show(verdict)
	check(verdict.Err())
}
