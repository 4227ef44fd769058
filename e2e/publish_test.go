//go:build unix

package e2e

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/plumbing/packed"
	"github.com/slicelab/slicelab/internal/testenv"
)

func TestRemovedCodeIsPublishedOnlyWhereATraceRunsIt(t *testing.T) {
	t.Parallel()
	dir, out := t.TempDir(), t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "module", "go.mod"), "module beside\n")
	writeCells(t, filepath.Join(dir, "a.ipynb"),
		codeCell(importHelpers+`
type Stack []int
const key = "SECRET"
func (s *Stack) Push(n int) { *s = append(*s, n) /* ran */ }
func (s Stack) Solve() string { return key + "SECRET" }
func (s Stack) String() string { return "SECRET" }
func last() string { return "SECRET" }`, "remove-cell"),
		codeCell("%%\nundefinedName()", "raises-exception"),
		codeCell("%%\nkernelext.TraceFunc(func() {\n\tvar s Stack\n\tif s.Push(1); len(s) > 1 {\n\t\ts.Solve()\n\t}\n}, kernelext.NoCures())"))
	contains(t, shared.expect(t, 0, "site", dir, "-o", out), "the trace in cell 3 runs code that a tag removes")

	all := strings.Join(slices.Collect(maps.Values(filesUnder(out))), "")
	for _, data := range regexp.MustCompile(`H4sI[\w+/=]+`).FindAllString(read(filepath.Join(out, "a.html"))+read(filepath.Join(out, "download", "a.ipynb")), -1) {
		all += string(testenv.Must(packed.Decode[json.RawMessage](data)))
	}
	contains(t, all, "/* ran */", `"picture":"trace"`, "undefined: undefinedName")
	if leak := regexp.MustCompile(`.{0,80}SECRET.{0,80}`).FindString(all); leak != "" {
		t.Errorf("removed code is published: %s", leak)
	}
}

func TestACellRunsItsOwnNotebookOverSocketFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := writeCells(t, filepath.Join(dir, "this.ipynb"), proseCell("# Itself"),
		codeCell("!'"+shared.binary+"' run this.ipynb -o page.html\n!test -S \"$(dirname \"$SLICELAB_REMOVED\")/kernel-1\" && echo over socket' 'files"))
	shared.expect(t, 0, "run", path, "-o", path)
	contains(t, read(filepath.Join(dir, "page.html")), "<title>Itself</title>", "over socket files")
}
