// Package bench times functions at several sizes, and says which differ. It
// reads and writes Go's benchmark format, and prints nothing.
//
// The cases of a size take turns, in shuffled rounds of short samples. So a busy
// moment slows them all, and a few seconds are enough to compare them.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Options adjusts [Run]. The zero value is the default.
type Options struct {
	// TimeLimit bounds the whole run, and is shared among the sizes and cases. The default is a minute.
	TimeLimit time.Duration
	// Progress, if set, is called before each sample.
	Progress func(line string)
}

// MaxRows is the most cases times sizes in one result. Every two cases of a size are compared.
const MaxRows = 150

var errTooMany = fmt.Errorf("there are too many benchmarks: the limit is %d, counting each case at each size", MaxRows)

// usualTime is how long a run of quick functions takes on a quiet machine.
var usualTime = 3300 * time.Millisecond

// Run times each case at each size. A case that panics or is too slow becomes one
// of the result's Problems. Go cannot stop a call, so one that overruns the time
// limit, or ctx, is left running.
func Run(ctx context.Context, sizes []int, cases []Case, options Options) (Result, error) {
	sizes = slices.Compact(slices.Sorted(slices.Values(sizes)))
	names := xslices.Distinct(xslices.Map(cases, func(c Case) string { return formatName(c.name) }))
	switch {
	case len(sizes) == 0 || sizes[0] < 0:
		return Result{}, errors.New("give one or more sizes, none of them negative")
	case len(cases) == 0 || len(names) < len(cases) || slices.Contains(names, ""):
		return Result{}, errors.New(`give one or more cases, each with a name of its own, such as Case("make", f)`)
	case len(cases)*len(sizes) > MaxRows:
		return Result{}, errTooMany
	case options.TimeLimit < 0:
		return Result{}, errors.New("the time limit is negative")
	}
	r := run{ctx: ctx, Options: options, cases: xslices.Map(cases, func(c Case) *timer { return &timer{Case: c} })}
	r.Machine = Machine{runtime.Version(), runtime.GOOS, runtime.GOARCH, processor(), runtime.GOMAXPROCS(0)}
	r.Warnings = buildWarnings(debug.ReadBuildInfo())
	end := time.Now().Add(cmp.Or(options.TimeLimit, time.Minute))
	for i, n := range sizes {
		r.timeSize(n, usualTime/time.Duration(len(sizes)), time.Until(end)/time.Duration(len(sizes)-i))
	}
	r.Warnings = xslices.Distinct(r.Warnings)
	err := cmp.Or(r.conclude(), ctx.Err())
	return r.Result, err
}
