package trace_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/trace"
)

func unpack(t *testing.T, archive string) string {
	return testenv.Unpack(t, txtar.Parse([]byte(archive)))
}

func TestFileIsBuiltInItsModule(t *testing.T) {
	t.Parallel()
	dir := unpack(t, `
-- go.mod --
module shop
go 1.15
require example.com/dep v1.2.3
replace example.com/dep => ./fork
-- fork/go.mod --
module example.com/dep
-- fork/dep.go --
package dep
const From = "fork"
-- internal/stock/stock.go --
package stock
func Basics() []string { return append(make([]string, 0, 4), "bag") }
-- cmd/helper.go --
package main
func helper() string { return "helper" }
-- cmd/other.go --
package main
func main() {}
-- cmd/main.go --
package main
import ("fmt"; "example.com/dep"; "shop/internal/stock")
func main() {
	var last *int
	for i := 0; i < 1; i++ { last = &i }
	base := stock.Basics()
	a := append(base, dep.From)
	b := append(base, helper())
	fmt.Println(a, b, *last)
}
`)
	r := testenv.Must(trace.RunFile(t.Context(), filepath.Join(dir, "cmd", "main.go"), trace.Options{}))
	if r.Module != "shop" || r.Stdout != "[bag helper] [bag helper] 1\n" || r.Other != nil ||
		len(r.Findings) != 1 || r.Findings[0].Trials[0].Output.Stdout != "[bag fork] [bag helper] 1\n" {
		t.Errorf("module %q printed %q, traced %+v, findings %+v", r.Module, r.Stdout, r.Other, r.Findings)
	}
	if files := testenv.Must(filepath.Glob(filepath.Join(dir, "*", "*.go"))); len(files) != 4 {
		t.Errorf("the module now has %q", files)
	}
}

func TestFuncTakesTheDeclarationsThatItNeeds(t *testing.T) {
	file := filepath.Join(unpack(t, `
-- main.go --
package main
import ("fmt"; "math/rand/v2"; "example.com/absent")
var (
	unused = absent.Value
	names  []name
)
type name string
func (n name) String() string { return "Ms " + string(n) }
func init() { names = append(names, "Ann") }
func main() {
	local := 1
	absent.Trace(func() {
		unused := rand.IntN(1)
		fmt.Println(names, unused)
	})
	absent.Trace(func() { fmt.Println(local) })
}
`), "main.go")
	if r := testenv.Must(trace.RunFunc(t.Context(), file, 12, trace.Options{})); r.Stdout != "[Ms Ann] 0\n" {
		t.Errorf("printed %q from:\n%s", r.Stdout, r.Code)
	}
	t.Setenv("GONB_TMP_DIR", filepath.Dir(file))
	r := testenv.Must(trace.RunInNotebook(t.Context(),
		"unused := 1\nfmt.Println(names, unused)", trace.Options{NoCures: true}))
	if r.Stdout != "[Ms Ann] 1\n" {
		t.Errorf("printed %q from:\n%s", r.Stdout, r.Code)
	}
	_, err := trace.RunFunc(t.Context(), file, 16, trace.Options{})
	testenv.WantError(t, err, "cannot use local")
}
