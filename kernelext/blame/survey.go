package blame

import (
	"cmp"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// takeSurveys runs each suite three times: as written, with spare capacity, and with a caller who uses every freedom.
// It alters only the packages in which a test ran as written. With go test's -run, most have none.
func (s *session) takeSurveys() {
	s.sideBySide((*suite).runAsWritten)
	var ran []*packages.Package
	for _, v := range s.suites {
		if len(v.passing)+len(v.suspects) > 0 {
			ran = append(ran, v.pkg)
		}
	}
	s.tell(Progress{Stage: Building})
	if err := s.BuildAltered(s.ctx, ran); err != nil {
		s.fail(err)
	}
	s.sideBySide((*suite).runStressed)
}

func (s *session) sideBySide(step func(*suite)) {
	var group errgroup.Group
	group.SetLimit(s.Flags.SideBySide())
	for _, v := range s.suites {
		group.Go(func() error { step(v); return nil })
	}
	_ = group.Wait() // an error goes to s.fail
}

func (s *suite) runAsWritten() {
	s.report(Testing, "")
	outcomes := s.sweep(trial.Launch{Limits: run.Limits{Silence: s.patience()}})
	s.tests, s.passing = testsThat(func(run.Ending) bool { return true }, outcomes), testsThat(passed, outcomes)
	for _, o := range outcomes {
		s.limits = o.Widen(s.limits)
	}
	s.addSuspects(trial.Launch{}, outcomes)
}

// patience is how long a test as written may be silent.
func (s *session) patience() time.Duration { return s.Flags.Patience(s.options.Timeout) }

func (s *suite) runStressed() {
	s.report(Stressing, "")
	spare := withSpare(s.Sites)
	outcomes := s.rerun(spare, s.passing)
	for _, o := range outcomes {
		s.ran, s.grown = append(s.ran, o.Ran...), append(s.grown, o.Grown...)
	}
	if s.addSuspects(spare, outcomes); len(s.Points.All) > 0 {
		s.useFreedoms()
	}
}

// useFreedoms tries all at once. A test that then fails may only mind being watched,
// so it runs again with each freedom that has overwritten something, alone.
func (s *suite) useFreedoms() {
	s.report(Calling, "")
	all := withSpare(s.Sites)
	all.Level = trial.Watched
	for name := range freedoms {
		if name != caller.Reuse || s.Points.MustCopy { // or else it would only cost the other processors
			all.Caller.Freedoms = append(all.Caller.Freedoms, name)
		}
	}
	outcomes := s.rerun(all, s.passing)
	for _, o := range outcomes {
		s.ran, s.seen = append(s.ran, o.Ran...), append(s.seen, o.Seen...)
	}
	failed := slices.DeleteFunc(testsThat(run.Ending.Bad, outcomes), s.countsAllocations)
	for _, name := range []string{caller.Reuse, caller.Pool} {
		if slices.ContainsFunc(s.seen, func(e freedom.Event) bool { return e.Freedom == name }) {
			alone := s.withFreedom(name)
			s.addSuspects(alone, s.rerun(alone, failed))
		}
	}
}

func (s *suite) addSuspects(stress trial.Launch, outcomes []*trial.Outcome) {
	for _, o := range outcomes {
		for _, name := range o.Tests(run.Ending.Bad) {
			t := s.suspect(name)
			t.first, t.stress, t.latent = o, stress, stress.Level != trial.Plain
			if !slices.ContainsFunc(s.suspects,
				func(other *suspect) bool { return other.name == name && !other.latent }) {
				s.suspects = append(s.suspects, t)
			}
		}
	}
}

func (s *session) count(r *Result) {
	var grown []*cure.Site
	reached := map[string]bool{}
	function := func(site *cure.Site) string { return site.File.Name + " " + site.Func }
	for _, v := range s.suites {
		r.Passed += len(v.passing)
		r.Failed += len(xslices.Filter(v.suspects, func(t *suspect) bool { return !t.latent }))
		grown = xslices.Union(grown, v.grown)
		for _, site := range v.ran {
			reached[function(site)] = true
		}
	}
	r.Grown, r.Doors = len(grown), len(s.Points.All)
	for _, site := range s.Sites {
		if !s.holds(site.File, site.Expr) {
			continue
		}
		if r.Sites++; !reached[function(site)] && !site.File.IsTest() && site.Func != "" && s.err() == nil {
			r.Untested, reached[function(site)] = append(r.Untested, describe(site).Place), true
		}
	}
}

// suspects puts the plainest evidence first, since a line is reported for the first that leads to it.
// The last are one for each harm that was seen while a test passed.
func (s *session) suspects() (all []*suspect) {
	var harmed []*suspect
	byHarm, excuses := map[freedom.Harm]*suspect{}, map[freedom.Harm]string{}
	for _, v := range s.suites {
		all = append(all, v.suspects...)
		for _, e := range v.seen {
			if excuses[e.Harm] = cmp.Or(excuses[e.Harm], e.Excuse); e.Picture == nil ||
				!slices.Contains(v.passing, e.Test) {
				continue
			}
			if byHarm[e.Harm] == nil {
				t := v.suspect(e.Test)
				t.watchFor(e)
				t.latent, byHarm[e.Harm], harmed = true, t, append(harmed, t)
			}
			byHarm[e.Harm].witnesses[v] = append(byHarm[e.Harm].witnesses[v], e.Test)
		}
	}
	for _, t := range harmed {
		t.harm.Excuse = excuses[t.harm.Harm]
	}
	slices.SortStableFunc(all, func(a, b *suspect) int { return int(a.stress.Level - b.stress.Level) })
	return append(all, harmed...)
}
