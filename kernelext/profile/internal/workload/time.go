package workload

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// times holds the seconds that each benchmark or package took, in each round.
type times map[string][]float64

// Time runs the module with and without a patch, unprofiled. They take turns, so
// that a machine which gets busy slows both.
func (w *Workload) Time(ctx context.Context, patched map[string][]byte, rounds int) ([]report.Timing, error) {
	w.Progress("timing")
	var versions [2]*built
	var timings []report.Timing
	var err error
	for i, files := range []map[string][]byte{nil, patched} {
		if versions[i], err = w.build(ctx, files, true); err != nil {
			return nil, err
		}
		defer versions[i].close()
	}
	took := [2]times{{}, {}}
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		w.Progress(fmt.Sprintf("timing: round %d of %d", round+1, rounds))
		for _, side := range []int{round % 2, 1 - round%2} {
			versions[side].time(ctx, took[side])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(took[0])) {
		if took[1][name] == nil {
			continue
		}
		before := benchmath.NewSample(took[0][name], &benchmath.DefaultThresholds)
		after := benchmath.NewSample(took[1][name], &benchmath.DefaultThresholds)
		test := benchmath.AssumeNothing.Compare(before, after)
		timings = append(timings, report.Timing{Name: name, Rounds: min(test.N1, test.N2),
			Before: summary(before), After: summary(after), P: test.P, Differs: test.P < test.Alpha})
	}
	return timings, context.Cause(ctx)
}

// time leaves out a run that fails: the tests have passed, so it says nothing of the patch.
func (b *built) time(ctx context.Context, took times) {
	var flags []string
	if b.Kind == report.Benchmarks {
		flags = []string{"-test.run=^$", "-test.count=1"}
	}
	for _, p := range b.packages {
		start := time.Now()
		out, err := b.run(ctx, p, flags)
		if err == nil && flags == nil {
			took[p.PkgPath] = append(took[p.PkgPath], time.Since(start).Seconds())
		}
		for r := benchfmt.NewReader(strings.NewReader(out), ""); err == nil && r.Scan(); {
			if result, ok := r.Result().(*benchfmt.Result); ok {
				name := result.Name.String()
				if len(b.packages) > 1 {
					name = path.Base(p.PkgPath) + "." + name
				}
				if seconds, ok := result.Value("sec/op"); ok {
					took[name] = append(took[name], seconds)
				}
			}
		}
	}
}

// summary gives the whole range where there are too few rounds for an interval.
func summary(s *benchmath.Sample) report.Time {
	sum := benchmath.AssumeNothing.Summary(s, 0.95)
	return report.Time{Median: sum.Center, Low: max(sum.Lo, s.Values[0]), High: min(sum.Hi, slices.Max(s.Values))}
}
