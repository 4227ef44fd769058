package display_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/answer"
	"github.com/slicelab/slicelab/internal/display"
	"github.com/slicelab/slicelab/internal/plots"
	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/kernelext/trace"
	"github.com/slicelab/slicelab/sim"
)

var go126 = sim.Target{Go: 26, Arch: "amd64"}

func docOf(result any) view.Doc { return testenv.Must(view.Of(result, query.Look{})) }

func ask(tb testing.TB, expr string, q query.Query) view.Doc {
	q.Host, q.Elem = go126, query.Elem{From: query.FromExpr, Expr: expr}
	return testenv.Must(view.Of(testenv.Must(answer.To(tb.Context(), q)), q.Look))
}

func growth(tb testing.TB, expr string, n int64, look query.Look, releases ...string) view.Doc {
	return ask(tb, expr, query.Query{Op: query.Growth, Workload: sim.Workload{N: n}, Look: look, Go: releases})
}

func picture(d view.Doc) []byte {
	for _, b := range d.Blocks {
		switch {
		case b.Chart != nil:
			return testenv.Must(plots.Figure(b.Chart, d)).SVG
		case b.Scene != nil:
			return display.SVG(b.Scene)
		case b.Stepper != nil:
			return display.SVG(b.Stepper.Highlight().Still)
		}
	}
	return nil
}

func TestGoldenPictures(t *testing.T) {
	s, text, long := append(make([]int64, 0, 8), 2, 4, 6), "é世🙂", make([]int32, 100_000)
	records := []struct {
		flag bool
		id   int32
		tags [2]int16
	}{{true, 7, [2]int16{1, 2}}, {false, 8, [2]int16{3, 4}}}
	_, edited, err := inspect.Edit(s, inspect.MoveData(8), inspect.SetCap(4))
	if err != nil {
		t.Fatal(err)
	}
	for name, doc := range map[string]view.Doc{
		"growth":     growth(t, "*int", 2000, query.Look{}, "1.17", "1.21", "1.26"),
		"tiny":       growth(t, "int", 2, query.Look{}),
		"factor":     growth(t, "int", 100_000, query.Look{Metric: query.Factor, Log: true}),
		"unused":     growth(t, "int", 2000, query.Look{Metric: query.Unused}),
		"cost":       growth(t, "int", 2000, query.Look{Metric: query.Cost}),
		"explain":    ask(t, "[16]*int", query.Query{Op: query.Explain, Workload: sim.Workload{Len: 16, Cap: 16}, Add: 1}),
		"make":       ask(t, "int", query.Query{Op: query.Make, Workload: sim.Workload{Len: 10, Cap: 100}}),
		"layout":     ask(t, "struct{age byte; name string}", query.Query{Op: query.Layout}),
		"strategies": ask(t, "int", query.Query{Op: query.Strategies, Lengths: []int64{3, 10, 100}}),
		"waste":      docOf(testenv.Must(go126.Waste([]int64{1, 8, 24}, []int64{1, 5, 64, 65}, false))),
		"inspect":    docOf(testenv.Must(inspect.Of(s))),
		"memory":     docOf(testenv.Must(inspect.Memory(inspect.Named("s", s), inspect.Named("t", s[1:2:4]), inspect.Named("none", s[8:8]), inspect.Named("nil", []int(nil))))),
		"text":       docOf(testenv.Must(inspect.Memory(inspect.Named("text", text), inspect.Named("tail", text[2:])))),
		"long":       docOf(testenv.Must(inspect.Memory(inspect.Named("long", long), inspect.Named("part", long[500:600:700])))),
		"parts":      docOf(testenv.Must(inspect.Memory(inspect.Named("records", records), inspect.Named("tags", records[1].tags[:])))),
		"edit":       docOf(edited),
		"trace":      docOf(testenv.Must(trace.Run(t.Context(), "a := []int64{1, 2}\nb := append(a, 3)\nb[0] = 9\nfmt.Println(a, b)", trace.Options{}))),
	} {
		testenv.Golden(t, name+".svg", picture(doc))
		if b := testenv.Must(display.Render(doc)); !strings.Contains(b.HTML, `<img alt="`) || strings.Contains(b.HTML, `alt=""`) || !strings.Contains(b.Text, doc.Label) {
			t.Errorf("%s lacks a still picture, alt text or a label", name)
		}
	}
}

func TestEveryChartIsDrawnAndSmall(t *testing.T) {
	for _, n := range []int64{0, 1, 2, 2000, 1e12} {
		for _, metric := range []query.Metric{query.Capacity, query.Factor, query.Unused, query.Cost} {
			look := query.Look{Metric: metric, Log: n%2 == 0}
			for _, doc := range []view.Doc{growth(t, "*int", n, look), growth(t, "*int", n, look, "all"), growth(t, "struct{}", n, look)} {
				b := testenv.Must(display.Render(doc))
				if size := len(b.HTML) + len(b.Text) + len(b.PNG)*4/3; size > 100_000 || len(b.PNG) == 0 {
					t.Errorf("%s (%s), %s: %d B", doc.Title, doc.Label, metric, size)
				}
			}
		}
	}
}

func TestTargetsThatCoincideShareASeries(t *testing.T) {
	var names []string
	for _, s := range ask(t, "*int", query.Query{Op: query.Growth, Workload: sim.Workload{N: 3000}, Go: []string{"all"}, Arch: []string{"amd64", "arm64"}}).Blocks[0].Chart.Series {
		names = append(names, s.Name)
	}
	if got := strings.Join(names, " | "); got != "Go 1.12–1.17 amd64, arm64 | Go 1.18–1.21 amd64, arm64 | Go 1.22–1.27 amd64, arm64 | cap = len" {
		t.Error(got)
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = "<b>\"{{.}}\x00\xff"
	g := testenv.Must(go126.Growth(sim.Elem{Size: 8, Name: hostile}, sim.Workload{N: 9}))
	for _, doc := range []view.Doc{docOf(g), docOf(testenv.Must(inspect.Memory(inspect.Named(hostile, []string{hostile}))))} {
		if b := testenv.Must(display.Render(doc)); strings.Contains(b.HTML, "<b>") || !strings.Contains(b.Text, `<b>"{{.}}\x00\xff`) {
			t.Errorf("%s", b.Text)
		}
		for _, svg := range [][]byte{picture(doc), testenv.Must(plots.Picture(doc, "svg"))} {
			var err error
			for parser := xml.NewDecoder(strings.NewReader(string(svg))); err == nil; {
				_, err = parser.Token()
			}
			if !errors.Is(err, io.EOF) || strings.Contains(string(svg), "<b>") {
				t.Errorf("%v in %s", err, svg)
			}
		}
	}
}

func benchmarkRender(b *testing.B, name string, doc func() view.Doc) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		var page display.Bundle
		for b.Loop() {
			page = testenv.Must(display.Render(doc()))
		}
		b.ReportMetric(float64(len(page.HTML)+len(page.Text)+len(page.PNG)*4/3)/1000, "KB-out")
	})
}

func BenchmarkRender(b *testing.B) {
	for _, n := range []int64{1e3, 1e12} {
		benchmarkRender(b, fmt.Sprint("Growth/", n), func() view.Doc { return growth(b, "int", n, query.Look{}) })
	}
	for _, size := range []int{1 << 10, 1 << 30} {
		s := make([]byte, size)
		benchmarkRender(b, fmt.Sprint("Inspect/", size), func() view.Doc { return docOf(testenv.Must(inspect.Of(s))) })
	}
	array := make([]int, 1000)
	for _, n := range []int{10, 100} {
		var values []inspect.Value
		for i := range n {
			values = append(values, inspect.Named(fmt.Sprint("s", i), array[i:2*i+1]))
		}
		benchmarkRender(b, fmt.Sprint("Memory/", n), func() view.Doc { return docOf(testenv.Must(inspect.Memory(values...))) })
	}
}
