package explain

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/sim"
)

// Form gives the controls of the picture.
func (q *Request) Form(host sim.Target, _ *view.Look) form.Form {
	fields := []form.Field{form.Element(&q.Element, false)}
	if q.Conversion == "" {
		fields = append(fields, form.Count("len", "len", &q.Len), form.Count("cap", "cap", &q.Cap))
	}
	fields = append(append(fields, form.Count("add", "appended", &q.Add)), form.Writer(&q.Writer)...)
	return form.Form{
		Element: &q.Element,
		Fields: append(fields, form.Place(&q.Place), form.Release(&q.Targets, host), form.Arch(&q.Targets, host),
			form.Policies(&q.Policies)),
		Call: func() string {
			return form.NewCall("Explain", q.Element, q.Len, q.Cap, q.Add).
				Start(q.Start).
				Writer(q.Writer).
				Policies(q.Policies).
				On(q.Targets)
		},
	}
}
