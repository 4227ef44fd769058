// Package layout is the picture of a type's fields and padding.
package layout

import (
	"context"
	"errors"
	"fmt"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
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
	return view.New("layout", describe.EachAnswer(document, gist), view.Request(answer), view.Result(complete))
}

func gist(r Result) describe.Gist {
	return describe.Gist{
		Target:  r.Target,
		Elem:    r.Elem,
		Omitted: r.Omitted,
		Answer:  fmt.Sprint(r.Align, r.Fields, r.Pointers && r.Rules.HeaderAbove > 0),
	}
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
