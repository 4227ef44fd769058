package sandbox

import (
	"slices"
	"strconv"
	"testing"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func ask(t testing.TB, code string, releases ...string) viewtest.Shown {
	return viewtest.Ask(t, Picture(), request.Sandbox{Code: code, Targets: view.Targets{Go: releases}})
}

func TestItSaysWhatEachAppendDid(t *testing.T) {
	shown := ask(t, "s := []int{1, 2, 3, 4}\nt := s[1:3]\nt = append(t, 9)\nt = append(t, 7)\nvar u []int\nu = append(u, 1)\n_ = t[4]\nm := map[int]int{}").
		Says("simulated", "append wrote 9 over s[3], which was 4.", "outgrew cap 3 in array A, and copied to a new array, B, with cap 6", "Go 1.26 may use a stack buffer, and give cap 4").
		HasFacts(`"overwrites":[{"name":"s","index":3,"old":"4","new":"9"}]`)
	want := []doc.Remark{{Line: 3, Text: "wrote over s[3]", Alert: true}, {Line: 4, Text: "new array B, cap 6"}, {Line: 6, Text: "new array C, cap 1 (4 if it does not escape)"},
		{Line: 7, Text: "panic: runtime error: index out of range [4] with length 4", Alert: true}, {Line: 8, Text: "The sandbox does not take map[int]int. Trace runs any Go.", Alert: true}}
	if got := shown.Doc().Remarks; !slices.Equal(got, want) {
		t.Errorf("%+v", got)
	}
	if got := ask(t, "var u []int\nu = append(u, 1)", "1.24").Doc().Remarks; got[0].Text != "new array A, cap 1" {
		t.Errorf("before there was a stack buffer: %+v", got)
	}
}

func TestOnlyAnotherSlicesElementIsWrittenOver(t *testing.T) {
	for code, want := range map[string]string{
		"s := []int{1, 2, 3}; s = append(s[:1], s[2:]...)":                                 "stayed in array A",
		"s := []int{1, 2, 3}; t := append(s[:1], s[2:]...)":                                "wrote over s[1]",
		"s := []int{1, 2, 3}; t := slices.Delete(s, 0, 1)":                                 "wrote over s[0], s[1] and s[2]",
		"s := make([]int, 0, 2); a := append(s, 1); b := append(s, 2)":                     "wrote over a[0]",
		"var r [2]int; s := append(r[:1], 5)":                                              "wrote over r[1]",
		"s := make([]int, 4); g := [][]int{s[:2], s[2:]}; s = nil; g[0] = append(g[0], 1)": "wrote over g[1][0]",
		"s := []int{1, 2}; for range s { s = append(s[:1], 7) }":                           "wrote over (range s)[1]",
	} {
		if got := ask(t, code).Doc().Remarks; len(got) != 1 || got[0].Text != want {
			t.Errorf("%s: %+v", code, got)
		}
	}
}

func TestOnlyChangedElementsAreSpelledOut(t *testing.T) {
	ask(t, "s := []int{1, 2, 3}\nt := append(s[:0], 1, 9, 3)").Says("append wrote 9 over s[1], which was 2; and over 2 more elements.")
}

func TestGolden(t *testing.T) {
	ask(t, "w := \"héllo\"\nv := w[1:3]\ns := []string{w, v, \"\"}\nt := append(s[:1], \"x\")").Golden("sandbox")
	ask(t, "s := []string{"+strconv.Quote(viewtest.Markup)+"}\nfmt.Println(s[0])").KeepsMarkupAsText()
}
