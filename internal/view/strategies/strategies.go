// Package strategies is the picture of what it costs to build slices in several ways.
package strategies

import (
	"context"
	"fmt"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Request asks about building one slice of each length.
type Request struct {
	view.Targets
	Element view.Element
	Lengths []int64
	sim.Tactics
	Policies view.Policies
	Site     *Site
}

// Site is the place in a profiled program that the lengths are of.
type Site struct {
	Place string `json:"place"`
	// Counted is false if the profile told only between which capacities each slice ended.
	Counted bool `json:"counted"`
}

// Result is a comparison, and where its lengths come from.
type Result struct {
	sim.Comparison
	Site *Site `json:"site,omitempty"`
	view.Omitted
}

// Picture returns the picture.
func Picture() *view.Picture {
	complete := func(c sim.Comparison) Result { return Result{Comparison: c} }
	return view.New("strategies", describe.PolicyColumnIfUsed(describe.EachAnswer(document, gist)),
		view.Request(Answer), view.Result(complete), view.AsIs[Result]())
}

func gist(r Result) describe.Gist {
	return describe.Gist{
		Target:  r.Target,
		Elem:    r.Elem,
		Omitted: r.Omitted,
		Answer: fmt.Sprint(describe.Policy(r.Policy), r.Place, r.Slices, r.Shortest, r.Median, r.Longest, r.Strategies,
			r.Elsewhere),
	}
}

// Answer returns a comparison for each policy and target.
func Answer(ctx context.Context, env view.Env, q Request) ([]Result, error) {
	return view.ForEachWay(ctx, env, q.Targets, q.Element, view.Writer{}, q.Policies, q.compare)
}

func (q Request) compare(t layout.Type, _ sim.Via, p sim.Policy) (Result, error) {
	q.Policy = p
	c, err := t.Target.Compare(t.Elem, q.Lengths, q.Tactics)
	return Result{Comparison: c, Site: q.Site}, err
}
