package kernelext

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/explain"
	"github.com/slicelab/slicelab/internal/view/request"
)

// QuizCap asks the reader for the capacity after the append that [Explain] would
// show. It marks the answer from the model, and only then explains.
func QuizCap[T any](oldLen, oldCap, add int, options ...Option) {
	q := request.Cap{Append: explain.Request{Element: elementOf[T](), Start: view.Start{Len: int64(oldLen), Cap: int64(oldCap)}, Add: int64(add)}}
	draw("QuizCap", &q, options, &q.Append.Targets, &q.Append.Element, &q.Append.Start, &q.Append.Place)
}

// QuizOutput shows a program, in any form that [Trace] takes, and asks the reader
// what it prints. It marks the answer from a real run, and only then shows the trace.
func QuizOutput(src string, options ...Option) {
	draw("QuizOutput", request.Output{Source: src}, options)
}
