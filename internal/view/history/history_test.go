package history

import (
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/sim"
)

func queue(e sim.Elem, rounds int) *sim.Slice {
	s := viewtest.Host.NewSlice(e)
	s.Append(20)
	for range rounds {
		s.Append(1)
		s.Cut(1, s.Len)
	}
	return s
}

func TestQueue(t *testing.T) {
	viewtest.Ask(t, Picture(), queue(sim.Elem{Size: 8, Name: "int"}, 60)).Golden("queue").
		Says("over 121 operations", "4 allocations, 1,120 B allocated and 480 B copied").HasFacts(`"allocations":4`)
}

func TestEveryHistoryIsDrawnAndSmall(t *testing.T) {
	for _, s := range []*sim.Slice{viewtest.Host.NewSlice(sim.Byte), queue(sim.Elem{}, 9), queue(sim.Byte, 500_000)} {
		if out := viewtest.Ask(t, Picture(), s).Output(); len(out.PNG) == 0 || viewtest.Bytes(out) > 500_000 {
			t.Errorf("%d operations: %d B", s.Operations, viewtest.Bytes(out))
		}
	}
}

func TestTextStaysText(t *testing.T) {
	viewtest.Ask(t, Picture(), queue(sim.Elem{Size: 8, Name: viewtest.Markup}, 3)).KeepsMarkupAsText()
}

func TestRoundingIsNotBlamedOnACut(t *testing.T) {
	s := viewtest.Host.NewSlice(sim.Byte)
	s.Make(1, 1)
	if shown := viewtest.Ask(t, Picture(), s).Output().Text; strings.Contains(shown, "Clone would") {
		t.Error(shown)
	}
	s.Make(1, 1000)
	s.Clip()
	viewtest.Ask(t, Picture(), s).Says("Clone would")
}
