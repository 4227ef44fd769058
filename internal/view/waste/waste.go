// Package waste is the picture of the unused share of a block, by element size and length.
package waste

import (
	"context"
	"errors"
	"slices"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Request asks for a grid. Sizes and Lengths have defaults.
type Request struct {
	view.Targets
	Sizes, Lengths []int64
	// Element gives the one size to show, in place of Sizes, or only whether all hold pointers.
	Element view.Element
}

// Result is a grid, with its mean and its worst case.
type Result struct {
	sim.WasteMap
	MeanShare float64       `json:"meanShare"`
	Worst     sim.WasteCell `json:"worst"`
	Elem      sim.Elem      `json:"elem,omitzero"` // if the grid is of one element
	view.Omitted
}

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("waste", view.Each(document), view.Request(answer), view.Result(complete))
}

func answer(ctx context.Context, env view.Env, q Request) ([]Result, error) {
	element := q.Element
	if element.From == view.NoElement {
		element.From = view.FromSize
	} else if q.Sizes != nil {
		return nil, errors.New("give Waste an element or Sizes, not both")
	}
	return view.ForEach(ctx, env, q.Targets, element, func(t layout.Type) (Result, error) {
		if q.Element.From != view.NoElement && t.Size == 0 {
			return Result{}, errors.New("zero-size elements take no block, and so waste none")
		}
		grid, err := t.Target.Waste(q.sizes(t), q.lengths(), t.Pointers)
		r := complete(grid)
		if q.Element.From != view.NoElement {
			r.Elem = t.Elem
		}
		return r, err
	})
}

func (q Request) sizes(t layout.Type) []int64 {
	if q.Element.From != view.NoElement {
		return []int64{t.Size}
	}
	if q.Sizes != nil {
		return q.Sizes
	}
	usual := []int64{1, 2, 4, 8, 12, 16, 24, 32, 40, 48, 64, 96, 128, 200, 256, 520}
	return slices.DeleteFunc(usual, func(size int64) bool { return t.Pointers && size%t.Target.WordSize() != 0 })
}

func (q Request) lengths() (usual []int64) {
	if q.Lengths != nil {
		return q.Lengths
	}
	for n := int64(1); n < 20_000; n += n/3 + 1 {
		usual = append(usual, n)
	}
	return usual
}

func complete(m sim.WasteMap) Result {
	r := Result{WasteMap: m}
	for i, c := range m.Cells {
		if r.MeanShare += c.Share / float64(len(m.Cells)); i == 0 || c.Share > r.Worst.Share {
			r.Worst = c
		}
	}
	return r
}
