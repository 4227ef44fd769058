package kernelext

import (
	"github.com/slicelab/slicelab/internal/view/waste"
)

// Waste draws a heat map of the unused share of a block, by element size and length.
// Given [Elem], [Type] or [Bytes], it shows that element alone.
func Waste(options ...Option) {
	draw("Waste", &waste.Request{}, options)
}

// Sizes sets the element sizes of [Waste].
func Sizes(bytes ...int) Option {
	copied := wide(bytes)
	return option("Sizes", func(q *waste.Request) { q.Sizes = copied })
}

// Lengths sets the lengths of [Waste].
func Lengths(lengths ...int) Option {
	copied := wide(lengths)
	return option("Lengths", func(q *waste.Request) { q.Lengths = copied })
}
