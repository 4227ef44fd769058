package layout

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/sim"
)

// Form gives the controls of the picture.
func (q *Request) Form(host sim.Target, _ *view.Look) form.Form {
	typ := form.Element(&q.Element, false)
	typ.Label, typ.Columns = "type", 60
	return form.Form{
		Element: &q.Element,
		Fields:  []form.Field{typ, form.Release(&q.Targets, host), form.Arch(&q.Targets, host)},
		Call:    func() string { return form.NewCall("Layout", q.Element).On(q.Targets) },
	}
}
