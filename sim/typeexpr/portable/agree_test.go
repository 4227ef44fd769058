package portable_test

import (
	"fmt"
	"math/rand"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
	"github.com/slicelab/slicelab/sim/typeexpr"
	"github.com/slicelab/slicelab/sim/typeexpr/portable"
)

// A field's type is shown as it was written, and not as go/types spells it.
var butForSpelling = cmpopts.IgnoreFields(layout.Field{}, "Type")

func TestKnownTypesAreTheRealOnes(t *testing.T) {
	all := "struct{"
	for i, name := range portable.Known() {
		if slices.Contains([]string{"database/sql.Null", "sync/atomic.Pointer", "unique.Handle"}, name) {
			name += "[int16]"
		}
		all += fmt.Sprintf("odd%d byte; f%[1]d %s;", i, name) // the byte shows the alignment
		if _, err := portable.Parse(t.Context(), "map["+name+"]int", sim.Host()); err == nil {
			all += fmt.Sprintf("key%d map[%s]int;", i, name) // go/types must take it for a key too
		}
	}
	archs := []string{"amd64", "386"}
	if os.Getenv("CI") != "" { // each reads much of the standard library
		archs = sim.Architectures()
	}
	for _, arch := range archs {
		target := sim.Target{Go: 26, Arch: arch}
		want, got := testenv.Must(typeexpr.Parse(t.Context(), all+"}", target)), testenv.Must(portable.Parse(t.Context(), all+"}", target))
		if diff := cmp.Diff(want.Fields, got.Fields, butForSpelling); diff != "" {
			t.Fatalf("%s (-real +portable):\n%s", arch, diff)
		}
	}
}

// grammar gives valid and invalid expressions. Its first five choices end the nesting.
var grammar = map[string][]string{
	"T": {"B", "B", "B", "unsafe.Pointer", "struct{}", "*T", "[]T", "[N]T", "[N]T", "map[T]T", "chan T", "(T)", "func(F T, F ...T) (F T)", "func(T) T",
		"interface{ F(T); F() }", "struct{F T; F, F T}", "struct{F T; F T; F T}", "struct{B; *B; F T}", "struct{unsafe.Pointer}"},
	"B": {"bool", "byte", "int16", "rune", "int", "int64", "complex64", "complex128", "string", "error", "any", "uintptr", "float32", "comparable", "true"},
	"F": {"a", "b", "c", "d", "e", "f", "g", "_"},
	"N": {"0", "3", "0x10", "1_0", "017", "(N + N)", "(N - N)", "N * N", "N / N", "N % N", "(N << 2)", "(N >> 1)", "(-N)", "(N | N)",
		"unsafe.Sizeof(0)", `unsafe.Sizeof("")`, "unsafe.Alignof(int64(0))", "unsafe.Sizeof(struct{F T; F T}{})"},
}

var symbol = regexp.MustCompile(`\b[TBFN]\b`)

func expand(random *rand.Rand, text string, depth int) string {
	return symbol.ReplaceAllStringFunc(text, func(s string) string {
		choices := grammar[s]
		if depth > 2 && (s == "T" || s == "N") {
			choices = choices[:5]
		}
		return expand(random, choices[random.Intn(len(choices))], depth+1)
	})
}

func TestItAgreesWithGoTypes(t *testing.T) {
	random, valid := rand.New(rand.NewSource(1)), 0
	const cases = 5000
	for range cases {
		expr, target := expand(random, "T", 0), sim.Target{Go: 26, Arch: []string{"amd64", "386"}[random.Intn(2)]}
		want, refused := typeexpr.Parse(t.Context(), expr, target)
		got, err := portable.Parse(t.Context(), expr, target)
		if diff := cmp.Diff(want, got, butForSpelling); diff != "" {
			t.Fatalf("%s on %s: go/types says %v, portable %v\n%s", expr, target.Arch, refused, err, diff)
		}
		if err == nil {
			valid++
		}
	}
	if valid < cases/4 || valid > cases*7/8 {
		t.Errorf("%d of %d expressions are valid: the grammar must give both kinds", valid, cases)
	}
}

func FuzzAcceptsOnlyWhatGoTypesDoes(f *testing.F) {
	for _, seed := range []string{"map[[]int]int", "struct{a, a int}", "[-1]int", "[1<<70>>68]int", "[...]int", "func(...int, int)", "interface{int}",
		"[unsafe.Sizeof(bool(0))]int", "[1<<31]struct{}", "int[int]", "[2.5*2]int", "[unsafe.Sizeof(0)-9+9]int", "f(x)", "[1/0]int"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expr string) {
		target := sim.Target{Go: 26, Arch: "386"}
		if got, err := portable.Parse(t.Context(), expr, target); err == nil {
			if want, err := typeexpr.Parse(t.Context(), expr, target); !cmp.Equal(want, got, butForSpelling) {
				t.Errorf("%s: %+v, but go/types gives %+v, %v", expr, got, want, err)
			}
		}
	})
}
