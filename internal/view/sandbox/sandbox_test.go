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
	shown := ask(t,
		"s := []int{1, 2, 3, 4}\nt := s[1:3]\nt = append(t, 9)\nt = append(t, 7)\nvar u []int\nu = append(u, 1)\n"+
			"_ = t[4]\ngo clear(t)").
		Says("simulated", "append wrote 9 over s[3], which was 4.", "outgrew cap 3 in array A, "+
			"and copied to a new array, B, with cap 6", "it gets a 32 B buffer on the stack").
		HasFacts(`"overwrites":[{"name":"s","index":3,"old":"4","new":"9"}]`)
	want := []doc.Remark{
		{Line: 3, Text: "wrote over s[3]", Alert: true},
		{Line: 4, Text: "new array B, cap 6"},
		{Line: 6, Text: "array C on the stack, cap 4"},
		{
			Line:  7,
			Text:  "panic: runtime error: index out of range [4] with length 4",
			Alert: true,
		},
		{Line: 8, Text: "The sandbox does not take goroutines. Trace runs any Go.", Alert: true},
	}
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
	ask(
		t,
		"s := []int{1, 2, 3}\nt := append(s[:0], 1, 9, 3)",
	).Says("append wrote 9 over s[1], which was 2; and over 2 more elements.")
}

func TestGolden(t *testing.T) {
	ask(t, "w := \"héllo\"\nv := w[1:3]\ns := []string{w, v, \"\"}\nt := append(s[:1], \"x\")").Golden("sandbox")
	ask(t, "s := []string{"+strconv.Quote(viewtest.Markup)+"}\nfmt.Println(s[0])").KeepsMarkupAsText()
}

func TestStepsGoIntoCalls(t *testing.T) {
	ask(t, "func add(s []int) { s = append(s, 9) }\na := []int{1, 2}\nadd(a[:1])").
		Says("at the start of add", "a (main): len 2, cap 2, at A + 0", "s (add): len 1, cap 2, at A + 0", "wrote 9 over a[1] of main, which was 2")
	const remove = "func remove(s []int) []int { return append(s[:0], s[1:]...) }\na := []int{1, 2}\n"
	for call, want := range map[string]string{"a = remove(a)": "stayed in array A", "b := remove(a)": "wrote over a[0] of main"} {
		if got := ask(t, remove+call).Doc().Remarks; len(got) != 1 || got[0].Text != want {
			t.Errorf("%s: %+v", call, got)
		}
	}
}

func TestAnExerciseIsMarked(t *testing.T) {
	for code, want := range map[string]string{
		"fmt.Println(1)\nfmt.Println(2)":                            "Solved",
		"fmt.Println(1)\nfmt.Println(3)":                            "line 2 of the output is “3”, and should be “2”",
		"fmt.Println(1)":                                            "line 2 of the output is empty, and should be “2”",
		"fmt.Println(`1\n2`)\npanic(0)":                             "it panics at line 3",
		"fmt.Println(`1\n2`)\nvar x int = ``":                       "it stops at line 3",
		"for k := range map[int]int{1: 0, 2: 0} { fmt.Println(k) }": "line 1 of the output may be “2”",
	} {
		ask(t, code+"\n// Output:\n// 1\n// 2").Says(want)
	}
}

func TestBothOutputsAreShownWhereGoMayPrintEither(t *testing.T) {
	ask(t, "s := []int{1, 2}\nfmt.Println(s[1], append(s[:1], 9))").
		Says("9 [1 9]", "Or this output", "before or after a call", "2 [1 9]").HasFacts(`"otherOutputs":["2 [1 9]\n"]`)
}
