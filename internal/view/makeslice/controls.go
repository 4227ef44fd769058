package makeslice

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
			form.Element(&q.Element, false),
			form.Count("len", "len", &q.Len),
			form.Count("cap", "cap", &q.Cap),
			form.Release(&q.Targets, host),
			form.Arch(&q.Targets, host),
		},
		Call: func() string { return form.NewCall("Make", q.Element, q.Len, q.Cap).On(q.Targets) },
	}
}
