// Package growth is the picture of a slice as it grows.
package growth

import (
	"context"
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/measure"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Request asks about a run of appends.
type Request struct {
	view.Targets
	Element view.Element
	view.Start
	view.Writer
	Policies view.Policies
	N, Batch int64
	// Measure asks for real appends beside the simulated ones. The asker supplies
	// them in Measured if only it has the type.
	Measure  bool
	Measured []sim.Growth
}

// Result is a growth, with the facts that account for it.
type Result struct {
	sim.Growth
	Rules sim.Rules      `json:"rules"`
	Start *sim.Converted `json:"start,omitempty"` // the string conversion that it starts from
	// Elsewhere is where a slice that stays off the heap would get other caps.
	Elsewhere []Elsewhere `json:"elsewhere,omitempty"`
	// AgreesWithModel is set on a measured growth if the same one is simulated too.
	AgreesWithModel *bool `json:"agreesWithModel,omitempty"`
	// MeanUnused is [sim.Growth.MeanUnused]. It is set where policies are compared.
	MeanUnused float64 `json:"meanUnused,omitempty"`
	view.Omitted
}

// Elsewhere is how the slice grows in another place.
type Elsewhere struct {
	Place     sim.Place `json:"place"`
	FirstCaps []int64   `json:"firstCaps"`
	EndsAt    int64     `json:"endsAt,omitempty"` // the last cap, if it differs too and is not among the first
}

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("growth", describe.PolicyColumnIfUsed(document), view.ListRequest(Answer), view.Results(complete),
		view.Results(withFacts))
}

func (q Request) workload(e sim.Elem, via sim.Via) (sim.Elem, sim.Workload, error) {
	e, w, err := q.Workload(e)
	w.N, w.Batch, w.Via, w.Grow = q.N, q.Batch, via, q.Grow
	return e, w, err
}

// MeasureWith makes the real appends of the request, on this machine.
func (q Request) MeasureWith(e sim.Elem, appendReally measure.Append) ([]sim.Growth, error) {
	ways, err := q.Ways()
	all := make([]sim.Growth, len(ways))
	for i, via := range ways {
		e, w, err := q.workload(e, via)
		if err == nil {
			all[i], err = measure.Growth(e, w, appendReally)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, err
}

func (q Request) simulate(t layout.Type, via sim.Via, p sim.Policy) (r Result, err error) {
	e, w, err := q.workload(t.Elem, via)
	if w.Policy = p; err == nil {
		r.Growth, err = t.Target.Growth(e, w)
	}
	return r, err
}

// Answer returns a growth for each way to add, policy and target.
func Answer(ctx context.Context, env view.Env, q Request) ([]Result, error) {
	all, err := view.ForEachWay(ctx, env, q.Targets, q.Element, q.Writer, q.Policies, q.simulate)
	if err != nil {
		return nil, err
	}
	if q.Measure && q.Measured == nil {
		here, err := q.Element.On(ctx, env, sim.Host())
		if err != nil {
			return nil, err
		}
		if q.Measured, err = q.MeasureWith(here.Elem, measure.AppendLike(here.Elem)); err != nil {
			return nil, err
		}
	}
	return withFacts(append(all, bare(q.Measured)...)), nil
}

func bare(all []sim.Growth) []Result {
	return xslices.Map(all, func(g sim.Growth) Result { return Result{Growth: g} })
}

func complete(all []sim.Growth) []Result { return withFacts(bare(all)) }

func withFacts(all []Result) []Result {
	return xslices.Map(all, func(r Result) Result {
		r.Rules, r.Start = r.Target.Rules(), view.Converted(r.Target, r.Elem, r.Workload)
		switch {
		case isMeasured(r):
			r.AgreesWithModel = agrees(r.Growth, all)
		case hasPolicy(all):
			r.MeanUnused = r.Growth.MeanUnused()
		case r.Workload.Place == sim.Heap:
			r.Elsewhere = elsewhere(r.Growth)
		}
		return r
	})
}

func hasPolicy(all []Result) bool {
	return slices.ContainsFunc(all, func(g Result) bool { return !g.Workload.Policy.IsGo() })
}

func agrees(measured sim.Growth, all []Result) *bool {
	for _, model := range all {
		if model.Source == sim.Simulated && model.Target == measured.Target && model.Workload == measured.Workload &&
			model.Elem == measured.Elem {
			return new(slices.Equal(capsSeen(model.Growth), capsSeen(measured)) && model.Cap == measured.Cap &&
				(measured.Allocated == 0 ||
					slices.EqualFunc(model.Steps, measured.Steps, func(a, b sim.Step) bool { return a.Same(b.Block) })))
		}
	}
	return nil
}

const firstCapsShown = 5

func elsewhere(g sim.Growth) (all []Elsewhere) {
	w := g.Workload
	for _, w.Place = range view.OffHeap {
		other, err := g.Target.Growth(g.Elem, w)
		if err != nil || slices.Equal(capsSeen(other), capsSeen(g)) {
			continue
		}
		e := Elsewhere{Place: w.Place, FirstCaps: firstCaps(other)}
		if other.Cap != g.Cap && len(capsSeen(other)) > firstCapsShown {
			e.EndsAt = other.Cap
		}
		all = append(all, e)
	}
	return all
}

// capsSeen is the cap after each reallocation, and before those the cap of a converted string.
func capsSeen(g sim.Growth) []int64 {
	caps := xslices.Map(reallocations(Result{Growth: g}), func(s sim.Step) int64 { return s.Cap })
	if g.Workload.Conversion != "" {
		return append([]int64{g.Workload.Cap}, caps...)
	}
	return caps
}

func firstCaps(g sim.Growth) []int64 {
	caps := capsSeen(g)
	return caps[:min(len(caps), firstCapsShown)]
}
