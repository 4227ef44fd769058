package workload

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
)

// benchmarksLimit is how long the other benchmarks of one package may take.
const benchmarksLimit = 3 * time.Minute

// BytesPerOp is what each benchmark allocates, by "package BenchmarkName".
type BytesPerOp map[string]float64

// Benchmarks runs those that match a pattern so many times each, on a version of
// the module. It leaves out those that fail or come after the time limit.
func (w *Workload) Benchmarks(ctx context.Context, files map[string][]byte, packages []string, pattern string, times int) (BytesPerOp, error) {
	packages = slices.DeleteFunc(slices.Clone(packages), func(path string) bool { return !hasBenchmarks(w.folders[path]) })
	outputs := make([]string, len(packages))
	err := w.inEach(ctx, files, packages, func(ctx context.Context, i int, p run.Program) error {
		p.Args = append(p.Args, "-test.run=^$", "-test.bench="+pattern, "-test.benchmem", fmt.Sprint("-test.benchtime=", times, "x"))
		p.Limits.Time = benchmarksLimit
		r, err := p.Run(ctx)
		outputs[i] = r.Stdout
		return err
	})
	return readBenchmarks(strings.Join(outputs, "\n")), err
}

// hasBenchmarks spares a build. It errs towards yes.
func hasBenchmarks(dir string) bool {
	files, _ := os.ReadDir(dir)
	return slices.ContainsFunc(files, func(f os.DirEntry) bool {
		if !load.IsTestFile(f.Name()) {
			return false
		}
		source, _ := os.ReadFile(filepath.Join(dir, f.Name()))
		return bytes.Contains(source, []byte("func Benchmark"))
	})
}

func readBenchmarks(out string) BytesPerOp {
	all := BytesPerOp{}
	for r := benchfmt.NewReader(strings.NewReader(out), ""); r.Scan(); {
		if result, ok := r.Result().(*benchfmt.Result); ok {
			name := strings.TrimSuffix(result.Name.String(), fmt.Sprint("-", runtime.GOMAXPROCS(0)))
			all[result.GetConfig("pkg")+" Benchmark"+name], _ = result.Value("B/op")
		}
	}
	return all
}
