// Package slicefuncs is the picture of the capacities that package slices gives.
package slicefuncs

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/kernelext/measure"
	"github.com/slicelab/slicelab/sim"
)

// Result is the calls, with the rules that account for their capacities.
type Result struct {
	measure.Library
	Rules sim.Rules `json:"rules"`
}

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("library", view.Each(document),
		view.Result(func(l measure.Library) Result { return Result{l, l.Target.Rules()} }))
}
