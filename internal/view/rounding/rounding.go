// Package rounding is the picture of how a number of bytes is rounded up to a block.
package rounding

import (
	"context"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Request asks what roundupsize makes of Bytes.
type Request struct {
	view.Targets
	Bytes    int64
	Pointers bool
}

// Result is a rounding, with the rules that say when there is a header.
type Result struct {
	sim.Rounded
	Rules sim.Rules `json:"rules"`
	view.Omitted
}

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("rounding", view.Each(document), view.Request(answer), view.Result(complete))
}

func answer(ctx context.Context, env view.Env, q Request) ([]Result, error) {
	return view.ForEach(ctx, env, q.Targets, view.Element{}, func(t layout.Type) (Result, error) {
		rounded, err := t.Target.Round(q.Bytes, q.Pointers)
		return complete(rounded), err
	})
}

func complete(r sim.Rounded) Result { return Result{Rounded: r, Rules: r.Target.Rules()} }
