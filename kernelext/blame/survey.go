package blame

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// survey is what three runs of a suite show: as written, with spare capacity, and
// with a caller who uses every freedom. If it shows nothing, no more runs.
type survey struct {
	suite                   *suite
	failing, lucky, spoiled []*suspect
	grown                   []*cure.Site
	seen                    []freedom.Sighting
}

// takeSurveys alters only the packages in which a test ran as written. With
// go test's -run, most have none.
func takeSurveys(ctx context.Context, runner *trial.Runner, progress *progress, surveys []*survey) error {
	sideBySide := func(step func(*survey, context.Context) error) error {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runner.Flags.SideBySide())
		for _, v := range surveys {
			group.Go(func() error { return step(v, ctx) })
		}
		return group.Wait()
	}
	if err := sideBySide((*survey).runAsWritten); err != nil {
		return err
	}
	var ran []*packages.Package
	for _, v := range surveys {
		if len(v.suite.passing)+len(v.failing) > 0 {
			ran = append(ran, v.suite.pkg)
		}
	}
	progress.report(Progress{Stage: Building})
	if err := runner.BuildAltered(ctx, ran); err != nil {
		return err
	}
	return sideBySide((*survey).runStressed)
}

func (v *survey) runAsWritten(ctx context.Context) error {
	s := v.suite
	s.report(Testing, "")
	return s.runner.Sweep(ctx, s.pkg, trial.Launch{Except: s.scope.unreached[s.pkg.Dir], Limits: run.Limits{Silence: s.patience}}, func(o *trial.Outcome) {
		s.tests = xslices.Union(s.tests, o.Tests(func(run.Ending) bool { return true }))
		s.passing = append(s.passing, o.Tests(func(e run.Ending) bool { return e == run.Passed })...)
		s.limits = o.Widen(s.limits)
		v.failing = append(v.failing, v.newSuspects(o, asWritten())...)
	})
}

func (v *survey) runStressed(ctx context.Context) error {
	s := v.suite
	if len(s.passing) == 0 {
		return nil
	}
	s.report(Stressing, "")
	stress := withSpare(s.runner.Sites)
	err := s.sweep(ctx, stress.Launch, s.passing, func(o *trial.Outcome) {
		v.grown = xslices.Union(v.grown, o.Grown)
		v.lucky = append(v.lucky, v.newSuspects(o, stress)...)
	})
	if err != nil || len(s.runner.Doors.All) == 0 {
		return err
	}
	return v.useFreedoms(ctx)
}

// useFreedoms tries all at once. A test that then fails may only mind being watched,
// so it runs again with each freedom that has spoilt something, alone.
func (v *survey) useFreedoms(ctx context.Context) error {
	s := v.suite
	s.report(Calling, "")
	all := withFreedom(caller.Room, s.runner, s.runner.Doors.All...)
	all.Caller.Freedoms, all.Switches.Spare = caller.All, s.runner.Sites
	var failed []string
	err := s.sweep(ctx, all.Launch, s.passing, func(o *trial.Outcome) {
		v.seen, failed = append(v.seen, o.Seen...), append(failed, o.Tests(run.Ending.Bad)...)
	})
	for _, f := range caller.All {
		if err == nil && f.Spoils && slices.ContainsFunc(v.seen, func(seen freedom.Sighting) bool { return seen.Freedom == f.Name }) {
			stress := withFreedom(f, s.runner, s.runner.Doors.All...)
			err = s.sweep(ctx, stress.Launch, xslices.Filter(failed, func(name string) bool { return !s.countsAllocations(name) }), func(o *trial.Outcome) {
				v.spoiled = append(v.spoiled, v.newSuspects(o, stress)...)
			})
		}
	}
	return err
}

func (v *survey) newSuspects(o *trial.Outcome, under stress) (all []*suspect) {
	for _, name := range o.Tests(run.Ending.Bad) {
		if !slices.ContainsFunc(v.failing, func(t *suspect) bool { return t.name == name }) {
			t := v.suite.suspect(name, o)
			t.stress, t.latent = under, under.Level != trial.Plain
			all = append(all, t)
		}
	}
	return all
}

func count(r *Result, surveys []*survey) {
	var grown []*cure.Site
	for _, v := range surveys {
		grown = xslices.Union(grown, v.grown)
		r.Passed += len(v.suite.passing)
		r.Failed += len(v.failing)
		r.Doors = len(v.suite.runner.Doors.All)
	}
	r.Grown = len(grown)
}

// suspects puts the plainest evidence first, since a site is reported for the first that leads to it.
func suspects(surveys []*survey) []*suspect {
	var failing, lucky, spoiled []*suspect
	for _, v := range surveys {
		failing, lucky, spoiled = append(failing, v.failing...), append(lucky, v.lucky...), append(spoiled, v.spoiled...)
	}
	return slices.Concat(failing, lucky, spoiled, harmed(surveys))
}

// harmed returns a suspect for each harm that was seen, unless some call showed that it is meant.
func harmed(surveys []*survey) (all []*suspect) {
	first, meant := map[freedom.Harm]*suspect{}, map[freedom.Harm]bool{}
	for _, v := range surveys {
		for _, seen := range v.seen {
			if meant[seen.Harm] = meant[seen.Harm] || seen.Meant; seen.Picture == nil || !slices.Contains(v.suite.passing, seen.Test) {
				continue
			}
			t := v.suite.suspect(seen.Test, nil)
			t.latent = true
			if t.watchFor(seen); first[seen.Harm] == nil {
				first[seen.Harm], all = t, append(all, t)
			} else if seen.Test != first[seen.Harm].name || v.suite != first[seen.Harm].suite {
				first[seen.Harm].alike = append(first[seen.Harm].alike, t)
			}
		}
	}
	return slices.DeleteFunc(all, func(t *suspect) bool { return meant[*t.harm] })
}
