package trace_test

import (
	"strings"
	"testing"
	"time"

	"github.com/slicelab/slicelab/kernelext/trace"
)

const rotation = `func rotate(queue []int) {
	front := queue[:1]
	copy(queue, queue[1:])
	copy(queue[2:], front)
}
queue := []int{1, 2, 3}
rotate(queue)
fmt.Println("day 1")
fmt.Println(queue)
`

func TestExpectedOutputTurnsANoteIntoAFinding(t *testing.T) {
	t.Parallel()
	r := run(t, rotation, trace.Options{})
	if len(r.Findings) != 0 || len(r.Notes) != 2 || r.Notes[0].Line != 2 ||
		r.Notes[0].Trials[0].Output.Stdout != "day 1\n[2 3 1]\n" {
		t.Errorf("without it: findings %+v, notes %+v", r.Findings, r.Notes)
	}
	r = run(t, rotation+"// Output:\n// day 1\n// [2 3 1]", trace.Options{})
	if len(r.Findings) != 1 || r.Findings[0].Line != 2 || !r.Findings[0].Proven || len(r.Notes) != 1 {
		t.Errorf("with it: findings %+v, notes %+v", r.Findings, r.Notes)
	}
}

func TestExpectedOutputThatNoFixGives(t *testing.T) {
	t.Parallel()
	r := run(t, rotation+"// Output:\n// day 1\n// [3 1 2]", trace.Options{})
	if want := (trace.Difference{Line: 2, Want: "[3 1 2]", Got: "[2 3 2]"}); len(r.Findings) != 0 ||
		*r.Difference != want {
		t.Errorf("findings %+v, difference %+v", r.Findings, r.Difference)
	}
}

func TestSharingThatIsExpectedIsANote(t *testing.T) {
	t.Parallel()
	if r := run(t, siblings+"// Output: [2] [2]", trace.Options{}); len(r.Findings) != 0 || len(r.Notes) != 1 ||
		r.Difference != nil {
		t.Errorf("findings %+v, notes %+v, difference %+v", r.Findings, r.Notes, r.Difference)
	}
}

func TestEveryCompileErrorIsTold(t *testing.T) {
	t.Parallel()
	_, err := trace.Run(t.Context(), "s := []int{1}\ns = append(s, \"x\")\nfmt.Println(missing)", trace.Options{})
	if lines := strings.Split(err.Error(), "\n"); len(lines) != 2 ||
		!strings.HasPrefix(lines[1], "line 3: undefined: missing") {
		t.Error(err)
	}
}

func TestStoppedLoopAndMissingInputAreNamed(t *testing.T) {
	t.Parallel()
	r := run(t, "var n int\nfmt.Scan(&n)\nfor range 5 {\n}\nfor n == 0 {\nfor range 4 {\nn *= 2\n}\n}",
		trace.Options{Timeout: 3 * time.Second})
	if r.StoppedIn.Line != 5 || !r.NoInput {
		t.Errorf("stopped in %v, with the notices %q", r.StoppedIn, r.Notices)
	}
}
