package strategies

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/sim"
)

// Form gives the controls of the picture, unless its lengths are too many for a field, or are a profile's.
func (q *Request) Form(host sim.Target, _ *view.Look) form.Form {
	if len(q.Lengths) > form.MaxCounts || q.Site != nil {
		return form.Form{}
	}
	return form.Form{
		Element: &q.Element,
		Fields: []form.Field{
			form.Element(&q.Element, false),
			form.Counts("lengths", "final lens", &q.Lengths),
			form.Optional("guess", "guessed cap", &q.Guess),
			form.Optional("batch", "per batch", &q.Batch),
			form.Place(&q.Place),
			form.Release(&q.Targets, host),
			form.Arch(&q.Targets, host),
			form.Policies(&q.Policies),
		},
		Call: func() string {
			return form.NewCall("Strategies", q.Element).List(q.Lengths).Start(view.Start{Place: q.Place}).
				Option(q.Guess > 0, "Guess(%d)", q.Guess).
				Option(q.Batch > 0, "Batch(%d)", q.Batch).Policies(q.Policies).On(q.Targets)
		},
	}
}
