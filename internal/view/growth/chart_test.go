package growth

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/sim"
)

var everyMetric = []view.Metric{Capacity, Factor, Unused, Cost}

func chart(s viewtest.Shown, m view.Metric) *doc.Chart {
	return s.As(view.Look{Metric: m, Log: true}).Doc().Blocks[0].Chart
}

func heightAt(line []doc.Point, x float64) float64 {
	i := slices.IndexFunc(line, func(p doc.Point) bool { return p.X >= x })
	if line[i].X == x {
		return line[i].Y
	}
	a, b := line[i-1], line[i]
	return a.Y + (b.Y-a.Y)*(x-a.X)/(b.X-a.X)
}

func TestUnusedIsTrueAtEveryLen(t *testing.T) {
	for _, q := range []Request{
		{Element: viewtest.Type("int")}, {Element: viewtest.Type("[3]*int")}, {Element: viewtest.Type("int"), Start: view.Start{Place: sim.Stack}},
		{Element: viewtest.Type("byte"), Writer: view.Writer{Via: []string{"buffer"}, Grow: 70}, Targets: view.Targets{Go: []string{"1.17"}}},
	} {
		q.N = 700
		shown := viewtest.Ask(t, Picture(), q)
		line, g := chart(shown, Unused).Series[0].Points, shown.Result.([]Result)[0]
		for w := g.Workload; w.N > 0; w.N-- {
			sofar := Result{Growth: testenv.Must(g.Target.Growth(g.Elem, w))}
			last := reallocations(sofar)[len(reallocations(sofar))-1]
			want := max(last.Bytes-last.Header, last.Cap*g.Elem.Size) - w.N*g.Elem.Size
			if got := heightAt(line, float64(w.N)); math.Abs(got-float64(want)) > 1e-6 {
				t.Fatalf("%s at len %d: the line reads %v, want %d", g.Elem.Name, w.N, got, want)
			}
		}
	}
}

func TestOnlyWhatIsMeasuredIsCalledSo(t *testing.T) {
	here := view.Targets{Go: []string{sim.Host().Go.String()}, Arch: []string{sim.Host().Arch}}
	shown := viewtest.Ask(t, Picture(), Request{Targets: here, Element: viewtest.Type("[3]int"), N: 100, Measure: true})
	for _, m := range everyMetric {
		hasDots := slices.ContainsFunc(chart(shown, m).Series,
			func(s doc.Series) bool { return s.Style == doc.Dots && len(s.Points) > 0 })
		label := shown.As(view.Look{Metric: m}).Says("the same capacities as the model, in the same blocks").Doc().Label
		if !hasDots || !strings.Contains(label, "measured") {
			t.Errorf("%s: dots %v, label %q", m, hasDots, label)
		}
	}
	blockless := shown.Result.([]Result)[1].Growth
	blockless.Allocated = 0
	_, err := viewtest.Ask(t, Picture(), blockless).Answer.Doc(view.Look{Metric: Cost})
	testenv.WantError(t, err, "capacities and no bytes")
}

func TestEveryPointHasWords(t *testing.T) {
	for _, m := range everyMetric {
		for _, shown := range []viewtest.Shown{grow(t, "*int", 300, "all"), grow(t, "struct{}", 9)} {
			for _, s := range chart(shown, m).Series {
				if s.Style != doc.Guide &&
					slices.ContainsFunc(s.Points, func(p doc.Point) bool { return p.Tip == "" }) {
					t.Errorf("%s, %s: %v", m, s.Name, s.Points)
				}
			}
		}
	}
	if marks := chart(grow(t, "int", 9), Factor).MarksY; !slices.Contains(marks, 1.25) {
		t.Error(marks)
	}
}

func TestATargetThatCannotHoldNIsLeftOut(t *testing.T) {
	q := Request{
		Targets: view.Targets{Go: []string{"all"}, Arch: []string{"all"}},
		Element: viewtest.Type("int"),
		N:       1e10,
	}
	shown := viewtest.Ask(t, Picture(), q).
		Says("left out: Go 1.12–", "386, arm, mips, mipsle, wasm", "overflows int on 386").
		HasFacts(`"leftOut":[{"target":{"go":"1.12","arch":"386"}`)
	if label := shown.Doc().Label; strings.Contains(label, "386") || !strings.Contains(label, "amd64") {
		t.Error(label)
	}
	if name := chart(shown, Factor).Series[0].Name; name != "Go 1.12–1.17 amd64 and 8 more architectures" {
		t.Error(name)
	}
	q.Arch = []string{"386", "arm"}
	_, err := viewtest.Try(t, Picture(), q)
	testenv.WantError(t, err, "overflows int on 386")
}

func TestWritersAreOverlaidWithAppend(t *testing.T) {
	q := Request{
		Element: viewtest.Type("byte"),
		Writer:  view.Writer{Via: []string{"append", " Bytes.Buffer", "buffer"}},
		N:       5000,
	}
	shown := viewtest.Ask(t, Picture(), q).
		Golden("via").
		Says("Growing a []byte and bytes.Buffer to").
		HasFacts(`"via":"buffer"`, `"cap":8192`)
	if names := fmt.Sprint(
		xslices.Map(chart(shown, Capacity).Series, func(s doc.Series) string { return s.Name }),
	); names != "[[]byte, Go 1.26 amd64 bytes.Buffer, Go 1.26 amd64 cap = len]" {
		t.Error(names)
	}
	q.Via = []string{"all"}
	viewtest.Ask(t, Picture(), q).Says("[]byte and strings.Builder, Go 1.26 amd64")
	q.Targets, q.Via, q.Grow, q.Measure = view.Targets{
		Go:   []string{sim.Host().Go.String()},
		Arch: []string{sim.Host().Arch},
	}, []string{
		"builder",
	}, 100, true
	viewtest.Ask(t, Picture(), q).Says("after Grow(100)", "Real writes to a strings.Builder", "the same capacities")
	_, err := viewtest.Try(t, Picture(),
		Request{Element: viewtest.Type("int"), Writer: view.Writer{Via: []string{"all"}}})
	testenv.WantError(t, err, "must be byte")
}
