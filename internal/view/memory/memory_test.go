package memory

import (
	"fmt"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

func show(tb testing.TB, values ...inspect.Value) viewtest.Shown {
	return viewtest.Ask(tb, Picture(), testenv.Must(inspect.Memory(values...)))
}

func TestGoldens(t *testing.T) {
	s, text, long := append(make([]int64, 0, 8), 2, 4, 6), "é世🙂", make([]int32, 100_000)
	records := []struct {
		flag bool
		id   int32
		tags [2]int16
	}{{true, 7, [2]int16{1, 2}}, {false, 8, [2]int16{3, 4}}}
	viewtest.Ask(t, Picture(), testenv.Must(inspect.Of(s))).Golden("inspect")
	show(t, inspect.Named("s", s), inspect.Named("t", s[1:2:4]), inspect.Named("none", s[8:8]), inspect.Named("nil", []int(nil))).Golden("memory")
	show(t, inspect.Named("text", text), inspect.Named("tail", text[2:])).Golden("text")
	show(t, inspect.Named("long", long), inspect.Named("part", long[500:600:700])).Golden("long")
	show(t, inspect.Named("records", records), inspect.Named("tags", records[1].tags[:])).Golden("parts")
	_, edited, err := inspect.Edit(s, inspect.MoveData(8), inspect.SetCap(4))
	viewtest.Ask(t, Picture(), testenv.Must(edited, err)).Golden("edit")
}

func TestJSONHoldsWhatThePictureStates(t *testing.T) {
	text, array := "a世", []int32{1, 2, 3, 4}
	show(t, inspect.Named("text", text), inspect.Named("cut", text[2:])).HasFacts(`"cutRunes":[{"header":"cut","edge":"start","rune":"世"}]`)
	show(t, inspect.Named("left", array[:2:2]), inspect.Named("right", array[2:])).Says("B starts where A ends").HasFacts(`"touching":[["A","B"]]`)
}

func TestTextStaysText(t *testing.T) {
	show(t, inspect.Named(viewtest.Markup, []string{viewtest.Markup})).KeepsMarkupAsText()
}

func BenchmarkMemory(b *testing.B) {
	for _, size := range []int{1 << 10, 1 << 30} {
		s := make([]byte, size)
		viewtest.Benchmark(b, fmt.Sprint("Inspect/", size), func(tb testing.TB) viewtest.Shown { return viewtest.Ask(tb, Picture(), testenv.Must(inspect.Of(s))) })
	}
	array := make([]int, 1000)
	for _, n := range []int{10, 100} {
		var values []inspect.Value
		for i := range n {
			values = append(values, inspect.Named(fmt.Sprint("s", i), array[i:2*i+1]))
		}
		viewtest.Benchmark(b, fmt.Sprint("Memory/", n), func(tb testing.TB) viewtest.Shown { return show(tb, values...) })
	}
}
