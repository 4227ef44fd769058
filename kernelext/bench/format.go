package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/slicelab/slicelab/internal/plumbing/number"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// machineKeys are the keys of the lines that head a file, in the order of [Machine]'s fields.
var machineKeys = []string{"toolchain", "goos", "goarch", "cpu"}

// formatName returns a case's name as one part of a benchmark's.
func formatName(c string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(c, "/", " ")), "_")
}

// GoFormat returns the samples in Go's benchmark format, under names such as
// BenchmarkBench/case=make/n=1000-8. To compare the cases, run benchstat -col /case.
func (r Result) GoFormat() []byte {
	var line benchfmt.Result
	for i, value := range []string{r.Go, r.OS, r.Arch, r.CPU} {
		line.Config = append(line.Config, benchfmt.Config{Key: machineKeys[i], Value: []byte(value), File: true})
	}
	var out bytes.Buffer
	w := benchfmt.NewWriter(&out)
	for _, s := range r.Samples {
		line.Name = fmt.Appendf(nil, "Bench/case=%s/n=%d-%d", formatName(s.Case), s.N, r.GOMAXPROCS)
		line.Iters = s.Calls
		line.Values = xslices.Filter([]benchfmt.Value{
			{Value: s.Ns, Unit: "ns/op"},
			{Value: float64(s.Bytes), Unit: "B/op"},
			{Value: float64(s.Allocs), Unit: "allocs/op"},
		}, func(v benchfmt.Value) bool { return v.Value >= 0 })
		_ = w.Write(&line) // a buffer takes everything
	}
	return out.Bytes()
}

// Read reads the output of go test -bench, or of [Result.GoFormat]. The last
// part of a name that is a number, as in Sort/quick/1000 or Sort/size=1000/quick,
// is the size; without one the size is 0. Whatever else differs between the lines
// names the case, be it the package, the processor or GOMAXPROCS.
func Read(in io.Reader) (r Result, err error) {
	var names [][]string
	text := bufio.NewReader(in)
	if first, _, _ := text.ReadRune(); first != '\uFEFF' {
		_ = text.UnreadRune() // it fails only if there is nothing to read
	}
	lines := benchfmt.NewReader(text, "")
	for lines.Scan() {
		switch line := lines.Result().(type) {
		case *benchfmt.SyntaxError:
			r.Warnings = append(r.Warnings, fmt.Sprintf("Line %d was left out: %s.", line.Line, line.Msg))
		case *benchfmt.Result:
			if seconds, _ := line.Value("sec/op"); seconds > 0 && seconds < 1e9 {
				name, n := splitName(line)
				names = append(names, name)
				r.Samples = append(r.Samples,
					Sample{"", n, line.Iters, seconds * 1e9, count(line, "B/op"), count(line, "allocs/op")})
			}
		}
	}
	if lines.Err() != nil || names == nil {
		return Result{}, cmp.Or(lines.Err(),
			errors.New("it has no line of go test -bench with a time in ns/op, in UTF-8"))
	}
	r.nameCases(names)
	return r, r.conclude()
}

func count(line *benchfmt.Result, unit string) int64 {
	if value, ok := line.Value(unit); ok {
		return int64(value)
	}
	return -1
}

// A full name is the values of machineKeys, then GOMAXPROCS, the package, the benchmark and its sub-benchmarks.
const procsAt, benchmarkAt = 4, 6

// splitName returns a benchmark's full name, and the size that it took out of it.
func splitName(line *benchfmt.Result) (name []string, n int) {
	base, parts := line.Name.Parts()
	name = append(xslices.Map(machineKeys, line.GetConfig), "1 CPU", line.GetConfig("pkg"), string(base))
	for _, part := range parts {
		if text := string(part[1:]); part[0] == '-' {
			name[procsAt] = text + " CPU"
		} else {
			name = append(name, strings.TrimPrefix(text, "case="))
		}
	}
	for i := len(name) - 1; i > benchmarkAt; i-- {
		end := strings.LastIndexAny(name[i], "=-")
		if size, err := number.Parse(name[i][end+1:]); err == nil {
			name[i] = name[i][:max(end, 0)] // what is left tells append-1000 from copy-1000
			return name, int(size)
		}
	}
	return name, 0
}

// nameCases gives the machine the parts that all names share, and each sample the others.
func (r *Result) nameCases(names [][]string) {
	shared := slices.Clone(names[0])
	for _, name := range names {
		for i := range shared {
			if i >= len(name) || name[i] != shared[i] {
				shared[i] = ""
			}
		}
	}
	procs, _ := strconv.Atoi(strings.TrimSuffix(shared[procsAt], " CPU"))
	r.Machine = Machine{shared[0], shared[1], shared[2], shared[3], procs}
	for sample, name := range names {
		whole := path.Join(name[benchmarkAt:]...)
		for i := range min(len(name), len(shared)) {
			name[i] = strings.TrimPrefix(name[i], shared[i])
		}
		r.Samples[sample].Case = cmp.Or(path.Join(name...), whole)
	}
}
