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
	"github.com/slicelab/slicelab/kernelext/trace/internal/trial"
	"github.com/slicelab/slicelab/sim"
)

// twoRuns is the two runs that every trace has.
type twoRuns struct {
	plainBinary   string
	plain, traced program.Run
	hooked        *hooks.Traced
	observations  []bug.Observation
}

// observe builds the two programs side by side. They run one after the other, since they may share files and ports.
func observe(ctx context.Context, p *program.Program, x *program.Runner, r *Result) (o twoRuns, err error) {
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
	l := newListener(r, o.hooked)
	if o.traced, err = follow(ctx, x, l); err != nil {
		return o, err
	}
	if o.traced.Stopped != "" {
		r.StoppedIn = o.hooked.Places[l.loop]
	}
	o.observations = slices.Concat(l.observations, o.reportedRaces(p, r.Steps))
	return o, nil
}

// maxRetraces is the most cures with which a program is traced again.
const maxRetraces = 2

// removeEffects traces the program again with the cure of a finding, if there are other findings.
// What is then no longer observed was an effect of that bug.
func removeEffects(ctx context.Context, p *program.Program, x *program.Runner, r Result, cases []*trial.Case) {
	for _, cause := range cases[:min(len(cases), maxRetraces)] {
		isOther := func(c *trial.Case) bool { return c != cause && c.Verdict == trial.Finding && !c.Removed }
		isProved := cause.Verdict == trial.Finding && !cause.Removed && cause.Outcome == trial.Changed
		if !isProved || !slices.ContainsFunc(cases, isOther) || r.Concurrent() || x.Runs >= MaxRuns {
			continue
		}
		hooked, err := hooks.Build(ctx, p, hooks.Config{Target: r.Target, From: r.From, Cure: cause.Cure.Edits})
		if err != nil { // the cure may replace what a hook needs, and the findings then stand
			continue
		}
		l := newListener(&Result{Target: r.Target}, hooked)
		if cured, err := follow(ctx, x, l); err == nil && cured.Stopped == "" && !cured.Failed() {
			for _, c := range cases {
				_, recurs := l.known[c.Cause.Key()]
				c.Removed = c.Removed || !recurs && c != cause && !slices.Contains(cause.Alike, c)
			}
		}
	}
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
		traced, err = x.Run(ctx, program.Job{Binary: l.hooked.Binary,
			Debug: "gcshrinkstackoff=1", Env: env, Files: []*os.File{eventsIn, answersOut}})
		return err
	})
	err = errors.Join(l.listen(ctx, events, answers), events.Close(), answers.Close(), group.Wait())
	return traced, err
}

// reportedRaces turns what the race detector printed in the plain run into observations.
func (o *twoRuns) reportedRaces(p *program.Program, steps []Step) (observations []bug.Observation) {
	statementAt := func(at Place) ast.Node {
		for site, n := range o.hooked.Nodes {
			if o.hooked.Places[site] == at && p.PlaceOf(n.Pos()) == at {
				return n
			}
		}
		return nil
	}
	for _, race := range p.Races(o.plain) {
		step := slices.IndexFunc(steps, func(s Step) bool {
			return s.Place() == race[0] && s.Kind != "paused" && s.Kind != "call"
		})
		if n, other := statementAt(race[0]), statementAt(race[1]); n != nil {
			observations = append(observations,
				bug.Observation{Observation: probe.Observation{What: probe.RaceReported, Step: step},
					Node: n, OtherNode: cmp.Or(other, n)})
		}
	}
	return observations
}

// forcedARace reports whether the traced run had a schedule of slicelab's choosing.
func (o *twoRuns) forcedARace() bool {
	return slices.ContainsFunc(o.observations, func(s bug.Observation) bool { return s.What == probe.Raced })
}

func (o *twoRuns) conclude(r *Result, verbatim bool) {
	shown, other := o.plain, o.traced
	if r.Source == sim.Simulated {
		shown, other = o.traced, o.plain
	}
	r.Output, r.Limit, r.Moves, r.ForcedRace = shown.Output, string(cmp.Or(shown.Stopped,
		other.Stopped)), o.hooked.Moves, o.forcedARace()
	switch {
	case o.plain.Stopped != "" && o.traced.Stopped != "":
		r.StoppedRun = "both"
	case o.plain.Stopped != "":
		r.StoppedRun = "untraced"
	case o.traced.Stopped != "":
		r.StoppedRun = "traced"
	case program.Masked(shown.Output) != program.Masked(other.Output), verbatim &&
		shown.Stdout+shown.Panic != other.Stdout+other.Panic:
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
func (o *twoRuns) endWith(r *Result, kind string) {
	last := Step{File: r.File, Line: 1, Func: "init",
		Contents: inspect.Contents{Headers: []inspect.Header{}, Arrays: []inspect.Array{}}}
	// Other goroutines go on for a moment after one has panicked.
	if i := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Kind == kind }); i >= 0 &&
		len(r.Steps)-i < 2*probe.MaxGoroutines {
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
