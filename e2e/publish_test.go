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

func TestASitePublishesNothingThatIsHidden(t *testing.T) {
	t.Parallel()
	dir, out := t.TempDir(), t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "module", "go.mod"), "module beside\n")
	writeCells(t, filepath.Join(dir, "a.ipynb"),
		proseCell("[The module](module) <!-- SECRET -->", "SECRET"),
		codeCell(importHelpers+`
type Stack []int
const key = "SECRET"
func (s *Stack) Push(n int) { *s = append(*s, n) }
func (s Stack) String() string { return key + "SECRET" }
func last() string { return "SECRET" }`, "remove-cell"),
		codeCell("%%writefile module/shown.txt\nfor readers"),
		onSlide("notes", codeCell("%%writefile module/answers.txt\nSECRET")),
		onSlide("notes", codeCell("func hint() []int { return nil /* SECRET */ }")),
		codeCell("%%\nundefinedName()", "raises-exception"),
		codeCell("%%\npanic(os.Args[0])", "raises-exception"),
		codeCell("%%\nkernelext.TraceFunc(func() {\n\tvar s Stack\n\ts.Push(1)\n}, kernelext.NoCures())\n"+
			"kernelext.TraceFunc(func() {\n\tif false {\n\t\thint()\n\t}\n}, kernelext.NoCures())\n"+
			"kernelext.TraceFunc(func() {\n\t_ = append([]int{}, 1) /* ran */\n}, kernelext.NoCures())"))
	said := shared.expect(t, 0, "site", dir, "-o", out)
	contains(t, said, "holds module/shown.txt", "lacks module/answers.txt, which a removed cell wrote")
	if n := strings.Count(said, "an output of cell 8 is left out"); n != 2 {
		t.Errorf("%d outputs are left out:\n%s", n, said)
	}

	all := strings.Join(slices.Collect(maps.Values(filesUnder(out))), "")
	for _, data := range regexp.MustCompile(`H4sI[\w+/=]+`).FindAllString(read(filepath.Join(out, "a.html"))+read(filepath.Join(out, "download", "a.ipynb")), -1) {
		all += string(testenv.Must(packed.Decode[json.RawMessage](data)))
	}
	contains(t, all, "/* ran */", `"picture":"trace"`, "undefined: undefinedName", "gonb/main.go")
	if leak := regexp.MustCompile(`.{0,80}(SECRET|gonb_[0-9a-f]{8}).{0,80}`).FindString(all); leak != "" {
		t.Errorf("something hidden is published: %s", leak)
	}
}

func TestACellRunsItsOwnNotebookOverSocketFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := writeCells(
		t,
		filepath.Join(dir, "this.ipynb"),
		proseCell("# Itself"),
		codeCell(
			"!'"+shared.binary+"' run this.ipynb -o page.html\n!test -S \"$(ps -ww -o args= -p $SLICELAB_KERNEL | "+
				"grep -o '[^ ]*json' | xargs grep -o '/tmp/[^\"]*kernel')-1\" && echo over socket' 'files",
		),
	)
	contains(t, shared.expect(t, 0, "run", path, "-o", path), "Wrote "+path)
	contains(t, read(filepath.Join(dir, "page.html")), "<title>Itself</title>", "over socket files")
}
