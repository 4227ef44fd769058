// Package explain is the picture of one append, from the first guess to the capacity.
package explain

import (
	"context"
	"errors"
	"fmt"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Request asks about one append.
type Request struct {
	view.Targets
	Element view.Element
	view.Start
	view.Writer // with Grow, that call is what is explained, and Add must be 0
	Policies    view.Policies
	Add         int64
}

// Result is an append, with the facts that account for it.
type Result struct {
	sim.Appended
	Rules sim.Rules      `json:"rules"`
	Start *sim.Converted `json:"start,omitempty"` // the string conversion that gave OldCap
	// Elsewhere is where a slice that stays off the heap would get another cap.
	Elsewhere []Elsewhere `json:"elsewhere,omitempty"`
	Runtime   sim.Walk    `json:"runtime,omitzero"`
	view.Omitted
}

// Elsewhere is the cap that the append gives in another place.
type Elsewhere struct {
	Place sim.Place `json:"place"`
	Cap   int64     `json:"cap"`
}

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("explain", describe.PolicyColumnIfUsed(describe.EachAnswer(document, gist)),
		view.Request(Answer), view.Result(complete), view.AsIs[Result]())
}

func gist(r Result) describe.Gist {
	return describe.Gist{
		Target:  r.Target,
		Elem:    r.Elem,
		Omitted: r.Omitted,
		Answer:  fmt.Sprint(r.Via, describe.Policy(r.Policy), r.Place, r.OldLen, r.OldCap, r.Add, r.Grow, r.Cap),
	}
}

// Answer returns an append for each way to add, policy and target.
func Answer(ctx context.Context, env view.Env, q Request) ([]Result, error) {
	if q.Grow != 0 && q.Add != 0 {
		return nil, errors.New("a call of Grow adds no bytes: leave add 0")
	}
	return view.ForEachWay(ctx, env, q.Targets, q.Element, q.Writer, q.Policies, q.simulate)
}

func (q Request) simulate(t layout.Type, via sim.Via, p sim.Policy) (Result, error) {
	e, w, err := q.Workload(t.Elem)
	if err != nil {
		return Result{}, err
	}
	w.Via, w.Policy = via, p
	appended, err := t.Target.AppendTo(e, w, q.Add) // it also checks what Grow starts from
	if err == nil && q.Grow != 0 {
		appended, err = t.Target.Grow(via, w.Len, w.Cap, q.Grow)
	}
	if err != nil {
		return Result{}, err
	}
	return complete(appended), nil
}

func complete(a sim.Appended) Result {
	w := sim.Workload{Len: a.OldLen, Cap: a.OldCap, Place: a.Place, Conversion: a.Conversion, Via: a.Via}
	r := Result{Appended: a, Rules: a.Target.Rules(), Start: view.Converted(a.Target, a.Elem, w), Runtime: a.Walk()}
	if a.Place != sim.Heap || !a.Policy.IsGo() {
		return r
	}
	for _, w.Place = range view.OffHeap {
		if other, err := a.Target.AppendTo(a.Elem, w, a.Add); err == nil && other.Cap != a.Cap {
			r.Elsewhere = append(r.Elsewhere, Elsewhere{w.Place, other.Cap})
		}
	}
	return r
}
