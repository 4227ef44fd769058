package growth

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/sim"
)

func grow(tb testing.TB, expr string, n int64, releases ...string) viewtest.Shown {
	return viewtest.Ask(tb, Picture(), Request{Targets: view.Targets{Go: releases}, Element: viewtest.Type(expr), N: n})
}

func TestGoldens(t *testing.T) {
	grow(t, "*int", 2000, "1.17", "1.21", "1.26").Golden("growth")
	grow(t, "int", 2).Golden("tiny")
	grow(t, "int", 100_000).As(view.Look{Metric: Factor, Log: true}).Golden("factor")
	grow(t, "int", 2000).As(view.Look{Metric: Unused}).Golden("unused")
	grow(t, "int", 2000).As(view.Look{Metric: Cost}).Golden("cost")
}

func TestJSONHoldsWhatThePictureStates(t *testing.T) {
	grow(t, "int", 9).Says("can start in a 32 B stack buffer", "[1 2 4 8 16]  [4 8 16]").
		HasFacts(`[{"source"`, `{"place":"stack","firstCaps":[4,8,16]}`, `"doublesBelow":256`)
	measured := Request{
		Targets: view.Targets{Go: []string{sim.Host().Go.String()}, Arch: []string{sim.Host().Arch}},
		Element: viewtest.Type("int"),
		N:       9,
		Measure: true,
	}
	viewtest.Ask(t, Picture(), measured).Says("the same capacities as the model").HasFacts(`"agreesWithModel":true`)
}

func TestEveryChartIsDrawnAndSmall(t *testing.T) {
	for _, n := range []int64{0, 1, 2, 2000, 1e12} {
		for _, metric := range []view.Metric{Capacity, Factor, Unused, Cost} {
			for i, shown := range []viewtest.Shown{grow(t, "*int", n), grow(t, "struct{}", n), grow(t, "*int", n, "all")} {
				limit := []int{110_000, 110_000, 150_000}[i] // every release gives several lines
				out := shown.As(view.Look{Metric: metric, Log: n%2 == 0}).Output()
				if size := viewtest.Bytes(out) - len(out.Result); size > limit || len(out.PNG) == 0 {
					t.Errorf("%s (%s), %s: %d B", shown.Doc().Title, shown.Doc().Label, metric, size)
				}
			}
		}
	}
}

func TestTargetsThatCoincideShareASeries(t *testing.T) {
	q := Request{
		Targets: view.Targets{Go: []string{"all"}, Arch: []string{"amd64", "arm64"}},
		Element: viewtest.Type("*int"),
		N:       3000,
	}
	names := xslices.Map(viewtest.Ask(t, Picture(), q).Doc().Blocks[0].Chart.Series,
		func(s doc.Series) string { return s.Name })
	want := fmt.Sprintf(
		"Go 1.12–1.17 amd64, arm64 | Go 1.18–1.21 amd64, arm64 | Go 1.22–%v amd64, arm64 | cap = len",
		sim.Newest,
	)
	if got := strings.Join(names, " | "); got != want {
		t.Error(got)
	}
}

func TestTextStaysText(t *testing.T) {
	g := testenv.Must(viewtest.Host.Growth(sim.Elem{Size: 8, Name: viewtest.Markup}, sim.Workload{N: 9}))
	viewtest.Ask(t, Picture(), g).KeepsMarkupAsText()
}

func BenchmarkGrowth(b *testing.B) {
	for _, n := range []int64{1e3, 1e12} {
		viewtest.Benchmark(b, fmt.Sprint(n), func(tb testing.TB) viewtest.Shown { return grow(tb, "int", n) })
	}
}

func TestTheStartingArrayIsCounted(t *testing.T) {
	q := Request{Element: viewtest.Type("int"), Start: view.Start{Cap: 1000}, N: 1000}
	shown := viewtest.Ask(t, Picture(), q).
		As(view.Look{Metric: Cost}).
		Says("8,192 B allocated").
		HasFacts(`"startBytes":8192`)
	for _, p := range shown.Doc().Blocks[0].Chart.Series[0].Points {
		if p.Y != 8192 {
			t.Errorf("%+v", p)
		}
	}
}

func TestAPolicyIsNeverLabelledAsARelease(t *testing.T) {
	q := Request{Targets: view.Targets{Go: []string{"1.17", "1.26"}}, Element: viewtest.Type("int"), N: 1000}
	for name, want := range map[string]string{
		"rust": "simulated · Rust Vec (1.95) · on the heap",
		"1.5x": "simulated · policy 1.5x, with the size classes of Go 1.17, 1.26 amd64 · on the heap",
	} {
		q.Policies = view.Policies{{Name: name}}
		viewtest.Ask(t, Picture(), q).Says(want, "average unused").HasFacts(`[{"source"`, `"policy":"`+name+`"`)
	}
}
