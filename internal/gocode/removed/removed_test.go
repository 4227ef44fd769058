package removed_test

import (
	"testing"

	"github.com/slicelab/slicelab/internal/gocode/removed"
)

func TestRemovedCodeIsFoundInAnyLayout(t *testing.T) {
	const hidden = "type Stack struct{ items []int }\r\nconst room=4\r\n" +
		"func solve() int { n := 0X1F; return n }\r\nfunc main() {\r\n    fmt.Println(s)\r\n}"
	m := removed.NewMatcher(hidden, "s := []int{1}\nfmt.Println(s)")
	for text, want := range map[string]struct{ asProgram, asText bool }{
		"const room = 4":                      {true, true},
		"x := 1\n\tn := 0x1F\n":               {true, false},
		"type Stack struct{ items []int }":    {true, false},
		"solve()":                             {true, false},
		"func main() {\n\tfmt.Println(s)\n}":  {},
		"s := []int{1}\n\ns = append(s, 2)\n": {},
	} {
		if asProgram, asText := m.InProgram(text), m.InText(text); asProgram != want.asProgram ||
			asText != want.asText {
			t.Errorf("%q is found as a program: %t, and as text: %t", text, asProgram, asText)
		}
	}
}
