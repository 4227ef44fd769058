package kernelext

import "github.com/slicelab/slicelab/internal/query"

// Trace runs a Go program, or bare statements, and shows what its slices do
// step by step, with the classic bugs named. With [Go] or [Arch], its appends
// grow by that target's rules. The code runs with the caller's rights.
func Trace(src string, options ...Option) {
	ask("Trace", query.Query{Op: query.Trace, Text: src}, options, targetOptions)
}

// Compiled shows, beside each line of a snippet, its escape verdicts and the
// runtime calls that it became. The snippet is not run.
func Compiled(src string, options ...Option) {
	ask("Compiled", query.Query{Op: query.Compiled, Text: src}, options, 0)
}
