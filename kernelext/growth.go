package kernelext

import (
	"slices"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/growth"
	"github.com/slicelab/slicelab/kernelext/measure"
)

// Growth charts cap against len as a []T grows to n elements, with the reason
// for each reallocation. Several releases, architectures,
// [Policies] or ways to add ([Via]) are overlaid.
func Growth[T any](n int, options ...Option) {
	drawGrowth(n, elementOf[T](), measure.AppendOf[T], options)
}

func drawGrowth(n int, parameter view.Element, appendReally measure.Append, options []Option) {
	q, c := growth.Request{Element: parameter, N: int64(n)}, newCall()
	c.configure("Growth", options, partsOf(&q, &c.Look, (*batch)(&q.Batch))...)
	if q.Cap == 0 && slices.ContainsFunc(options, func(o Option) bool { return o.name == "From" }) {
		q.Writer = q.NotNil()
	}
	if q.Measure && q.Element.From == view.FromShape && q.Element.Shape.Name == parameter.Shape.Name {
		q.Measured = must(q.MeasureWith(must(parameter.Shape.On(c.Host)).Elem, appendReally))
	}
	if hasFunc(q.Policies) {
		c.send(answerHere(q, growth.Answer))
		return
	}
	c.send(q)
}

// From starts a growth from this length and capacity, and not from nil.
func From(length, capacity int) Option {
	return option("From", func(q *growth.Request) { q.Len, q.Cap = int64(length), int64(capacity) })
}

// Measured overlays the capacities and heap blocks of real appends, on the running toolchain.
func Measured() Option {
	return option("Measured", func(q *growth.Request) { q.Measure = true })
}

// Metric is what a growth chart plots.
type Metric = view.Metric

// The metrics.
const (
	Capacity = growth.Capacity // cap against len
	Factor   = growth.Factor   // growth factor against cap
	Unused   = growth.Unused   // unused bytes against len
	Cost     = growth.Cost     // bytes allocated and copied so far, against len
)

// Plot chooses what a growth chart plots. The default is [Capacity].
func Plot(m Metric) Option {
	return option("Plot", func(l *view.Look) { l.Metric = m })
}

// LogAxes starts a growth chart on logarithmic axes.
func LogAxes() Option {
	return option("LogAxes", func(l *view.Look) { l.Log = true })
}
