package quiz

import (
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/explain"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func foldOf(d doc.Doc) *doc.Fold { return d.Blocks[len(d.Blocks)-1].Fold }

func TestACapIsMarkedByTheModel(t *testing.T) {
	q := request.Cap{
		Append: explain.Request{Element: viewtest.Type("*int"), Start: view.Start{Len: 64, Cap: 64}, Add: 1},
	}
	shown := viewtest.Ask(t, Picture(), q).Says("class 33 is the smallest").HasFacts(`"cap":143`)
	quiz := foldOf(shown.Doc()).Quiz
	if !slices.Equal(quiz.Right, []string{"143"}) || !strings.Contains(quiz.Hints["128"], "first guess") ||
		quiz.Hints["143"] != "" {
		t.Errorf("%+v", quiz)
	}
	if question, _, _ := strings.Cut(shown.Output().HTML, "<details"); strings.Contains(question, "cap 143") {
		t.Errorf("the answer is outside the fold: %s", question)
	}
}

func TestTheLikeliestSlipGetsTheHint(t *testing.T) {
	q := request.Cap{Append: explain.Request{Element: viewtest.Type("int"), Start: view.Start{Len: 3, Cap: 3}, Add: 1}}
	hints := foldOf(viewtest.Ask(t, Picture(), q).Doc()).Quiz.Hints
	if hints["4"] != "4 is the new len." || !strings.Contains(hints["3"], "old cap") || len(hints) != 2 {
		t.Errorf("%q", hints)
	}
}

func TestAnAuthorAsksAndExplains(t *testing.T) {
	q := request.Cap{Append: explain.Request{Element: viewtest.Type("int"), Start: view.Start{Len: 3, Cap: 3}, Add: 1},
		Words: request.Words{Question: " 容量是多少？\r\n先想一想。", Explanation: "容量<b>翻倍。\n\nהקיבולת מוכפלת."}}
	shown := viewtest.Ask(t, Picture(), q).
		Says("容量是多少？\nsimulated", "先想一想。", "[]int: len 3, cap 3, append 1").
		HasFacts(`"question":`)
	question, answer, _ := strings.Cut(shown.Output().HTML, "<details")
	if strings.Contains(question, "翻倍") || strings.Contains(question, "What is its cap") ||
		!strings.Contains(answer, "容量&lt;b&gt;翻倍。</div>") ||
		!strings.Contains(answer, "הקיבולת") {
		t.Errorf("the question is %s\nand the answer %.900s", question, answer)
	}
}

func TestOutputIsMarkedByARealRun(t *testing.T) {
	shown := viewtest.Ask(
		t,
		Picture(),
		request.Output{
			Source: "s := []int{1, 2, 3}\nt := append(s[:1], 9)\nprintln(1)\nlog.Print(2)\nfmt.Printf(`%#x `, " +
				"1<<30)\nfmt.Println(s, t)\n_ = t[len(s)]",
		},
	)
	right := foldOf(shown.Says("measured", "overwrite").Doc()).Quiz.Right
	if !strings.HasPrefix(right[0], "1\n2\n0x40000000 [1 9 3] [1 9]\npanic: runtime error: index out of range") ||
		!slices.Contains(right, "panic") {
		t.Errorf("%q", right)
	}
	if text := shown.Output().Text; strings.Contains(text, "\nOutput\n") {
		t.Errorf("the answer is given twice:\n%s", text)
	}
}

func TestAQuestionWithNoOneAnswerIsRefused(t *testing.T) {
	for cause, q := range map[string]any{
		"one release":      request.Cap{Append: explain.Request{Targets: view.Targets{Go: []string{"1.17", "1.26"}}}},
		"one right answer": request.Output{Source: "s := []int{1}\nfmt.Println(&s[0])"},
		"prints something": request.Output{Source: "s := []int{1}"},
	} {
		_, err := viewtest.Try(t, Picture(), q)
		testenv.WantError(t, err, cause)
	}
}
