package trace

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/slicelab/slicelab/internal/cure"
	"github.com/slicelab/slicelab/internal/instrument"
	"github.com/slicelab/slicelab/kernelext/trace/internal/check"
	"github.com/slicelab/slicelab/sim"
)

const (
	maxCures = 6 // that are built
	// More cures than this are first tried behind switches, in one build.
	builtAtOnce = 2
	// Of a program that varies, so many runs as written and as cured must agree. One
	// in a thousand features that are left to the toss of a coin does.
	samples = 5
)

// court tries cures.
type court struct {
	*tracer
	written *baseline
	varies  bool
	ends    time.Time
}

// baseline is the program without a cure, and its runs so far.
type baseline struct {
	job
	runs []run
}

func newCourt(t *tracer) *court {
	c := &court{tracer: t, written: &baseline{job{binary: t.plainBinary}, []run{t.plain}}, varies: t.result.Other != nil || isChancy(t.main)}
	if t.traced.stopped == "" && t.result.Source == sim.Measured {
		c.written.runs = append(c.written.runs, t.traced)
	}
	return c
}

var errLimit = errors.New("the cures have had their runs or their time")

// try gives each case an outcome, as far as the limits allow.
func (c *court) try(ctx context.Context, cases []*accusation) error {
	c.ends = time.Now().Add(2 * c.timeout)
	err := c.screen(ctx, cases)
	if cases = slices.DeleteFunc(cases, func(a *accusation) bool { return a.outcome != "" }); err == nil && len(cases) > 0 {
		err = c.hear(ctx, cases[:min(len(cases), maxCures)])
	}
	if errors.Is(err, errLimit) {
		return nil
	}
	return err
}

// screen clears the clips and clones that make no difference. Behind a switch
// they keep the capacity, so a program that only prints one is cleared too.
func (c *court) screen(ctx context.Context, cases []*accusation) error {
	cases = slices.DeleteFunc(slices.Clone(cases), func(a *accusation) bool { return a.Cure.Site == nil })
	if len(cases) == 0 || len(cases) <= builtAtOnce && !c.main.Uses(capCalls) {
		return nil
	}
	sites := make([]*cure.Site, len(cases))
	for i, a := range cases {
		sites[i], a.Cure.Site.ID = a.Cure.Site, i
	}
	files, err := cure.Switched(c.Module, sites)
	if err != nil {
		return err
	}
	binary, err := c.buildCured(ctx, files)
	base := c.written
	if c.main.Uses(capCalls) { // the switches may themselves change a capacity
		base = &baseline{job: job{binary: binary}}
	}
	for i := 0; i < len(cases) && binary != "" && err == nil; i++ {
		setting := cure.Setting{Cured: sites[i : i+1]}
		if sites[i].Kind == cure.Piece {
			setting = cure.Setting{Moved: setting.Cured}
		}
		var outcome string
		if outcome, cases[i].cured, err = c.compare(ctx, base, job{binary: binary, env: setting.Env(len(sites))}, false); err == nil && outcome != changed {
			if hidden := !c.varies && base.runs[0].masked() != c.plain.masked(); !hidden || cases[i].Belief != check.Likely {
				cases[i].outcome = outcome
			}
		}
	}
	return err
}

// buildCured returns no binary, and no error, for a cure that does not compile.
func (c *court) buildCured(ctx context.Context, files map[string][]byte) (string, error) {
	start := time.Now()
	binary, _, err := c.build(ctx, files, "")
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ends = c.ends.Add(time.Since(start))
	if errors.As(err, new(*CompileError)) || errors.As(err, new(*instrument.BuildError)) {
		return "", context.Cause(ctx)
	}
	return binary, err
}

// hear builds each cure just as it is shown, and runs it.
func (c *court) hear(ctx context.Context, cases []*accusation) error {
	metered := &accusation{binary: c.plainBinary}
	builds := slices.Clone(cases)
	if i := slices.IndexFunc(cases, func(a *accusation) bool { return c.censusFor(a.Cure) != nil }); i >= 0 {
		metered.source, builds = instrument.Apply(c.main.Source, c.censusFor(cases[i].Cure)), append(builds, metered)
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, a := range builds {
		group.Go(func() (err error) {
			a.binary, err = c.buildCured(ctx, map[string][]byte{c.main.Path: a.source})
			return err
		})
	}
	err := group.Wait()
	var heaps []int // as written
	for _, a := range cases {
		switch {
		case err != nil || a.binary == "":
		case !a.Cure.Frees:
			a.outcome, a.cured, err = c.compare(ctx, c.written, job{binary: a.binary}, a.Cure.Reorders)
		case metered.binary != "":
			if heaps == nil {
				_, heaps, err = c.weigh(ctx, metered.binary)
			}
			err = errors.Join(err, c.compareHeaps(ctx, a, heaps))
		}
	}
	return err
}

// again runs a version of the program. A clip in a long loop takes quadratic time, so it gets no more than it should need.
func (c *court) again(ctx context.Context, j job) (run, error) {
	if c.runs >= MaxRuns || time.Now().After(c.ends) {
		return run{}, errLimit
	}
	j.timeout = 2*time.Second + 5*c.plain.took
	return c.execute(ctx, j)
}

// compare runs a cure until it is clear whether it changes the output.
func (c *court) compare(ctx context.Context, base *baseline, j job, anyOrder bool) (outcome string, first run, err error) {
	var cured []run
	for len(cured) == 0 || c.varies && len(cured) < samples {
		if len(base.runs) == len(cured) {
			r, err := c.again(ctx, base.job)
			if base.runs = append(base.runs, r); err != nil {
				return "", run{}, err
			}
		}
		r, err := c.again(ctx, j)
		if cured = append(cured, r); err != nil || r.stopped != "" {
			return "", run{}, err
		}
		if !differ(base.runs, cured, anyOrder) {
			return same, cured[0], nil
		}
	}
	if cured[0].failed() && !c.plain.failed() {
		return broke, cured[0], nil
	}
	return changed, cured[0], nil
}

// censusFor returns the edits that make a program collect garbage, where a cure is judged by that and the program does not.
func (t *tracer) censusFor(c *check.Cure) []instrument.Edit {
	last := check.LastOfMain(t.main)
	if !c.Frees || last == nil || t.main.Uses(check.Collecting) {
		return nil
	}
	return []instrument.Edit{t.main.Import("_slruntime", "runtime"), t.main.Insert(last.Pos(), "_slruntime.GC(); ")}
}

func (c *court) weigh(ctx context.Context, binary string) (r run, heaps []int, err error) {
	r, err = c.again(ctx, job{binary: binary, debug: "gctrace=1"})
	heaps = r.takeHeaps()
	return r, heaps, err
}

func (c *court) compareHeaps(ctx context.Context, a *accusation, written []int) error {
	r, cured, err := c.weigh(ctx, a.binary)
	if err != nil || r.stopped != "" {
		return err
	}
	most, enough := mostFreed(written, cured)
	switch a.cured, a.heap, a.outcome = r, &most, same; {
	case r.failed() && !c.plain.failed():
		a.outcome = broke
	case enough:
		a.outcome = changed
	}
	return nil
}
