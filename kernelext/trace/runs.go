package trace

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/kernelext/trace/internal/hooks"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
	"github.com/slicelab/slicelab/sim"
)

// observation is the two runs that every trace has.
type observation struct {
	plainBinary   string
	plain, traced program.Run
	hooked        *hooks.Traced
	sightings     []bug.Sighting
}

// observe builds the two programs side by side. They run one after the other, since they may share files and ports.
func observe(ctx context.Context, p *program.Program, x *program.Runner, r *Result) (o observation, err error) {
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		if o.plainBinary, _, err = p.BuildPlain(groupCtx); err == nil {
			o.plain, err = x.Run(groupCtx, program.Job{Binary: o.plainBinary})
		}
		return err
	})
	group.Go(func() (err error) {
		o.hooked, err = hooks.Build(groupCtx, p, hooks.Config{Target: r.Target, From: r.From})
		return err
	})
	if err := cmp.Or(group.Wait(), p.CheckTestsRan(o.plain)); err != nil {
		return o, err
	}
	r.Affected, r.AffectedAt = lines(o.hooked.Affected)
	l := listener{result: r, hooked: o.hooked, elems: map[string]sim.Elem{}, known: map[probe.Key]int{}}
	if o.traced, err = follow(ctx, x, &l); err != nil {
		return o, err
	}
	o.sightings = slices.Concat(l.sightings, o.reportedRaces(p, r.Steps))
	return o, nil
}

func follow(ctx context.Context, x *program.Runner, l *listener) (traced program.Run, err error) {
	events, eventsIn, err := os.Pipe()
	if err != nil {
		return traced, err
	}
	answersOut, answers, err := os.Pipe()
	if err != nil {
		return traced, errors.Join(err, events.Close(), eventsIn.Close())
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		// A hook reads variables without the program's locks, which the race detector would report.
		env := []string{"GORACE=" + os.Getenv("GORACE") + " report_bugs=0"}
		traced, err = x.Run(ctx, program.Job{Binary: l.hooked.Binary, Debug: "gcshrinkstackoff=1", Env: env, Files: []*os.File{eventsIn, answersOut}})
		return err
	})
	err = errors.Join(l.listen(ctx, events, answers), events.Close(), answers.Close(), group.Wait())
	return traced, err
}

// reportedRaces turns what the race detector printed in the plain run into sightings.
func (o *observation) reportedRaces(p *program.Program, steps []Step) (sightings []bug.Sighting) {
	statementAt := func(at Place) ast.Node {
		for site, n := range o.hooked.Nodes {
			if o.hooked.Places[site] == at && p.PlaceOf(n.Pos()) == at {
				return n
			}
		}
		return nil
	}
	for _, race := range p.Races(o.plain) {
		step := slices.IndexFunc(steps, func(s Step) bool { return s.Place() == race[0] && s.Kind != "paused" && s.Kind != "call" })
		if n, other := statementAt(race[0]), statementAt(race[1]); n != nil {
			sightings = append(sightings, bug.Sighting{Sighting: probe.Sighting{What: probe.RaceReported, Step: step}, Node: n, OtherNode: cmp.Or(other, n)})
		}
	}
	return sightings
}

// forcedARace reports whether the traced run had a schedule of slicelab's choosing.
func (o *observation) forcedARace() bool {
	return slices.ContainsFunc(o.sightings, func(s bug.Sighting) bool { return s.What == probe.Raced })
}

func (o *observation) conclude(r *Result, verbatim bool) {
	shown, other := o.plain, o.traced
	if r.Source == sim.Simulated {
		shown, other = o.traced, o.plain
	}
	r.Output, r.Limit, r.Moves, r.ForcedRace = shown.Output, string(cmp.Or(shown.Stopped, other.Stopped)), o.hooked.Moves, o.forcedARace()
	switch {
	case o.plain.Stopped != "" && o.traced.Stopped != "":
		r.StoppedRun = "both"
	case o.plain.Stopped != "":
		r.StoppedRun = "untraced"
	case o.traced.Stopped != "":
		r.StoppedRun = "traced"
	case program.Masked(shown.Output) != program.Masked(other.Output), verbatim && shown.Stdout+shown.Panic != other.Stdout+other.Panic:
		r.Other = &other.Output
	}
	switch {
	case r.From != "" && len(r.Steps) == 0:
		r.Gaps = append(r.Gaps, "unreached")
	case o.traced.Stopped != "":
		o.endWith(r, "stopped")
	case o.traced.Panic != "":
		o.endWith(r, "panic")
	}
}

// endWith makes the last step say how the program ended. Where the probe had no
// chance to record one, it repeats the step before.
func (o *observation) endWith(r *Result, kind string) {
	last := Step{File: r.File, Line: 1, Func: "init", Contents: inspect.Contents{Headers: []inspect.Header{}, Arrays: []inspect.Array{}}}
	// Other goroutines go on for a moment after one has panicked.
	if i := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Kind == kind }); i >= 0 && len(r.Steps)-i < 2*probe.MaxGoroutines {
		last, r.Steps = r.Steps[i], r.Steps[:i]
	} else if n := len(r.Steps); n > 0 {
		last = r.Steps[n-1]
		last.Appends, last.Folded, last.Uncounted, last.Stale = nil, 0, false, true
	}
	if last.Kind = kind; o.traced.PanicLine > 0 {
		last.File, last.Line = o.traced.PanicFile, o.traced.PanicLine
	}
	// A deferred function may have run since the panic.
	var funcs []string
	for site, at := range o.hooked.Places {
		if at == last.Place() {
			funcs = append(funcs, o.hooked.Plan.Sites[site].Func)
		}
	}
	if len(funcs) > 0 && !slices.Contains(funcs, last.Func) {
		last.Func = funcs[0]
	}
	last.Stdout, last.Stderr = int64(len(o.traced.Stdout)), int64(len(o.traced.Stderr))
	r.Steps = append(r.Steps, last)
}
