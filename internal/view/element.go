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
	Pointers bool   // goes with Size
	Name     string // may go with Size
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
		return layout.Type{Target: t, Elem: sim.Elem{Size: e.Size, Pointers: e.Pointers, Name: e.Name}}, nil
	case e.Pointers:
		return layout.Type{}, errors.New(
			"the option Pointers goes only with Bytes: a type says whether it holds pointers",
		)
	case e.From == FromShape:
		laid, err := e.Shape.On(t)
		laid.Inferred = t.Arch != env.Host.Arch
		return laid, err
	case e.From == FromExpr:
		return env.ParseType(ctx, e.Expr, t)
	}
	return layout.Type{Target: t}, nil
}

// oncePerArch is [Element.On] with a memory, since laying out can run the go command.
func (e Element) oncePerArch(ctx context.Context, env Env) func(sim.Target) (layout.Type, error) {
	types, errs := map[string]layout.Type{}, map[string]error{}
	return func(t sim.Target) (layout.Type, error) {
		if _, known := types[t.Arch]; !known {
			types[t.Arch], errs[t.Arch] = e.On(ctx, env, t)
		}
		laid := types[t.Arch]
		laid.Target = t
		return laid, errs[t.Arch]
	}
}
