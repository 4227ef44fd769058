// Package makeslice is the picture of what make checks and allocates.
package makeslice

import (
	"context"
	"fmt"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Request asks about make([]T, Len, Cap).
type Request struct {
	view.Targets
	Element  view.Element
	Len, Cap int64
}

// Result is a make, with the rules and the calls that account for it.
type Result struct {
	sim.Made
	Rules   sim.Rules `json:"rules"`
	Runtime sim.Walk  `json:"runtime"`
	view.Omitted
}

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("make", describe.EachAnswer(document, gist), view.Request(answer), view.Result(complete))
}

func gist(r Result) describe.Gist {
	return describe.Gist{
		Target:  r.Target,
		Elem:    r.Elem,
		Omitted: r.Omitted,
		Answer:  fmt.Sprint(r.Len, r.Cap, r.Panic, r.Bytes, r.Fits),
	}
}

func answer(ctx context.Context, env view.Env, q Request) ([]Result, error) {
	return view.ForEach(ctx, env, q.Targets, q.Element, func(t layout.Type) (Result, error) {
		made, err := t.Target.Make(t.Elem, q.Len, q.Cap)
		if made.Panic != "" {
			err = nil // the panic is what there is to see
		}
		return complete(made), err
	})
}

func complete(m sim.Made) Result { return Result{Made: m, Rules: m.Target.Rules(), Runtime: m.Walk()} }
