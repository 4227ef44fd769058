package classes

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/sim"
)

// Form gives the controls of the picture.
func (q *Request) Form(host sim.Target, _ *view.Look) form.Form {
	return form.Form{
		Element: &q.Element,
		Fields: []form.Field{
			form.Element(&q.Element, true),
			form.Release(&q.Targets, host),
			form.Arch(&q.Targets, host),
		},
		Call: func() string { return form.NewPlainCall("SizeClasses", q.Element).On(q.Targets) },
	}
}
