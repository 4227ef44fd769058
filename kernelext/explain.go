package kernelext

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/explain"
)

// Explain follows one append to a []T from the first guess to the final capacity,
// and through the runtime's functions and tables.
func Explain[T any](oldLen, oldCap, add int, options ...Option) {
	q := explain.Request{Element: elementOf[T](), Start: view.Start{Len: int64(oldLen), Cap: int64(oldCap)}, Add: int64(add)}
	call := newCall()
	configure("Explain", options, &call, &q.Targets, &q.Element, &q.Start, &q.Place, &q.Writer, &q.Policies)
	send(call, requestOrAnswer(q, q.Policies, explain.Answer))
}
