package heap

import (
	"testing"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

func TestCollectorsSampleIsToldFromOneOfTheSameCost(t *testing.T) {
	leaf, cost := &Frame{Function: "m.grow", Line: 5, Address: 100}, report.Cost{Allocations: 2, Bytes: 32}
	p := Profile{Frames: []*Frame{leaf}}
	for _, line := range []int{20, 21} {
		p.Samples = append(p.Samples,
			Sample{Stack: []*Frame{leaf, {Function: "main.main", Line: line}, {Function: "runtime.main"}}, Cost: cost})
	}
	p.Annotate("100 runtime.growslice\ngc 2 32 100 5 21\n")
	if p.Samples[0].Stack[0] != leaf || p.Samples[1].Stack[0] == leaf || leaf.Maker != "growslice" {
		t.Errorf("the samples start at %+v and %+v", p.Samples[0].Stack[0], p.Samples[1].Stack[0])
	}
}
