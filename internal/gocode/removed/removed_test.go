package removed_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/gocode/removed"
)

func TestAProgramKeepsOnlyTheRemovedCodeThatRan(t *testing.T) {
	const hidden = `type Stack struct{ items []int }

const (
	room = 4
	answer = "SECRET"
)

var items = "SECRET"

func (s *Stack) Push(n int) {
	s.items = append(make([]int, 0, room), n) // ran
}

// SECRET
func (s Stack) String() string { return answer }

func solve() string {
	return "SECRET"
}
`
	const shown = `func spare() string { return answer }

func main() {
	var s Stack
	if s.Push(1); len(s.items) > 1 { // ran
		answer := solve()
		println(answer, spare())
	}
}
`
	m := removed.Code{Removed: strings.ReplaceAll(hidden, "\n\t", "\r\n    "), Shown: shown}.Matcher()
	for _, program := range []string{hidden + shown, "package main\n" + shown + hidden} {
		lines := strings.Split(program, "\n")
		var ran []int
		for i, line := range lines {
			if strings.HasSuffix(line, "// ran") {
				ran = append(ran, i+1)
			}
		}
		left := m.Withhold(program, ran)
		if strings.Contains(left, "SECRET") || strings.Contains(left, "String()") {
			t.Errorf("code that never ran is left in:\n%s", left)
		}
		for _, part := range []string{"type Stack", "room = 4", "// ran", "func spare", "func main"} {
			at := func(line string) bool { return strings.Contains(line, part) }
			if slices.IndexFunc(strings.Split(left, "\n"), at) != slices.IndexFunc(lines, at) {
				t.Errorf("%q is lost, or has moved:\n%s", part, left)
			}
		}
		if !m.In(left) || m.In(shown) || m.Withhold(left, ran) != left {
			t.Errorf("what is left is misjudged:\n%s", left)
		}
		if all := (removed.Code{Shown: program}).Matcher().Withhold(program, ran); all != program {
			t.Errorf("nothing was removed, yet it became:\n%s", all)
		}
	}
}
