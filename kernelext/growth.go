package kernelext

import (
	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/kernelext/measure"
	"github.com/slicelab/slicelab/sim"
)

// Growth charts cap against len as a []T grows to n elements, with the reason
// for each reallocation. Several releases or architectures are overlaid.
func Growth[T any](n int, options ...Option) {
	growth(n, elemOf[T](), measure.AppendOf[T], options)
}

func growth(n int, elem query.Elem, appendReally measure.Append, options []Option) {
	q := configure("Growth", query.Query{Op: query.Growth, Elem: elem, Workload: sim.Workload{N: int64(n)}}, options,
		targetOptions|elemOptions|placeOptions|stringOptions|lookOptions|batchOption|growthOptions)
	if q.Measure && q.Elem.From == query.FromShape && q.Elem.Shape.Name == elem.Shape.Name {
		here, err := elem.Shape.On(sim.Host())
		check(err)
		measured, err := measure.Growth(here.Elem, q.Workload, appendReally)
		check(err)
		q.Measured = &measured
	}
	send(q)
}
