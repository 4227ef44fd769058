package decls

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func TestAFunctionKeepsTheLinesOfItsCell(t *testing.T) {
	const body = "kernelext.TraceFunc(func() {\n\tfor i := 0; i < limit; {\n\t\t_ = old\n\t}\n})"
	dir := t.TempDir()
	cell := strings.Split("// A comment.\n\nvar limit = 3\n\n%%\n"+body, "\n")
	testenv.WriteFile(t, filepath.Join(dir, "log"),
		fmt.Sprintf("I ExecuteCell: %q\nI ExecuteCell: %q\n", []string{"var old int"}, cell))
	testenv.WriteFile(t, filepath.Join(dir, "main.go"),
		"package main\nvar (\n\tlimit = 3\n\told int\n)\nfunc main() {\n"+body+"\n}\n")
	t.Setenv("GONB_TMP_DIR", dir)
	t.Setenv(logVariable, filepath.Join(dir, "log"))
	for _, line := range []int{7, 8} { // a function without calls is known only by a line of its body
		want := "\n\nvar limit = 3\n\n\nfunc main() {\n\tfor i := 0; i < limit; {\n\t\t_ = old\n\t}\n}\n\nvar old int\n"
		if x, err := Function(CellFile(), line); x.Code != want || err != nil {
			t.Errorf("from line %d: %q, %v", line, x.Code, err)
		}
	}
}
