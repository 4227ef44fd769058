package compare

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/bench"
)

// Speedups move from one machine to another, so only a clear change counts.
const (
	losing = 0.9  // a winner has lost if its speedup is surely under this
	large  = 1.5  // a speedup that was surely over this must not become small
	small  = 1.15 // is about no difference
)

// strayAllocs is the share of a count that may be the collector's own. A count under 2,000 must be exact.
const strayAllocs = 0.0005

func timingsOf(o output) (r bench.Result) {
	if o.picture() == "bench" {
		_ = json.Unmarshal(o.result.Data, &r) // without its rows, it differs from one that has them
	}
	return r
}

// conclusions compares what a Bench found, and not its times.
func conclusions(saved bench.Result, fresh []bench.Result) *change {
	for _, v := range saved.Verdicts {
		if every(fresh, func(r bench.Result) bool { return refutation(v, r) != "" }) {
			was := fmt.Sprintf(`"%s is %.2f to %.2f times as fast as %s at n = %d"`,
				v.Faster, v.Low, v.High, v.Slower, v.N)
			return &change{was: was, is: refutation(v, fresh[0]), certain: true}
		}
	}
	if every(fresh, func(r bench.Result) bool { return outlineOf(r) != outlineOf(saved) }) {
		return &change{was: outlineOf(saved), is: outlineOf(fresh[0]), certain: true}
	}
	for _, row := range saved.Rows {
		var allocs, bytes []float64
		for _, r := range fresh {
			for _, now := range r.Rows {
				if counted := min(now.Allocs, row.Allocs) >= 0; counted && now.Case == row.Case && now.N == row.N {
					allocs, bytes = append(allocs, float64(now.Allocs)), append(bytes, float64(now.Bytes))
				}
			}
		}
		if allocs == nil ||
			within(float64(row.Allocs), allocs, strayAllocs) && within(float64(row.Bytes), bytes, bytesTolerance) {
			continue
		}
		return &change{
			was: fmt.Sprintf("%s at n = %d: %d B in %d allocations", row.Case, row.N, row.Bytes, row.Allocs),
			is:  fmt.Sprintf("%.0f B in %.0f", bytes[0], allocs[0]),
		}
	}
	return nil
}

// refutation returns what a run says against a saved verdict, if anything.
func refutation(v bench.Verdict, r bench.Result) string {
	switch {
	case !r.Has(v.Slower, v.N):
		return ""
	case !r.Has(v.Faster, v.N):
		return "untrue: it is no longer timed there"
	}
	now := r.Speedup(v.Faster, v.Slower, v.N)
	isGone := v.Low > large && now.Mid < small && now.High < math.Sqrt(v.Low)
	if now.High < losing || isGone {
		return fmt.Sprintf("untrue: it is now %.2f to %.2f times as fast", now.Low, now.High)
	}
	return ""
}

// outlineOf lists the cases and their faults. Which of them are too slow depends on the machine.
func outlineOf(r bench.Result) string {
	names := xslices.Map(r.Rows, func(row bench.Row) string { return row.Case })
	for _, p := range r.Problems {
		if names = append(names, p.Case); p.Kind != bench.TooSlow {
			names = append(names, fmt.Sprintf("%s %s at n = %d", p.Case, p.Kind, p.N))
		}
	}
	slices.Sort(names)
	return fmt.Sprintf("%q", slices.Compact(names))
}
