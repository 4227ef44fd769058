package sim_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"text/template"
	"unicode/utf8"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

func number(s string) int64 { return testenv.Must(strconv.ParseInt(s, 10, 64)) }

// eachToolchain runs a test for every installation, on each architecture that
// this machine can execute.
func eachToolchain(t *testing.T, test func(*testing.T, testenv.Toolchain, sim.Target)) {
	archs := []string{runtime.GOARCH}
	if runtime.GOOS == "linux" && runtime.GOARCH == "amd64" {
		archs = append(archs, "386")
	}
	for _, c := range testenv.Toolchains(t) {
		for _, arch := range archs {
			target := sim.Target{Go: c.Release, Arch: arch}
			t.Run(target.String(), func(t *testing.T) { test(t, c, target) })
		}
	}
}

// replay models a row of the recorder.
func replay(f []string) (sim.Appended, error) {
	target, length, capacity, add := testenv.Must(sim.ParseTarget(f[0], f[1])), number(f[5]), number(f[6]), number(f[7])
	if typ, ok := strings.CutSuffix(f[2], ".Write"); ok {
		return target.Write(testenv.Must(sim.ParseVia(typ)), length, capacity, add)
	}
	if typ, ok := strings.CutSuffix(f[2], ".Grow"); ok {
		return target.Grow(testenv.Must(sim.ParseVia(typ)), length, capacity, add)
	}
	return target.Append(sim.Elem{Size: number(f[3]), Pointers: f[4] == "1"}, length, capacity, add)
}

func unpack(path string) string {
	packed := strings.NewReader(string(testenv.Must(os.ReadFile(path))))
	return string(testenv.Must(io.ReadAll(testenv.Must(gzip.NewReader(packed)))))
}

func checkAppends(t *testing.T, table string, atLeast int) {
	t.Helper()
	rows := 0
	for line := range strings.Lines(table) {
		f := strings.Split(strings.TrimSpace(line), "\t")
		if f[0] == "go" {
			continue
		}
		rows++
		g, err := replay(f)
		if err != nil || g.Cap != number(f[8]) {
			t.Fatalf("%q: cap %d, error %v", line, g.Cap, err)
		}
	}
	if rows < atLeast {
		t.Fatalf("%d rows, want at least %d", rows, atLeast)
	}
	t.Logf("%d rows agree", rows)
}

// SLICELAB_APPENDS names further tables in the recorder's format.
func TestRecordedAppends(t *testing.T) {
	for _, path := range append(filepath.SplitList(os.Getenv("SLICELAB_APPENDS")), "testdata/appends.tsv.gz") {
		checkAppends(t, unpack(path), 10_000)
	}
}

func TestRealAppends(t *testing.T) {
	eachToolchain(t, func(t *testing.T, c testenv.Toolchain, target sim.Target) {
		checkAppends(t, c.Run(t, target.Arch, "internal/record/main.go", "500"), 7000)
	})
}

func TestCompiledPrograms(t *testing.T) {
	var source strings.Builder
	texts := []string{
		"",
		"hi",
		"hello",
		"héllo, 世界",
		strings.Repeat("x", 32),
		strings.Repeat("x", 33),
		strings.Repeat("x", 100),
	}
	if err := template.Must(template.ParseFiles("testdata/compiled.go.tmpl", "testdata/cost.go.tmpl")).
		Execute(&source, map[string]any{
			"Types": map[string]bool{
				"byte":     false,
				"[3]byte":  false,
				"int32":    false,
				"int":      false,
				"[3]int32": false,
				"*int":     true,
				"string":   true,
				"[]int":    true,
				"[4]int64": false,
				"[5]int64": false,
			},
			"Batches":   map[int]string{1: "e", 3: "e, e, e"},
			"Texts":     texts,
			"Converted": []string{"byte", "rune"},
			"Operands":  map[sim.Conversion]string{sim.OfVariable: "opaque", sim.OfConstant: ""},
		}); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "main.go")
	testenv.WriteFile(t, file, source.String())
	eachToolchain(t, func(t *testing.T, c testenv.Toolchain, target sim.Target) {
		lines := strings.Split(strings.TrimSpace(c.Run(t, target.Arch, file)), "\n")
		if len(lines) < 100 {
			t.Fatalf("only %d cases ran", len(lines))
		}
		for _, line := range lines {
			f := strings.Split(line, "\t")
			if got := predict(target, f, texts); got != f[len(f)-1] {
				t.Errorf("%q: the model gives %s", line, got)
			}
		}
	})
}

// predict answers one line that testdata/compiled.go.tmpl printed.
func predict(target sim.Target, f, texts []string) string {
	switch f[0] {
	case "byte":
		return fmt.Sprint(testenv.Must(target.Bytes(texts[number(f[2])], sim.Use(f[1]))).Cap)
	case "rune":
		return fmt.Sprint(testenv.Must(target.Runes(texts[number(f[2])], sim.Use(f[1]))).Cap)
	case "converted":
		return predictConverted(target, sim.Place(f[1]), f[2], sim.Conversion(f[3]), texts[number(f[4])])
	case "make":
		_, err := target.Make(sim.Elem{Size: number(f[1])}, number(f[2]), number(f[3]))
		return fmt.Sprint(err)
	case "cost":
		g := testenv.Must(target.Growth(sim.Elem{Size: target.WordSize(), Pointers: true},
			sim.Workload{N: number(f[1]), Place: sim.Returned}))
		return fmt.Sprint([]int64{g.Reallocations, g.Allocated})
	case "too large":
		_, err := target.Grow(sim.Via(f[1]), 0, 0, number(f[2]))
		return fmt.Sprint(err)
	case "local":
		g := testenv.Must(target.Growth(sim.Byte, sim.Workload{N: 100, Via: sim.Via(f[1]), Grow: number(f[2])}))
		return fmt.Sprint(g.Cap)
	case "overflow":
		_, err := target.Append(sim.Elem{Size: number(f[1])}, number(f[2]), number(f[2]), number(f[3]))
		return fmt.Sprint(err)
	}
	var caps [12]int64
	var g sim.Appended
	for i := range caps {
		g = testenv.Must(
			target.AppendAt(sim.Place(f[1]), sim.Elem{Size: number(f[2]), Pointers: f[3] == "true"}, g.Need, g.Cap,
				number(f[4])),
		)
		caps[i] = g.Cap
	}
	return fmt.Sprint(caps)
}

func predictConverted(target sim.Target, place sim.Place, elem string, c sim.Conversion, text string) string {
	e, length := sim.Elem{Size: 1}, int64(len(text))
	if elem == "rune" {
		e, length = sim.Elem{Size: 4}, int64(utf8.RuneCountInString(text))
	}
	var caps [12]int64
	for i := range caps {
		caps[i] = testenv.Must(
			target.Growth(e, sim.Workload{N: length + 3*int64(i), Batch: 3, Len: length, Place: place, Conversion: c}),
		).Cap
	}
	if first := testenv.Must(
		target.AppendTo(e, sim.Workload{Len: length, Place: place, Conversion: c}, 3),
	); first.OldCap != caps[0] ||
		first.Cap != caps[1] {
		return fmt.Sprintf("%v, but %+v", caps, first)
	}
	return fmt.Sprint(caps)
}

var sink any

func madeBytes[T any](n int) int64 {
	// As in testdata/cost.go.tmpl, the runtime's own allocations are kept out.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	fewest := uint64(math.MaxUint64)
	for range 3 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		sink = &make([]T, n)[0]
		runtime.ReadMemStats(&after)
		fewest = min(fewest, after.TotalAlloc-before.TotalAlloc)
	}
	return int64(fewest)
}

func TestMakeAllocatesWhatTheModelSays(t *testing.T) {
	host := sim.Host()
	for _, n := range []int{16, 17, 33, 64, 65, 100, 1000, 4095, 4096, 4097, 32761, 40000} {
		for elem, got := range map[sim.Elem]int64{
			{Size: 1}:                               madeBytes[byte](n),
			{Size: host.WordSize(), Pointers: true}: madeBytes[*int](n),
		} {
			if m := testenv.Must(host.Make(elem, 0, int64(n))); m.Bytes != got {
				t.Errorf("%+v × %d: the model gives %d B, the runtime took %d B", elem, n, m.Bytes, got)
			}
		}
	}
}
