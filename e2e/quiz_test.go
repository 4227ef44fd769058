//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/slicelab/slicelab/internal/doc"
)

func TestAQuizMarksAndOnlyThenExplains(t *testing.T) {
	t.Parallel()
	const right, wrong, spaces = "Right.", "Not right. ", "Not right. Count the spaces"
	type marks = [][2]string
	prints := func(text string) doc.Quiz { return doc.Quiz{Right: []string{text + "\n"}} }
	cases := []struct {
		quiz doc.Quiz
		marks
	}{
		{
			doc.Quiz{Number: true, Right: []string{"1535"}, Hints: map[string]string{"1442": "A guess."}},
			marks{
				{"lots", "Write a whole number."},
				{"1442", wrong + "A guess."},
				{" cap 1,535 ", right},
				{"１５３５", right},
				{"15", wrong},
			},
		},
		{
			prints("[a c]\n[a c]"),
			marks{
				{" ", "Write your answer first."},
				{"[a b]\n[a c]", wrong},
				{"[A c]\n[a c]", wrong + "Only the letter case differs."},
				{
					"[ a  c ]\r\n[a c] ",
					right,
				},
				{"[a c]", wrong + "It starts like that, and prints more."},
				{"[ac][ac]", wrong},
				{"[  a c] [a c]", spaces},
			},
		},
		{
			prints("[usr lib] [usr lib]"),
			marks{
				{"[usr lib][usr lib]", right},
				{"[usr, lib] [usr,lib]", wrong + "Go prints no commas."},
				{
					`["usr", "lib"] ["usr", "lib"]`,
					wrong + "Go prints no commas. Go prints no quotes around a string.",
				},
				{"[usr, bin] [usr, lib]", wrong},
				{
					"{usr lib} {usr lib}",
					wrong + "Look at the brackets",
				},
				{"usr lib usr lib", wrong + "Look at the brackets"},
				{"[usr lib] [usr lib", wrong},
			},
		},
		{prints("[  a]"), marks{{"[a]", spaces}, {"[ a]", spaces}, {"[ a ]", spaces}, {"[  a]", right}}},
		{
			prints("[ ] []"),
			marks{
				{"[] []", spaces},
				{"[ ] [ ]", spaces},
				{"[ ] nil", wrong + "A nil slice prints as []."},
				{"[ ][]", right},
			},
		},
		{
			prints("[[1 2] [3]] [{ 0}] map[a:1]"),
			marks{
				{"[ [1  2][3 ]] [{ 0}] map[a:1]", right},
				{"[[1 2] [3]] [{0}] map[a:1]", spaces},
				{"[[1] [2 3]] [{ 0}] map[a:1]", wrong},
			},
		},
		{
			prints(`["a" "b"]`),
			marks{
				{"[a b]", wrong + "Look at the quotes."},
				{"['a' 'b']", wrong + "Look at the quotes."},
				{`["a", "b"]`, wrong + "Go prints no commas."},
			},
		},
		{prints("'a' it's"), marks{{"a its", wrong + "Look at the quotes."}}},
		{prints("[1,2]"), marks{{"[1 2]", wrong + "Look at the commas."}, {"{1,2}", wrong + "Look at the brackets."}}},
		{
			prints("<nil> []"),
			marks{{"[] []", wrong + "Look at how nil is printed."}, {"nil []", wrong + "Look at how nil is printed."}},
		},
		{prints("1 2"), marks{{"[1 2]", wrong + "Look at the brackets."}}},
		{
			prints("[]int{1, 2} 12"),
			marks{
				{"[]int{1 2} 12", wrong + "Look at the commas."},
				{"[]int[1, 2] 12", wrong + "Look at the brackets."},
				{"[]int{1,2} 12", right},
				{"[]int{1, 2} 1 2", wrong},
			},
		},
	}
	b, blocks := newBrowser(t), []doc.Block{}
	for _, c := range cases {
		blocks = append(blocks, doc.Block{Fold: &doc.Fold{Summary: "Answer", Quiz: &c.quiz}})
	}
	b.openOutputs(outputOf(blocks...))
	b.until(fmt.Sprint(`all(".slicelab-quiz button").length == `, 2*len(cases)))
	for i, c := range cases {
		root := fmt.Sprintf(`all(".slicelab-quiz")[%d]`, i)
		for _, m := range c.marks {
			got := b.value(
				fmt.Sprintf(
					`(%s.querySelector("input, textarea").value = %s, %[1]s.querySelector("button").click(), %[1]s.querySelector("[role=status]").textContent)`,
					root,
					jsString(m[0]),
				),
			)
			if whole := strings.HasSuffix(m[1], ".") ||
				m[1] == wrong; got != m[1] &&
				(whole || !strings.HasPrefix(got, m[1])) {
				t.Errorf("%q for %q is marked %q, want %q", m[0], c.quiz.Right[0], got, m[1])
			}
			b.expectValue("the explanation shows after "+m[0], root+".nextElementSibling.offsetHeight > 0",
				fmt.Sprint(!strings.HasPrefix(m[1], "Write")))
		}
	}
}

// The letters and digits that are typed here are JupyterLab's shortcuts too.
func TestQuizAndSandboxTakeRealKeysInJupyterLab(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	b.runInLab(
		importHelpers+"\ntype cart struct{ items []string }",
		"%%\nkernelext.QuizOutput(`c := cart{[]string{\"a\", \"b\"}}\nprintln(len(c.items))\nfmt.Println(c.items)`, "+
			"kernelext.Question(\"打印什么？\"))\nkernelext.QuizCap[int](3, 3, 1)",
		sandboxCell,
	)
	verdict := func(quiz int, text string) {
		t.Helper()
		b.until(fmt.Sprintf(`all(".slicelab-quiz [role=status]")[%d].textContent == %q`, quiz, text))
	}
	b.until(`all(".slicelab-controls textarea").length == 1`)
	contains(t, b.value(`all(".slicelab")[0].innerText`), "打印什么？", "type cart struct")
	b.click(".slicelab-quiz textarea")
	b.do(chromedp.KeyEvent("2" + kb.Enter + "[a b]" + kb.Tab + kb.Enter))
	verdict(0, "Right.")
	b.expectValue("the answer", `all(".slicelab-quiz textarea")[0].value`, "2\n[a b]")
	b.click(".slicelab-quiz textarea")
	b.do(chromedp.KeyEvent(kb.Backspace))
	verdict(0, "")
	b.click(".slicelab-quiz input")
	b.do(chromedp.KeyEvent("4" + kb.Enter))
	verdict(1, "Not right. 4 is the new len.")

	b.click(".slicelab-controls textarea")
	b.do(chromedp.KeyEvent(kb.ArrowDown + kb.End + kb.Enter + "t = append(t, 9)"))
	b.untilControlsSay(0, "← wrote over s[3]")
	b.untilControlsSay(0, "Step 3 of 3")
	b.do(chromedp.KeyEvent(kb.ArrowUp))
	b.untilControlsSay(0, "Step 2 of 3")
	b.expectValue("the cells", `all(".jp-Cell").length`, "3")
	b.checkNothingLeftTheMachine()
}
