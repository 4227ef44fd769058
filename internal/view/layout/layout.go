// Package layout is the picture of a type's fields and padding.
package layout

import (
	"context"
	"errors"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Request asks how a type lies in memory.
type Request struct {
	view.Targets
	Element view.Element
}

// Result is a layout, with its totals.
type Result struct {
	layout.Type
	Padding      int64     `json:"padding"` // bytes
	PointerWords int64     `json:"pointerWords"`
	Rules        sim.Rules `json:"rules"`
	view.Omitted
}

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("layout", view.Each(document), view.Request(answer), view.Result(complete))
}

func answer(ctx context.Context, env view.Env, q Request) ([]Result, error) {
	if q.Element.From == view.FromSize {
		return nil, errors.New("a layout needs a type: a size alone has no fields")
	}
	return view.ForEach(ctx, env, q.Targets, q.Element, func(t layout.Type) (Result, error) { return complete(t), nil })
}

func complete(t layout.Type) Result {
	r := Result{Type: t, Rules: t.Target.Rules()}
	for _, f := range t.Fields {
		if r.PointerWords += f.PointerWords; f.Padding {
			r.Padding += f.Size
		}
	}
	return r
}
