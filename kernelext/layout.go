package kernelext

import (
	"github.com/slicelab/slicelab/internal/view/layout"
)

// Layout shows the fields, offsets, padding and pointer words of T.
func Layout[T any](options ...Option) {
	draw("Layout", &layout.Request{Element: elementOf[T]()}, options)
}
