package bench

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	r := seeded(rand.New(rand.NewPCG(5, 6)), 3, 10, 0.1, 0.5, 3e9)
	r.Machine = Machine{"go1.26.8", "linux", "amd64", "A CPU @ 2GHz", 8}
	back := testenv.Must(Read(bytes.NewReader(r.GoFormat())))
	if back.Machine != r.Machine || fmt.Sprintf("%.9v", back.Verdicts) != fmt.Sprintf("%.9v", r.Verdicts) ||
		len(r.Verdicts) != 3 {
		t.Errorf("%+v %v\nwant %v", back.Machine, back.Verdicts, r.Verdicts)
	}
	r.Samples = []Sample{{"a b/c\n", 1000, 7, 2.5, 16, 1}, {"d", 1, 7, 2.5, -1, -1}}
	const want = "toolchain: go1.26.8\ngoos: linux\ngoarch: amd64\ncpu: A CPU @ 2GHz\n\n" +
		"BenchmarkBench/case=a_b_c/n=1000-8 7 2.5 ns/op 16 B/op 1 allocs/op\nBenchmarkBench/case=d/n=1-8 7 2.5 ns/op\n"
	if got := string(r.GoFormat()); got != want {
		t.Error(got)
	}
}

func TestNamesGiveCasesAndSizes(t *testing.T) {
	for lines, want := range map[string]string{
		"Build/nil/n=1000-8|Build/make/n=1000-8":  "[nil 1000 make 1000] 8",
		"Nil/1e3-8|Make/10-8":                     "[Make 10 Nil 1000] 8",
		"Sort/size=10/quick|Sort/size=10/heap":    "[quick 10 heap 10] 1",
		"X/append-10-4|X/copy-10-4":               "[append 10 copy 10] 4",
		"Encode-2|Decode-2":                       "[Encode 0 Decode 0] 2",
		"Hash/sha256/64-2|Hash/sha256/128-2":      "[Hash/sha256 64 Hash/sha256 128] 2",
		"X/10|X/10-4":                             "[1 CPU 10 4 CPU 10] 0",
		"X/10 1 1 ns/op\npkg: b\nBenchmarkX/10":   "[a 10 b 10] 1",
		"X/1 1 1 ns/op\ncpu: new\nBenchmarkX/y/1": "[old 1 new/y 1] 1",
	} {
		file := "\uFEFFpkg: a\r\ncpu: old\r\n"
		for name := range strings.SplitSeq(lines, "|") {
			file += "Benchmark" + name + " \t 100\t  12.5 ns/op\r\n"
		}
		r := testenv.Must(Read(strings.NewReader(file + "PASS\r\nok  \ta\t1.2s\r\n")))
		var rows []any
		for _, row := range r.Rows {
			rows = append(rows, row.Case, row.N)
		}
		if got := fmt.Sprint(rows, r.GOMAXPROCS); got != want || r.Rows[0].Bytes != -1 || r.Warnings != nil {
			t.Errorf("%q: got %s, want %s", lines, got, want)
		}
	}
}

func TestOneSampleConcludesNothing(t *testing.T) {
	r := testenv.Must(Read(strings.NewReader("BenchmarkA 1 1 ns/op\nBenchmarkB 1 99 ns/op\nBenchmarkC x 1 ns/op\n")))
	if speedup := r.Speedup("A", "B", 0); len(r.Verdicts) > 0 || !math.IsInf(speedup.High, 1) || len(r.Warnings) != 1 {
		t.Errorf("%+v %v", r, speedup)
	}
	for _, text := range []string{"", "FAIL", "BenchmarkA 1 NaN ns/op", "BenchmarkA 1 5 B/op"} {
		if _, err := Read(strings.NewReader(text)); err == nil {
			t.Errorf("%q was read", text)
		}
	}
}
