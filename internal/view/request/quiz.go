package request

import (
	"github.com/slicelab/slicelab/internal/view/explain"
)

// Cap asks the reader for the capacity after an append.
type Cap struct {
	Append explain.Request
	Words
}

// Output asks the reader what a program prints.
type Output struct {
	Source string
	Words
}

// Words are an author's own, in any language. Either may be empty.
type Words struct {
	Question    string `json:"question,omitempty"`
	Explanation string `json:"explanation,omitempty"`
}
