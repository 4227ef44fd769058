// Package timings is the picture of functions that were timed at several sizes.
package timings

import (
	"errors"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/kernelext/bench"
	"github.com/slicelab/slicelab/sim"
)

// Result is timings, with the control that chooses their chart.
type Result struct{ bench.Result }

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("bench", draw, view.AsIs[Result](), view.Result(complete))
	p.Noise.Varies = []string{""} // the whole result: check compares its conclusions instead
	return p
}

// complete restores the empty list that gob drops, so that JSON has [] and not null.
func complete(r bench.Result) Result {
	r.Verdicts = append([]bench.Verdict{}, r.Verdicts...)
	return Result{r}
}

func draw(results []Result, look view.Look) (doc.Doc, error) {
	if len(results) > 1 {
		return doc.Doc{}, errors.New("show the results of Bench one at a time")
	}
	return results[0].document(look)
}

// Form gives the control of the picture.
func (r Result) Form(_ sim.Target, look *view.Look) form.Form {
	return form.Form{Fields: []form.Field{form.Choice("plot", "plot", &look.Metric, r.plots()...)}}
}
