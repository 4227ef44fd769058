package advice_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile/internal/advice"
	"github.com/slicelab/slicelab/kernelext/profile/internal/count"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// Each case is the body of a function that has xs, n, p and f, on one line. Its slices are taken to have some length.
var cases = []struct {
	length     int64
	body, want string
}{
	{100, "var s []string; for _, x := range xs { s = append(s, x) }; p.s = s", "reserve len(xs)"},
	{100, "var s []string; for _, x := range xs { s = append(s, x); s = append(s, f()) }; p.s = s",
		"reserve 2*len(xs)"},
	{100, "var s []string; for i := 0; i < len(xs); i++ { s = append(s, xs[i]) }; p.s = s", "reserve len(xs)"},
	{100, "var s []string; for _, x := range xs { if x == f() { return p.err }; s = append(s, x) }", "reserve len(xs)"},
	{100, "var s []string; for range n { s = append(s, \"\") }; p.s = s", "reserve n"},
	{100, "var s []string; for range n { s = append(s, f()) }; p.s = s", "reserve n untrusted"},
	{100, "for _, x := range xs { p.s = append(p.s, x) }", "reserve len(xs) reachable"},
	{100, "var s []string; p.at = &s; for _, x := range xs { s = append(s, x) }", "reserve len(xs) reachable"},
	{100, "var s []string; for _, x := range xs { p.s = s; s = append(s, x) }", "reserve len(xs) reachable"},
	{100, "for _, x := range p.s { xs = append(xs, x) }", "reserve len(p.s) reachable"},
	// A saved profile does not tell how long the xs of a filter are.
	{100, "var s []string; for _, x := range xs { if x == f() { s = append(s, x) } }", "start one-input"},
	{100, "var s []string; for _, x := range xs { if x == f() { return nil }; s = append(s, x) }", "start one-input"},
	{100, "var s []string; for i := 0; i < len(xs); i++ { s = append(s, xs[i]); i++ }", "start one-input"},
	{100, "p.s = append(p.s, \"\")", "start one-input"},
	{100_000, "p.s = append(p.s, \"\")", "double"},
	{100_000, "p.s = append(p.s, f())", "double reachable"},
	{100_000, "var s []string; for _, x := range xs { if x == f() { s = append(s, f()) } }", "double"},
	{100_000, "for _, x := range xs { p.s = append(p.s, x) }", "double"},
	{100, "p.s = append(p.s, \"\"); xs = append(p.s, \"\")", "leave shared"},
	{1, "p.s = append(p.s, \"\")", "leave no-regrowth"},
}

func TestAdviceFollowsFromTheCodeAndTheLengths(t *testing.T) {
	const header, slices = "package main\nfunc main() {}\n", 1000
	source, target, elem := header, sim.Target{Go: 26, Arch: "amd64"}, sim.Elem{Size: 16, Pointers: true}
	for i, c := range cases {
		source += fmt.Sprintf("func F%d(xs []string, n int, p *struct{ s []string; at *[]string; err error }, "+
			"f func() string) error { %s; return nil }\n", i, c.body)
	}
	m := testenv.Must(load.Program(t.Context(), load.Config{Dir: t.TempDir()}, []byte(source)))
	for i, c := range cases {
		frame := &heap.Frame{Function: fmt.Sprint("main.F", i), File: m.Files[0].Path,
			Line: strings.Count(header, "\n") + 1 + i}
		p := &heap.Profile{Rate: 1, Frames: []*heap.Frame{frame}}
		for _, step := range testenv.Must(target.Growth(elem, sim.Workload{N: c.length})).Steps {
			p.Samples = append(p.Samples, heap.Sample{Stack: p.Frames, Block: step.Bytes,
				Cost: report.Cost{Allocations: slices, Bytes: slices * step.Bytes}})
		}
		plans := advice.Plans(sites.Read(p, sliceindex.New(m.Files), target, sites.Certain), count.New())
		advice.Advise(plans, 0)
		a := plans[0].Advice
		got := strings.Join(strings.Fields(fmt.Sprint(a.Action, " ", a.Reason, " ", a.Length, " ", a.Risk)), " ")
		inPatch := a.Action != report.Leave && a.Risk == ""
		if got != c.want || (plans[0].Edits != nil) != inPatch || a.Saves != a.Before.Minus(a.Predicted) {
			t.Errorf("%s\nfor len %d: got %q, with %d edits", c.body, c.length, got, len(plans[0].Edits))
		}
	}
}
