//go:build unix

package profile

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	pprof "github.com/google/pprof/profile"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile/internal/count"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/sim"
)

const benchFunctions, benchDepth = 1000, 12

// BenchmarkRead times reading a saved profile up to its report, with the source
// loaded already, beside go tool pprof -top on the same file.
func BenchmarkRead(b *testing.B) {
	loaded := profiler{Options: Options{Dir: benchModule(b), From: "saved", Progress: func(string) {}},
		probes: count.New()}
	if err := loaded.load(b.Context()); err != nil {
		b.Fatal(err)
	}
	tool := strings.TrimSpace(string(testenv.Must(exec.Command("go", "tool", "-n", "pprof").Output())))
	for _, samples := range []int{100_000, 1_000_000} {
		file := benchProfile(b, samples)
		runtime.GC()
		b.Run(fmt.Sprint("slicelab/", samples), func(b *testing.B) {
			defer reportCPU(b, syscall.RUSAGE_SELF)()
			for b.Loop() {
				p := loaded
				p.saved = testenv.Must(heap.Read(file))
				if err := cmp.Or(p.read(), p.advise(b.Context())); err != nil || len(p.Sites) != benchFunctions {
					b.Fatal(err, p.Notices)
				}
			}
		})
		b.Run(fmt.Sprint("pprof/", samples), func(b *testing.B) {
			defer reportCPU(b, syscall.RUSAGE_CHILDREN)()
			for b.Loop() {
				testenv.Must(exec.Command(tool, "-top", "-sample_index=alloc_space", file).Output())
			}
		})
	}
}

// reportCPU returns what reports the CPU time since now, which a busy machine does not stretch.
func reportCPU(b *testing.B, who int) func() {
	seconds := func() float64 {
		var u syscall.Rusage
		if err := syscall.Getrusage(who, &u); err != nil {
			b.Fatal(err)
		}
		return float64(u.Utime.Nano()+u.Stime.Nano()) / 1e9
	}
	start := seconds()
	return func() { b.ReportMetric((seconds()-start)/float64(b.N), "cpu-sec/op") }
}

// benchModule has functions of four lines each, from line 2.
func benchModule(b *testing.B) string {
	dir, source := b.TempDir(), "package big\n"
	for i := range benchFunctions {
		source += fmt.Sprintf("func F%d(s *[]string, next func()) {\n\t*s = append(*s, \"\")\n\tnext()\n}\n", i)
	}
	testenv.WriteFile(b, filepath.Join(dir, "go.mod"), "module example.com/big\n\ngo 1.21\n")
	testenv.WriteFile(b, filepath.Join(dir, "big.go"), source)
	return dir
}

// benchProfile has a ladder of ten rungs under each of many random stacks.
func benchProfile(b *testing.B, samples int) string {
	p := &pprof.Profile{Period: 1, PeriodType: &pprof.ValueType{Type: "space", Unit: "bytes"},
		SampleType: []*pprof.ValueType{{Type: "alloc_objects", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"}}}
	for i := range int64(benchFunctions) {
		f := &pprof.Function{ID: uint64(i + 1), Name: fmt.Sprint("example.com/big.F", i),
			Filename: "example.com/big/big.go", StartLine: 2 + 4*i}
		p.Function = append(p.Function, f)
		for _, line := range []int64{f.StartLine + 1, f.StartLine + 2} {
			p.Location = append(p.Location,
				&pprof.Location{ID: uint64(line), Address: uint64(line), Line: []pprof.Line{{Function: f, Line: line}}})
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	rungs := testenv.Must(sim.Host().Growth(sim.Elem{Size: 2 * sim.Host().WordSize(), Pointers: true},
		sim.Workload{N: 2000})).Steps[:10]
	for i := 0; len(p.Sample) < samples; i++ {
		stack := []*pprof.Location{p.Location[2*(i%benchFunctions)]}
		for range benchDepth - 1 {
			stack = append(stack, p.Location[2*random.IntN(benchFunctions)+1])
		}
		for _, s := range rungs {
			p.Sample = append(p.Sample, &pprof.Sample{Location: stack, Value: []int64{5, 5 * s.Bytes},
				NumLabel: map[string][]int64{"bytes": {s.Bytes}}})
		}
	}
	file := testenv.Must(os.Create(filepath.Join(b.TempDir(), "heap.pprof")))
	defer file.Close()
	zipped := testenv.Must(gzip.NewWriterLevel(file, gzip.BestSpeed)) // as the runtime does
	if err := cmp.Or(p.WriteUncompressed(zipped), zipped.Close()); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}
