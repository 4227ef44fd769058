package growth

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/sim"
)

// Form gives the controls of the picture.
func (q *Request) Form(host sim.Target, look *view.Look) form.Form {
	q.Measure, q.Measured = false, nil // a browser cannot measure the asker's machine
	q.Batch = max(q.Batch, 1)
	fields := []form.Field{
		form.Element(&q.Element, false),
		form.Count("n", "final len", &q.N),
		form.Optional("batch", "per append", &q.Batch),
	}
	if q.Cap > 0 {
		fields = append(fields, form.Count("len", "from len", &q.Len), form.Count("cap", "from cap", &q.Cap))
	}
	fields = append(fields, form.Writer(&q.Writer)...)
	return form.Form{
		Element: &q.Element,
		Fields: append(fields, form.Place(&q.Place),
			form.Choice("plot", "plot", &look.Metric, string(Capacity), string(Factor), string(Unused), string(Cost)),
			form.Release(&q.Targets, host), form.Arch(&q.Targets, host), form.Policies(&q.Policies),
			form.Axes(&look.Log)),
		Call: func() string {
			plot := map[view.Metric]string{Factor: "Factor", Unused: "Unused", Cost: "Cost"}[look.Metric]
			return form.NewCall("Growth", q.Element, q.N).Start(q.Start).Writer(q.Writer).Policies(q.Policies).
				Option(q.Batch > 1, "Batch(%d)", q.Batch).
				Option(q.Cap > 0, "From(%d, %d)", q.Len, q.Cap).
				Option(plot != "", "Plot(kernelext.%s)", plot).
				Option(look.Log, "LogAxes()").On(q.Targets)
		},
	}
}
