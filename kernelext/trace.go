package kernelext

import (
	"github.com/slicelab/slicelab/internal/view/trace/request"
)

// Trace runs a Go program, or bare statements, and shows what its slices do
// step by step, with the classic bugs named. With [Go] or [Arch], its appends
// grow by that target's rules. The code runs with the caller's rights.
func Trace(src string, options ...Option) {
	q := request.Trace{Source: src}
	draw("Trace", &q, options, &q.Targets)
}
