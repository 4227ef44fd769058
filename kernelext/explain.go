package kernelext

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/explain"
)

// Explain follows one append to a []T from the first guess to the final capacity,
// and through the runtime's functions and tables.
func Explain[T any](oldLen, oldCap, add int, options ...Option) {
	q := appendOf[T](oldLen, oldCap, add)
	newCall().configure("Explain", options, partsOf(&q)...).send(requestOrAnswer(q, q.Policies, explain.Answer))
}

func appendOf[T any](oldLen, oldCap, add int) explain.Request {
	start := view.Start{Len: int64(oldLen), Cap: int64(oldCap)}
	return explain.Request{Element: elementOf[T](), Start: start, Add: int64(add)}
}
