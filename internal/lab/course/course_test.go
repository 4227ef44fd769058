package course_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/slicelab/slicelab/internal/lab/course"
	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/measure"
	"github.com/slicelab/slicelab/kernelext/trace"
	"github.com/slicelab/slicelab/sim"
)

// lessons returns the course as it ships, whatever a user has done to notebooks/.
func lessons(t *testing.T) (files [][]byte) {
	dir := t.TempDir()
	if err := course.LayOut(os.DirFS("../../.."), dir); err != nil {
		t.Fatal(err)
	}
	for _, name := range course.Lessons {
		files = append(files, testenv.Must(os.ReadFile(filepath.Join(dir, name))))
	}
	return files
}

func outputs(cells ...notebook.Cell) (text string) {
	for _, cell := range cells {
		for _, out := range cell.Outputs {
			text += string(out.Text + out.Data.Plain)
		}
	}
	return text
}

var (
	boldNumber = regexp.MustCompile(`\*\*([\d,]+)\*\*`)
	folded     = regexp.MustCompile(`(?s)<details>.*?</details>`) // e2e runs their code
	anyNumber  = regexp.MustCompile(`\d+`)
	localPath  = regexp.MustCompile(`/(home|root|tmp|Users|work|usr/local|var/folders)/`)
	encoded    = regexp.MustCompile(`[A-Za-z0-9+/]{40,}`)
)

// A number in bold in the prose is one from the output just above it.
func TestProseAgreesWithOutputs(t *testing.T) {
	for i, file := range lessons(t) {
		name, nb := course.Lessons[i], testenv.Must(notebook.Parse(file))
		if len(file) > 1_000_000 || localPath.Match(encoded.ReplaceAll(file, nil)) ||
			!strings.Contains(string(file), `class=\"slicelab-quiz\"`) {
			t.Errorf("%s is over 1 MB, holds a local path, or asks no question", name)
		}
		var above []string
		for _, cell := range nb.Cells {
			if cell.Type == "code" {
				above = anyNumber.FindAllString(strings.ReplaceAll(outputs(cell), ",", ""), -1)
				continue
			}
			for _, m := range boldNumber.FindAllStringSubmatch(folded.ReplaceAllString(string(cell.Source), ""), -1) {
				if !slices.Contains(above, strings.ReplaceAll(m[1], ",", "")) {
					t.Errorf("%s: %s is not in the output above it", name, m[1])
				}
			}
		}
	}
}

var sink any

func heapCap[T any](s []T) int {
	sink = s
	return cap(s)
}

type person struct {
	age  byte
	name string
}

type row struct {
	next *row
	data [15]int
}

// Each claim is run here, and its lesson's saved output must show the same.
func TestClaims(t *testing.T) {
	if sim.Host().WordSize() != 8 {
		testenv.Missing(t, "the claims are about 64-bit machines")
	}
	textbook := append(make([]int, 0, 8), 2, 4, 6)
	edited := []int{2, 4, 6, 8}[:2]
	(*reflect.SliceHeader)(unsafe.Pointer(&edited)).Len = 4 //nolint:staticcheck // the claim is about this type
	deleted, prefixed, clipped := []int{0, 1, 2}, []int{1, 2, 3, 4}, []int{1, 2, 3, 4}
	heapCap(slices.Delete(deleted, 1, 2))
	heapCap(append(prefixed[:2], 99))
	slices.Clip(clipped[:2])[0] = 77
	old := testenv.Must(measure.Verify(sim.Target{Go: 17, Arch: sim.Host().Arch}))
	calls := func(code string, line int) string {
		return strings.Join(testenv.Must(trace.Compile(t.Context(), code)).Lines[line-1].Calls, ", ")
	}
	traced := func(code string) trace.Result { return testenv.Must(trace.Run(t.Context(), code, trace.Options{})) }
	describe := func(s []int) string {
		return fmt.Sprintf("len %d, cap %d, %s", len(s), cap(s),
			map[bool]string{true: "nil", false: "not nil"}[unsafe.SliceData(s) == nil])
	}
	f, files := fmt.Sprintf, lessons(t)
	for _, claim := range []struct {
		lesson int
		shows  string
	}{
		{6, f("[]byte    %d B", unsafe.Sizeof([]byte{}))},
		{6, f("string    %d B", unsafe.Sizeof(""))},
		{6, "zero: " + describe(*new([]int))}, //nolint:gocritic // as the claim is written
		{6, "made: " + describe(make([]int, 0))},
		{6, f("after the write: %v", edited)},
		{6, f("array A: %v", textbook[:8])},
		{6, f("t: len %d, cap %d, at A + %d", len(textbook[1:3:4]), cap(textbook[1:3:4]), uintptr(unsafe.Pointer(&textbook[1]))-uintptr(unsafe.Pointer(&textbook[0])))},
		{2, f("s is now %v", prefixed)},
		{2, f("array A: %v", clipped)},
		{3, f("array A: %v", deleted)},
		{7, f("escapes to heap  %s\n", calls("s := make([]int, 100)\nfmt.Println(s)", 1))},
		{7, f("does not escape%s\n", calls("s := make([]int, 100)\ns[len(os.Args)] = 1", 1))},
		{8, f("  %s\n", calls("s := make([]int, 0, len(os.Args))\ns = append(s, 1)\nfmt.Println(s)", 2))},
		{8, f("caps %d %d %d ", heapCap(append([]byte{1, 0, 1, 2}, 3)), heapCap(append(make([]person, 5), slices.Repeat([]person{{1, "a"}}, 6)...)), heapCap(append([]string{"a", "b"}, "c")))},
		{8, f("4] cap %d\n", heapCap(append(append(append([]int(nil), 0), 1), 2, 3, 4)))},
		{8, f("cap %d\n", heapCap(append(make([]int, 1024), make([]int, 100)...)))},
		{8, f("so %d pages of", heapCap(append(make([]int, 4096), 1))*8/8192)},
		{9, f("cap 0: cap %d (simulated · Go 1.16", heapCap(append([]int(nil), 1, 2, 3)))},
		{10, f("%d,%03d of", old.Differ/1000, old.Differ%1000)},
		{10, f("cap %d\n", heapCap(append(make([]row, 16), row{nil, [15]int{}})))},
		{10, f("Concat(s, 0 more)     1,000  1,%03d", heapCap(slices.Concat(make([]*int, 1000)))-1000)},
		{11, traced("b := []byte(strings.Repeat(`a`, 5))\nb[0] = 1\nfmt.Println(`quiet: len`, len(b[:16]))").Stdout},
		{11, "printed" + strings.TrimPrefix(traced("b := []byte(strings.Repeat(`a`, 5))\nfmt.Println(b[:16])").Panic, "panic")},
		{4, traced("func first() string {\nfile := strings.Repeat(`password`, 8<<20)\nreturn file[:8]\n}\n" +
			"word := first()\nfmt.Println(word)").Findings[0].Message},
	} {
		if !strings.Contains(outputs(testenv.Must(notebook.Parse(files[claim.lesson-1])).Cells...), claim.shows) {
			t.Errorf("lesson %d does not show %q", claim.lesson, claim.shows)
		}
	}
}
