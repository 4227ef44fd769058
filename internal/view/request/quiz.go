package request

import (
	"github.com/slicelab/slicelab/internal/view/explain"
)

// Cap asks the reader for the capacity after an append.
type Cap struct{ Append explain.Request }

// Output asks the reader what a program prints.
type Output struct{ Source string }
