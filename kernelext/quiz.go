package kernelext

import (
	"github.com/slicelab/slicelab/internal/view/request"
)

// QuizCap asks the reader for the capacity after the append that [Explain] would
// show. It marks the answer from the model, and only then explains.
func QuizCap[T any](oldLen, oldCap, add int, options ...Option) {
	q := request.Cap{Append: appendOf[T](oldLen, oldCap, add)}
	// Not every part of the append: a quiz takes no Via and no Policies.
	a := &q.Append
	newCall().configure("QuizCap", options, &a.Targets, &a.Element, &a.Start, &a.Place, &q.Words).send(q)
}

// QuizOutput shows a program, in any form that [Trace] takes, and asks the reader
// what it prints. It may use what the notebook declares, which is then shown too.
// It marks the answer from a real run, and only then shows the trace.
func QuizOutput(src string, options ...Option) {
	draw("QuizOutput", &request.Output{Source: src}, options)
}

// Question has a quiz ask in your own words, in any language.
func Question(text string) Option {
	return option("Question", func(w *request.Words) { w.Question = text })
}

// Explanation adds your own words to a quiz's answer, above the picture. Each line is a paragraph.
func Explanation(text string) Option {
	return option("Explanation", func(w *request.Words) { w.Explanation = text })
}
