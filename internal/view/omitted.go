package view

import (
	"cmp"
	"context"

	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Omitted is part of every result that [ForEach] makes. On the first of them, it
// lists the targets that were asked for and have no answer.
type Omitted struct {
	LeftOut []LeftOut `json:"leftOut,omitempty"`
}

// LeftOut is a target on which a request fails, such as one whose int is too small.
type LeftOut struct {
	Target sim.Target `json:"target"`
	Error  string     `json:"error"`
}

func (o *Omitted) omitted() *Omitted { return o }

type omitter[R any] interface {
	*R
	omitted() *Omitted
}

// ForEach answers once for each target, with the element as it lies there. It
// fails only if no target has an answer.
func ForEach[R any, P omitter[R]](
	ctx context.Context,
	env Env,
	targets Targets,
	e Element,
	answer func(layout.Type) (R, error),
) (results []R, err error) {
	list, err := targets.List(env.Host)
	if err != nil {
		return nil, err
	}
	var left []LeftOut
	var first error
	layOut := e.oncePerArch(ctx, env)
	for _, target := range list {
		var result R
		laid, err := layOut(target)
		if err == nil {
			result, err = answer(laid)
		}
		if err == nil {
			results = append(results, result)
		} else {
			left, first = append(left, LeftOut{target, err.Error()}), cmp.Or(first, err)
		}
	}
	if results == nil || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), first)
	}
	P(&results[0]).omitted().LeftOut = left
	return results, nil
}
