package trace

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/load"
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
	spent   time.Duration // in running cures
}

// baseline is the program without a cure, and its runs so far.
type baseline struct {
	job
	runs []run
}

func newCourt(t *tracer) *court {
	c := &court{tracer: t, written: &baseline{job{binary: t.plainBinary}, []run{t.plain}}, varies: t.result.Other != nil || t.result.Varies}
	if t.traced.stopped == "" && t.result.Source == sim.Measured {
		c.written.runs = append(c.written.runs, t.traced)
	}
	return c
}

var errLimit = errors.New("the cures have had their runs or their time")

// try gives each case an outcome, as far as the limits allow.
func (c *court) try(ctx context.Context, cases []*accusation) error {
	err := c.screen(ctx, cases)
	cases = slices.DeleteFunc(cases, func(a *accusation) bool { return a.outcome != "" })
	if err == nil {
		err = c.hear(ctx, cases[:min(len(cases), maxCures)])
	}
	if errors.Is(err, errLimit) {
		return nil
	}
	return err
}

// screen clears the clips and clones that make no difference. Behind a switch
// they keep the capacity, so a program that only prints one is cleared too.
func (c *court) screen(ctx context.Context, all []*accusation) error {
	cases := slices.DeleteFunc(slices.Clone(all), func(a *accusation) bool { return a.Cure.Site == nil })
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
	switched := &variant{files: files}
	// The likeliest cure is built beside it, since it will most often be needed.
	if err := c.buildAll(ctx, switched, &all[0].variant); err != nil || switched.binary == "" {
		return err
	}
	base := c.written
	if c.main.Uses(capCalls) { // the switches may themselves change a capacity
		base = &baseline{job: job{binary: switched.binary}}
	}
	for i, a := range cases {
		setting := cure.Setting{Cured: sites[i : i+1]}
		if sites[i].Kind == cure.Piece {
			setting = cure.Setting{Moved: setting.Cured}
		}
		outcome, cured, err := c.compare(ctx, base, job{binary: switched.binary, env: setting.Env(len(sites))}, false)
		if err != nil {
			return err
		}
		// If the switches changed the output, they may have hidden the bug.
		if hidden := !c.varies && base.runs[0].masked() != c.plain.masked(); outcome != changed && (!hidden || a.Evidence != bug.Seen) {
			a.outcome, a.cured = outcome, cured
		}
	}
	return nil
}

// variant is the program with some files changed. It has no binary if it does not compile.
type variant struct {
	files  map[string][]byte
	binary string
}

func (c *court) buildAll(ctx context.Context, variants ...*variant) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, v := range slices.DeleteFunc(variants, func(v *variant) bool { return v.binary != "" }) {
		group.Go(func() error {
			binary, _, err := c.build(ctx, v.files, "")
			if errors.As(err, new(*CompileError)) || errors.As(err, new(*load.BuildError)) {
				return nil
			}
			v.binary = binary
			return err
		})
	}
	return group.Wait()
}

// hear builds each cure just as it is shown, and runs it.
func (c *court) hear(ctx context.Context, cases []*accusation) error {
	metered, variants := &variant{binary: c.plainBinary}, []*variant{}
	for _, a := range cases {
		if variants = append(variants, &a.variant); c.censusFor(a.Cure) != nil {
			metered = &variant{files: map[string][]byte{c.main.Path: load.Apply(c.main.Source, c.censusFor(a.Cure))}}
		}
	}
	err := c.buildAll(ctx, append(variants, metered)...)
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
	if c.runs >= MaxRuns || c.spent > 2*c.timeout {
		return run{}, errLimit
	}
	j.timeout = 2*time.Second + 5*c.plain.took
	r, err := c.execute(ctx, j)
	c.spent += r.took
	return r, err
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
