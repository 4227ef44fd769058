// Package explain is the picture of one append, from the first guess to the capacity.
package explain

import (
	"context"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Request asks about one append.
type Request struct {
	view.Targets
	Element view.Element
	view.Start
	Add int64
}

// Result is an append, with the facts that account for it.
type Result struct {
	sim.Appended
	Rules sim.Rules      `json:"rules"`
	Start *sim.Converted `json:"start,omitempty"` // the string conversion that gave OldCap
	// Elsewhere is where a slice that stays off the heap would get another cap.
	Elsewhere []Elsewhere `json:"elsewhere,omitempty"`
}

// Elsewhere is the cap that the append gives in another place.
type Elsewhere struct {
	Place sim.Place `json:"place"`
	Cap   int64     `json:"cap"`
}

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("explain", view.Each(document), view.Request(answer), view.Result(complete))
}

func answer(ctx context.Context, env view.Env, q Request) ([]Result, error) {
	return view.ForEach(ctx, env, q.Targets, q.Element, func(t layout.Type) (Result, error) {
		e, w, err := q.Workload(t.Elem)
		if err != nil {
			return Result{}, err
		}
		appended, err := t.Target.AppendTo(e, w, q.Add)
		return complete(appended), err
	})
}

func complete(a sim.Appended) Result {
	w := sim.Workload{Len: a.OldLen, Cap: a.OldCap, Place: a.Place, Conversion: a.Conversion}
	r := Result{Appended: a, Rules: a.Target.Rules(), Start: view.Converted(a.Target, a.Elem, w)}
	if a.Place != sim.Heap {
		return r
	}
	for _, w.Place = range view.OffHeap {
		if other, err := a.Target.AppendTo(a.Elem, w, a.Add); err == nil && other.Cap != a.Cap {
			r.Elsewhere = append(r.Elsewhere, Elsewhere{w.Place, other.Cap})
		}
	}
	return r
}
