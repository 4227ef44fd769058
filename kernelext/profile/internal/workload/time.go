package workload

import (
	"context"
	"fmt"
	"math"
	"path"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Time runs the module with and without a patch, unprofiled. They take turns, so
// that a machine which gets busy slows both.
func (w *Workload) Time(ctx context.Context, patched map[string][]byte, rounds int) (_ []report.Timing, err error) {
	var versions [2]*built
	for i, files := range []map[string][]byte{nil, patched} {
		if versions[i], err = w.build(ctx, files, true); err != nil {
			return nil, err
		}
	}
	c := clock{seconds: map[string]*[2][]float64{}}
	for round := range rounds {
		w.Step(fmt.Sprintf("round %d of %d", round+1, rounds))
		for _, side := range []int{round % 2, 1 - round%2} {
			if c.run(ctx, versions[side], side); ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
		}
	}
	return c.timings(), nil
}

type clock struct {
	names   []string
	seconds map[string]*[2][]float64 // before and after
}

func (c *clock) add(name string, side int, seconds float64) {
	if c.seconds[name] == nil {
		c.seconds[name], c.names = new([2][]float64), append(c.names, name)
	}
	c.seconds[name][side] = append(c.seconds[name][side], seconds)
}

// run leaves out a run that fails: the tests have passed, so it says nothing of the patch.
func (c *clock) run(ctx context.Context, b *built, side int) {
	var flags []string
	if b.Kind == report.Benchmarks {
		flags = []string{"-test.run=^$", "-test.count=1"}
	}
	for _, p := range b.packages {
		start := time.Now()
		switch out, err := b.run(ctx, p, flags); {
		case err != nil:
		case b.Kind != report.Benchmarks:
			c.add(p.PkgPath, side, time.Since(start).Seconds())
		case len(b.packages) > 1:
			c.benchmarks(path.Base(p.PkgPath)+".", out, side)
		default:
			c.benchmarks("", out, side)
		}
	}
}

func (c *clock) benchmarks(prefix, out string, side int) {
	for r := benchfmt.NewReader(strings.NewReader(out), ""); r.Scan(); {
		if result, ok := r.Result().(*benchfmt.Result); ok {
			if seconds, ok := result.Value("sec/op"); ok {
				c.add(prefix+result.Name.String(), side, seconds)
			}
		}
	}
}

func (c *clock) timings() (timings []report.Timing) {
	for _, name := range c.names {
		s := c.seconds[name]
		if len(s[0]) == 0 || len(s[1]) == 0 {
			continue
		}
		before, after := benchmath.NewSample(s[0], &benchmath.DefaultThresholds), benchmath.NewSample(s[1], &benchmath.DefaultThresholds)
		test := benchmath.AssumeNothing.Compare(before, after)
		timings = append(timings, report.Timing{Name: name, Rounds: min(test.N1, test.N2),
			Before: summary(before), After: summary(after), P: test.P, Differs: test.P < test.Alpha})
	}
	return timings
}

// summary gives the whole range where there are too few rounds for an interval.
func summary(s *benchmath.Sample) report.Time {
	sum := benchmath.AssumeNothing.Summary(s, 0.95)
	return report.Time{Median: sum.Center, Low: math.Max(sum.Lo, s.Values[0]), High: math.Min(sum.Hi, s.Values[len(s.Values)-1])}
}
