package typeexpr_test

import (
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
	"github.com/slicelab/slicelab/sim/typeexpr"
)

var go386 = sim.Target{Go: 26, Arch: "386"}

func TestLayoutOn386(t *testing.T) {
	for expr, want := range map[string]sim.Elem{
		"int":                                          {Size: 4},
		"\uFEFF *int\r\n":                              {Size: 4, Pointers: true},
		"struct{age byte; name string}":                {Size: 12, Pointers: true},
		"struct{int32; int64}":                         {Size: 12},
		"struct{int32; atomic.Int64}":                  {Size: 16},
		"struct{a int `json:\"a/b.C\"`}":               {Size: 4},
		"[0]*int":                                      {},
		"time.Time":                                    {Size: 20, Pointers: true},
		"[2]net/netip.Addr":                            {Size: 40, Pointers: true},
		"syscall.Timespec":                             {Size: 8},
		"[unsafe.Sizeof(uintptr(0))]byte":              {Size: 4},
		"[64/unsafe.Sizeof(0)]int":                     {Size: 64},
		"[(64) /unsafe.Sizeof(0)]net/netip.Addr":       {Size: 320, Pointers: true},
		"[1<<6/math.MaxInt8+1]int":                     {Size: 4},
		"[time.Second/time.Millisecond]byte":           {Size: 1000},
		"[200-math.MaxInt8/unsafe.Sizeof(0)]byte":      {Size: 169},
		"[unicode/utf8.UTFMax]byte":                    {Size: 4},
		"[0x40/unicode/utf8.UTFMax/2]byte":             {Size: 8},
		"[unicode/utf8.RuneSelf/unsafe.Sizeof(0)]byte": {Size: 32},
		"map[net/netip.Addr]int":                       {Size: 4, Pointers: true},
	} {
		got, err := typeexpr.Parse(t.Context(), expr, go386)
		if err != nil || got.Size != want.Size || got.Pointers != want.Pointers || got.Inferred {
			t.Errorf("%s: %+v, %v; want %+v", expr, got.Elem, err, want)
		}
	}
}

func checkParameter[T any](t *testing.T, sizeOn386 int64) {
	t.Helper()
	here, there := testenv.Must(layout.For[T](sim.Host())), testenv.Must(layout.For[T](go386))
	if typ := reflect.TypeFor[T](); here.Size != int64(typ.Size()) || here.Align != int64(typ.Align()) ||
		here.Inferred {
		t.Errorf("%v here: %+v", typ, here)
	}
	if there.Size != sizeOn386 || there.Inferred != (sim.Host().Arch != "386") {
		t.Errorf("on 386: %+v, want %d B", there, sizeOn386)
	}
}

func TestTypeParameters(t *testing.T) {
	checkParameter[time.Time](t, 20)
	checkParameter[[3]complex64](t, 24)
	checkParameter[syscall.Timespec](t, int64(reflect.TypeFor[syscall.Timespec]().Size()))
	checkParameter[struct {
		A int32
		B atomic.Int64
	}](t, 16)
	checkParameter[struct {
		A any
		B struct{}
	}](t, 12)
}

func TestUsersOwnPackage(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFile(t, "go.mod", "module shop\n\ngo 1.22\n")
	testenv.WriteFile(t, "orders/orders.go",
		"package orders\ntype Order struct{ ID int; Lines []line }\ntype line struct{ n int16 }\n")
	testenv.WriteFile(t, "sized/sized.go",
		"package sized\nimport (\"unsafe\"; \"shop/orders\")\nvar one = first()\n"+
			"func first() (o orders.Order) { return }\ntype T [unsafe.Sizeof(one)]byte\n")
	testenv.WriteFile(t, "loop/loop.go", "package loop\ntype T struct{ next T }\n")
	for expr, size := range map[string]int64{"./orders.Order": 16, "[2]shop/orders.Order": 32, "./orders.line": 2, "./sized.T": 16} {
		if got, err := typeexpr.Parse(t.Context(), expr, go386); err != nil || got.Size != size {
			t.Errorf("%s: %d B, %v; want %d B", expr, got.Size, err, size)
		}
	}
	for expr, cause := range map[string]string{
		"./loop.T": "recursive", "./orders.Gone": "declares no Gone", "./gone.T": "no such file", "orders.Order": "./orders.Order",
		"struct{": "expected", "": "expected", "Int": "undefined", "3": "not a type", "comparable": "constraint",
		"[1<<30][1<<30][1<<30]int": "too large", strings.Repeat("*", 20000): "limit",
		strings.Repeat("struct{a,b,c,d ", 10) + "int" + strings.Repeat("}", 10): "fields",
	} {
		_, err := typeexpr.Parse(t.Context(), expr, go386)
		testenv.WantError(t, err, cause)
	}
}

func TestTypesOfACell(t *testing.T) {
	file := filepath.Join(t.TempDir(), "main.go")
	testenv.WriteFile(t, file, `package main
import ( clock "time"; "sync/atomic"; "example.com/not/needed" )
const ( one = iota + 1; two )
type Order struct { ID int; At clock.Time; lines [two]line }
type line struct { n atomic.Int64 }
func (line) String() string { return needed.Text }
type Pair[T interface{ String() string }] struct { a, b T }
type twice int8
var unused = needed.Value
func main() {
	const n = 3
	type local struct { twice [n]byte }
	type twice int64
}`)
	t.Setenv("GONB_TMP_DIR", filepath.Dir(file))
	for expr, size := range map[string]int64{"Order": 40, "Pair[line]": 16, "[two]local": 6, "clock.Duration": 8, "struct{Order; line}": 48} {
		if got, err := typeexpr.ParseInNotebook(t.Context(), expr, go386); err != nil || got.Size != size {
			t.Errorf("%s: %d B, %v; want %d B", expr, got.Size, err, size)
		}
	}
	for expr, cause := range map[string]string{"twice": "more than once", "Gone": "undefined: Gone", "two": "not a type"} {
		_, err := typeexpr.ParseIn(t.Context(), file, expr, go386)
		testenv.WantError(t, err, cause)
	}
}

func TestLibrariesOfOtherReleases(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range testenv.Toolchains(t) {
		if c.Release < sim.Host().Go {
			continue
		}
		t.Setenv("PATH", filepath.Join(c.Root, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
		t.Setenv("GOROOT", c.Root)
		if got, err := typeexpr.Parse(t.Context(), "math/rand/v2.Rand", go386); err != nil || got.Size != 8 {
			t.Errorf("Go %v: %d B, %v", c.Release, got.Size, err)
		}
	}
}

func FuzzAgreesWithGoTypes(f *testing.F) {
	for _, seed := range []string{"struct{a byte; b int64; c struct{}}", "[3]struct{a complex64; b bool}", "struct{a [0]int64; b error}", "map[int]func()"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expr string) {
		if strings.Contains(expr, ".") {
			return // a package would be loaded
		}
		for _, arch := range sim.Architectures() {
			got, err := typeexpr.Parse(t.Context(), expr, sim.Target{Go: 26, Arch: arch})
			typ, refused := types.Eval(token.NewFileSet(), nil, token.NoPos, expr)
			if err != nil || refused != nil {
				continue
			}
			covered := int64(0)
			for _, field := range got.Fields {
				covered += field.Size
			}
			if want := types.SizesFor("gc", arch).Sizeof(typ.Type); got.Size != want || covered != want {
				t.Errorf("%s on %s: %+v, want %d B", expr, arch, got, want)
			}
		}
	})
}
