package timings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/serve/export"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/timings"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/bench"
)

func read(text string) bench.Result { return testenv.Must(bench.Read(strings.NewReader(text))) }

// built has make and index alike, and nil 2.5 times as slow.
func built(sizes ...int) bench.Result {
	text := "toolchain: go1.26.8\ngoos: linux\ngoarch: amd64\ncpu: Some CPU\n"
	for _, n := range sizes {
		for round := range 10 {
			for i, name := range []string{"nil", "make", "index"} {
				ns := float64(n+10) * []float64{2.5, 1, 1.01}[i] * (1 + float64(round*(i+2)%7)/30)
				text += fmt.Sprintf("BenchmarkBuild/%s/%d-2 1 %v ns/op %d B/op %d allocs/op\n", name, n, ns, n*8*(3-i),
					3-i)
			}
		}
	}
	return read(text)
}

func TestTimings(t *testing.T) {
	shown := viewtest.Ask(t, timings.Picture(), built(0, 10, 1000, 100_000)).Golden("times").
		Says("Timings of nil, make and index", "measured · Go 1.26.8 amd64 · linux · Some CPU · GOMAXPROCS 2",
			"times as fast as nil at n = 1,000.", "No difference was seen between index and make at n = 10 (").
		HasFacts(`"rows":[{"case":"nil","n":0,"ns":`, `"verdicts":[{"n":0,"faster":"make","slower":"nil","low":`)
	for plot, want := range map[view.Metric]string{
		"time": "[27 54 2.8e+03 2.7e+05]", "time per element": "[5.4 2.8 2.7]", "bytes": "[0 2.4e+02 2.4e+04 2.4e+06]",
		"allocations": "[3 3 3 3]", "ratio to make": "[2.5 2.5 2.5 2.5]", "ratio to nil": "[1 1 1 1]",
	} {
		var ys []float64
		for _, p := range testenv.Must(shown.As(view.Look{Metric: plot}).Doc().Picture()).Chart.Series[0].Points {
			ys = append(ys, p.Y)
		}
		if got := fmt.Sprintf("%.2g", ys); got != want {
			t.Errorf("%s: got %s, want %s", plot, got, want)
		}
	}
	if _, err := shown.Answer.Doc(view.Look{Metric: "speed"}); err == nil ||
		!strings.Contains(err.Error(), "ratio to nil") {
		t.Error(err)
	}
	if saved := testenv.Must(export.Encode(shown.Answer, view.Look{}, "bench")); len(read(string(saved)).Rows) != 12 {
		t.Errorf("%s", saved)
	}
}

func TestOneSizeIsBars(t *testing.T) { viewtest.Ask(t, timings.Picture(), built(1000)).Golden("bars") }

func TestWhatIsNotKnownIsNotShownAsZero(t *testing.T) {
	shown := viewtest.Ask(t, timings.Picture(), read("BenchmarkA 1 1 ns/op\nBenchmarkB 1 99 ns/op\n"))
	shown.Says("A and B have too few samples to compare: use -count 10.", "–")
	shown.As(view.Look{Metric: "bytes"}).Says("These timings have no bytes to plot.").Output()
	shown.As(view.Look{Metric: "ratio to A"}).Output()
}

func TestProblemsComeFirst(t *testing.T) {
	r := read(strings.Repeat("Benchmark/a/1 1 1 ns/op\nBenchmark/b/2 1 1 ns/op\n", 2))
	r.Rows[0].Case, r.Samples[0].Case = viewtest.Markup, viewtest.Markup
	r.Problems = []bench.Problem{
		{Case: "c", N: 1, Kind: bench.Failed, Detail: "100%"}, {Case: "b", N: 2, Kind: bench.Differs, Detail: "a"},
		{Case: "d", N: 1000, Kind: bench.TooSlow, Detail: "a call takes 9s"},
	}
	viewtest.Ask(t, timings.Picture(), r).Says("! c panicked at n = 1, and was timed no further: 100%",
		"! b and a return different results at n = 2", "! d is too slow for the time limit at n = 1,000: "+
			"a call takes 9s.").
		KeepsMarkupAsText()
	r.Rows, r.Samples = nil, nil
	viewtest.Ask(t, timings.Picture(), r).Says("Timings of no case", "c panicked").Output()
}
