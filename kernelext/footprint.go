package kernelext

import (
	"strings"
	"unicode"

	"github.com/slicelab/slicelab/internal/gocode/callsite"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// Footprint shows all the heap that v keeps alive, by the path that reaches each
// block, and what would free the bytes that are not in use. It only reads, and
// does not make v escape. Other goroutines may write to v meanwhile.
//
// [SaveAs] also takes a name that ends in .pprof, for go tool pprof.
func Footprint[T any](v T, options ...Option) {
	name := ""
	if names := callsite.Arguments("Footprint", 1+len(options)); names != nil && isPlainName(names[0]) {
		name = strings.TrimPrefix(names[0], "&")
	}
	newCall().configure("Footprint", options).send(must(inspect.FootprintNamed(name, v)))
}

// isPlainName reports whether an expression is only names, and so holds no value or key.
func isPlainName(expression string) bool {
	return !strings.ContainsFunc(expression, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("&_.", r)
	})
}
