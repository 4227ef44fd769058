package kernelext

import (
	"errors"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/request"
)

// Sandbox shows what a program does to its slices, step by step, in a box that the
// reader can edit with no kernel. A last comment "// Output:" makes it an exercise.
// It is simulated, for any one release, and has no goroutines and few packages.
// [Trace] runs any Go.
func Sandbox(src string, options ...Option) {
	q := request.Sandbox{Code: trimLines(src)}
	if q.Code == "" {
		check(errors.New("Sandbox needs a statement to start from"))
	}
	draw("Sandbox", &q, options)
}

// Try gives a [Sandbox] a button that puts another program in its box.
func Try(name, src string) Option {
	example := doc.Example{Name: name, Value: trimLines(src)}
	return option("Try", func(q *request.Sandbox) { q.Examples = append(q.Examples, example) })
}

// trimLines drops the empty lines around a program, and the indentation that all its lines have.
func trimLines(src string) string {
	src = "\n" + strings.TrimRight(strings.ReplaceAll(src, "\r\n", "\n"), " \t\n")
	code := strings.TrimLeft(src, " \t\n")
	before := src[:len(src)-len(code)]
	return strings.ReplaceAll(code, before[strings.LastIndexByte(before, '\n'):], "\n")
}
