//go:build unix

package e2e

import (
	"fmt"
	"testing"
)

func TestAQuizMarksAndOnlyThenExplains(t *testing.T) {
	b := exportedPage(t, importHelpers+"\n%%\n"+`kernelext.QuizCap[*int](1000, 1000, 1, kernelext.Go("1.26"), kernelext.Arch("amd64"))
kernelext.QuizOutput("s := []string{\"a\", \"b\"}\nt := append(s[:1], \"c\")\nfmt.Println(s)\nfmt.Println(t)")`)
	b.until(`all(".slicelab-quiz button").length == 4`)
	for quiz, cases := range [][]struct {
		typed, verdict string
		explains       bool
	}{
		{{"lots", "Write a whole number.", false}, {"1442", "Not right. 1,442 is the first guess", true}, {" cap 1,535 ", "Right.", true}},
		{{" ", "Write your answer first.", false}, {"[a b]\n[a c]", "Not right.", true}, {"[A c]\n[a c]", "Not right. Only the letter case", true}, {"[ a  c ]\r\n[a c] ", "Right.", true}},
	} {
		root := fmt.Sprintf(`all(".slicelab-quiz")[%d]`, quiz)
		for _, c := range cases {
			b.value(fmt.Sprintf(`%s.querySelector("input, textarea").value = %q, %[1]s.querySelector("button").click()`, root, c.typed))
			b.until(fmt.Sprintf(`%s.querySelector("[role=status]").textContent.startsWith(%q)`, root, c.verdict))
			if shown := b.value(root + ".nextElementSibling.offsetHeight > 0"); shown != fmt.Sprint(c.explains) {
				t.Errorf("after %q, the explanation shows: %s", c.typed, shown)
			}
		}
	}
}
