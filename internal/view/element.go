package view

import (
	"context"
	"errors"

	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Element is the element type of a request. Only the fields that From names are set.
type Element struct {
	From     Origin
	Shape    layout.Shape
	Expr     string
	Size     int64
	Pointers bool // goes with Size
}

// Origin is how an [Element] was given.
type Origin int

// The origins.
const (
	NoElement Origin = iota
	FromShape
	FromExpr
	FromSize
)

// On lays the element out for a target.
func (e Element) On(ctx context.Context, env Env, t sim.Target) (layout.Type, error) {
	switch {
	case e.From == FromSize:
		return layout.Type{Target: t, Elem: sim.Elem{Size: e.Size, Pointers: e.Pointers}}, nil
	case e.Pointers:
		return layout.Type{}, errors.New("the option Pointers goes only with Bytes: a type says whether it holds pointers")
	case e.From == FromShape:
		laid, err := e.Shape.On(t)
		laid.Inferred = t.Arch != env.Host.Arch
		return laid, err
	case e.From == FromExpr:
		return env.ParseType(ctx, e.Expr, t)
	}
	return layout.Type{Target: t}, nil
}

// ForEach answers once for each target, with the element as it lies there.
func ForEach[R any](ctx context.Context, env Env, targets Targets, e Element, answer func(layout.Type) (R, error)) (results []R, err error) {
	list, err := targets.List(env.Host)
	if err != nil {
		return nil, err
	}
	byArch := map[string]layout.Type{} // laying out can run the go command
	for _, target := range list {
		laid, known := byArch[target.Arch]
		if !known {
			if laid, err = e.On(ctx, env, target); err != nil {
				return nil, err
			}
		}
		laid.Target, byArch[target.Arch] = target, laid
		result, err := answer(laid)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}
