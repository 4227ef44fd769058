package kernelext

import (
	"strings"

	"github.com/slicelab/slicelab/internal/view/conversions"
)

// Conversions shows the capacity of []byte(s) and []rune(s) for each use of the result.
func Conversions(s string, options ...Option) {
	draw("Conversions", &conversions.Request{Text: strings.Clone(s)}, options)
}
