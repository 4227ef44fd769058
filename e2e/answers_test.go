//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/lab/course"
	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/testenv"
)

var (
	foldedAnswer = regexp.MustCompile("(?s)<summary>Answer</summary>(.*?)</details>")
	goCode       = regexp.MustCompile("(?s)```go\n(.*?)```")
	boldNumber   = regexp.MustCompile(`\*\*([\d,]+)\*\*`)
	anyNumber    = regexp.MustCompile(`\d[\d,]*\d|\d`)
)

// The code of each folded answer runs after its lesson's declarations, and gives the numbers in bold.
func TestSlowFoldedAnswers(t *testing.T) {
	slowTest(t)
	t.Parallel()
	dir := t.TempDir()
	if err := course.LayOut(os.DirFS(".."), dir); err != nil {
		t.Fatal(err)
	}
	k, answers := shared.serve(t, dir).startKernel(t, "slicelab"), 0
	for _, name := range course.Lessons {
		k.run("ok", "%reset")
		for _, cell := range testenv.Must(notebook.Parse([]byte(read(filepath.Join(dir, name))))).Cells {
			source := string(cell.Source)
			if declarations, _, _ := strings.Cut(source, "%%\n"); cell.Type == "code" &&
				strings.TrimSpace(declarations) != "" {
				k.run("ok", declarations)
			}
			answer := foldedAnswer.FindString(source)
			for _, code := range goCode.FindAllStringSubmatch(answer, -1) {
				answers++
				shown := anyNumber.FindAllString(k.run("ok", code[1]).text, -1)
				for _, bold := range boldNumber.FindAllStringSubmatch(answer, -1) {
					if !slices.Contains(shown, bold[1]) {
						t.Errorf("%s: the answer's code does not give %s", name, bold[1])
					}
				}
			}
		}
	}
	if answers < len(course.Lessons)/2 {
		t.Errorf("only %d answers with code were found", answers)
	}
}
