package kernelext

import (
	"github.com/slicelab/slicelab/internal/view/makeslice"
)

// Make shows the checks and the real cost of make([]T, length, capacity), or
// the panic that it would raise. It allocates no such slice.
func Make[T any](length, capacity int, options ...Option) {
	draw("Make", &makeslice.Request{Element: elementOf[T](), Len: int64(length), Cap: int64(capacity)}, options)
}
