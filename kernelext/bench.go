package kernelext

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/kernelext/bench"
)

// Bench times each [Case] at each size, draws the times, and says which cases
// differ. It takes about four seconds, and at most its [TimeLimit], a minute by default.
//
// [Plot] takes "time", "time per element", "bytes", "allocations", or "ratio to"
// and a case's name. [SaveAs] also takes a name that ends in .bench, for benchstat.
func Bench(sizes []int, options ...Option) bench.Result {
	var cases []bench.Case
	var limit view.Limit
	var shown time.Time
	c := newCall()
	c.configure("Bench", options, &c.Look, &cases, &limit)
	progress := func(line string) {
		if time.Since(shown) > time.Second {
			shown = time.Now()
			c.progress("Bench: " + doc.OneLine(line))
		}
	}
	settings := bench.Options{TimeLimit: limit.TimeLimit, Progress: progress}
	result := must(bench.Run(context.Background(), sizes, cases, settings))
	c.send(result)
	return result
}

// ReadBench draws a file with the output of go test -bench, as [Bench] draws its own timings.
func ReadBench(path string, options ...Option) bench.Result {
	file := must(os.Open(path))
	defer file.Close()
	result, err := bench.Read(file)
	if err != nil {
		check(fmt.Errorf("cannot read %s: %w", path, err))
	}
	Show(result, options...)
	return result
}

// Case has [Bench] time f(n). f should return what it made, which is compared with the other cases' results.
func Case[T any](name string, f func(n int) T) Option { return caseOption(bench.Func(name, f)) }

// CaseOn has [Bench] time f on an input that f only reads. setUp makes it for each size, and is not timed.
func CaseOn[I, T any](name string, setUp func(n int) I, f func(I) T) Option {
	return caseOption(bench.On(name, setUp, f))
}

// CaseWith has [Bench] time f on an input that f may change. setUp runs before each call, and is not timed.
func CaseWith[I, T any](name string, setUp func(n int) I, f func(I) T) Option {
	return caseOption(bench.With(name, setUp, f))
}

func caseOption(c bench.Case) Option {
	return option("Case", func(cases *[]bench.Case) { *cases = append(*cases, c) })
}

// Claim shows a sentence with a mark, and fails the cell if it does not hold.
func Claim(text string, holds bool) {
	if strings.TrimSpace(text) == "" {
		check(errors.New("a claim needs a sentence"))
	}
	Show(request.Claim{Text: text, Holds: holds})
	if !holds {
		check(fmt.Errorf("the claim %q does not hold", text))
	}
}
