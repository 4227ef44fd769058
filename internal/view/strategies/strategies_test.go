package strategies

import (
	"testing"

	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/sim"
)

func compare(t *testing.T, place sim.Place, lengths ...int64) viewtest.Shown {
	return viewtest.Ask(t, Picture(),
		Request{Element: viewtest.Type("int"), Lengths: lengths, Tactics: sim.Tactics{Place: place}})
}

func TestGolden(t *testing.T) { compare(t, sim.Heap, 3, 10, 100).Golden("strategies") }

func TestAdviceThatCanLoseComesWithBothNumbers(t *testing.T) {
	short := []int64{1, 2, 2, 3, 3, 3, 4, 4, 4, 4}
	compare(t, sim.Heap, short...).
		Says("make([]int, 0, 4) allocates the fewest bytes: 320 B, against 448 B", "! For a slice that is built and then returned", "320 B, and starting from nil only 240 B")
	compare(t, sim.Returned, short...).
		Says("none beats the 240 B", "nil loses: it allocates 448 B, and make([]int, 0, 4) only 320 B").
		HasFacts(`"place":"returned"`, `"kind":"nil"`)
	compare(t, sim.Stack, 1, 1, 1, 1, 1, 1,
		900).Says("make([]int, 0, 900) allocates the fewest bytes: 0 B", "There the make takes a heap block")
	if out := compare(t, sim.Stack, 0).Says("none beats the 0 B").Output(); len(out.PNG) == 0 {
		t.Error("no picture where all bars are 0")
	}
}

func TestMedian(t *testing.T) {
	compare(t, sim.Heap, 10, 1000).Says("(median 505)")
	compare(t, sim.Heap, 1, 2000).Says("(median 1,000.5)", "guessed cap 1001").HasFacts(`"median":1000.5`)
}
