package kernelext

import (
	"github.com/slicelab/slicelab/internal/view/request"
)

// Compiled shows, beside each line of a snippet, its escape verdicts and the
// runtime calls that it became. The snippet is not run. It takes [Arch].
func Compiled(src string, options ...Option) {
	draw("Compiled", &request.Compiled{Source: src}, options)
}
