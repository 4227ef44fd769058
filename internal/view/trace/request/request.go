// Package request is what asks for a trace. It is apart from the picture so that
// a cell does not link the tracer.
package request

import (
	"github.com/slicelab/slicelab/internal/view"
)

// Trace asks to run a program. With a target, its appends grow by that target's rules.
type Trace struct {
	view.Targets
	Source string
}
