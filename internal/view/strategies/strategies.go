// Package strategies is the picture of what it costs to build slices in several ways.
package strategies

import (
	"context"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Request asks about building one slice of each length.
type Request struct {
	view.Targets
	Element view.Element
	Lengths []int64
	sim.Tactics
}

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("strategies", view.Each(document), view.Request(answer), view.AsIs[sim.Comparison]())
}

func answer(ctx context.Context, env view.Env, q Request) ([]sim.Comparison, error) {
	return view.ForEach(ctx, env, q.Targets, q.Element, func(t layout.Type) (sim.Comparison, error) {
		return t.Target.Compare(t.Elem, q.Lengths, q.Tactics)
	})
}
