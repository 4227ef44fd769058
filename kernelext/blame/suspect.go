package blame

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// stress is what makes a bug show.
type stress struct {
	trial.Launch
	freedom *caller.Freedom // if one is used
}

func asWritten() stress { return stress{} }

func withSpare(appends []*cure.Site) stress {
	return stress{Launch: trial.Launch{Version: trial.Version{Level: trial.Switched}, Switches: cure.Setting{Spare: appends}}}
}

func withFreedom(f *caller.Freedom, r *trial.Runner, doors ...*freedom.Door) stress {
	s := stress{freedom: f}
	s.Level, s.Caller = trial.Watched, freedom.Setting{Freedoms: []*caller.Freedom{f}, Doors: doors, Apart: f == caller.Argument}
	if f.NeedsRoom {
		s.Switches.Spare = r.Sites
	}
	return s
}

// suspect is a test that goes wrong under some stress, and the means to run it again.
type suspect struct {
	suite  *suite
	name   string
	first  *trial.Outcome // the run in which it failed, if it did
	stress stress
	latent bool // it passes as written

	// What counts as going wrong, beside failing.
	harm       *freedom.Harm // this is seen
	alike      []*suspect    // the other tests in which it was
	expectsBug bool          // an example's output is wrong as it stands, so only its changing with capacity counts
	repeats    int           // it fails only now and then, so it must pass this many more times

	inCompany bool // it fails only after other tests, so they run too
	limits    run.Limits
	err       error // once set, nothing more runs

	known  [][]*cure.Site // the cures of other tests
	proofs []proof
	tried  int
}

func (s *suite) suspect(name string, first *trial.Outcome) *suspect {
	return &suspect{suite: s, name: name, first: first, limits: s.limits}
}

// watchFor makes the test a witness of one harm.
func (t *suspect) watchFor(seen freedom.Sighting) {
	f := caller.All[slices.IndexFunc(caller.All, func(f *caller.Freedom) bool { return f.Name == seen.Freedom })]
	t.harm, t.stress = &seen.Harm, withFreedom(f, t.suite.runner, t.suite.runner.Doors.All[seen.Door])
	if f == caller.Room || f == caller.Argument { // a slice that was kept may be written in a call to any function
		t.stress.Caller.Others = true
	}
}

// curing returns the launch with the test's stress, and with the switches of some sites on.
func (t *suspect) curing(sites []*cure.Site) trial.Launch {
	l := t.stress.Launch
	l.Level, l.Switches.Cured = max(l.Level, trial.Switched), sites
	if t.latent && t.stress.freedom == nil { // a clip could satisfy a test that only reads a capacity
		l.Switches.Moved = xslices.Filter(sites, func(s *cure.Site) bool { return s.Kind == cure.Piece })
		l.Switches.Cured = xslices.Without(sites, l.Switches.Moved)
	}
	return l
}

// attempt runs the test until it goes wrong, or has passed often enough.
func (t *suspect) attempt(ctx context.Context, l trial.Launch) (o *trial.Outcome, passes bool) {
	o, passes = t.once(ctx, l)
	for i := 0; i < t.repeats && passes; i++ {
		o, passes = t.once(ctx, l)
	}
	return o, passes
}

func (t *suspect) passes(ctx context.Context, l trial.Launch) bool {
	_, passes := t.attempt(ctx, l)
	return passes
}

func (t *suspect) once(ctx context.Context, l trial.Launch) (o *trial.Outcome, passes bool) {
	o = t.run(ctx, l)
	ending := o.Endings[t.name]
	switch {
	case t.expectsBug:
		l.Switches.Spare = nil
		return o, (ending == run.Passed || ending == run.Failed) && t.run(ctx, l).Signature(t.name, false) == o.Signature(t.name, false)
	case t.harm != nil:
		_, harmed := t.sighting(o)
		return o, !harmed && (ending == run.Passed || ending == run.Failed && t.mayOutdate(t.name, l.Switches.Cured, l.Diffs))
	}
	return o, ending == run.Passed
}

// sighting returns what a run showed of the test's freedom.
func (t *suspect) sighting(o *trial.Outcome) (best freedom.Sighting, ok bool) {
	for _, seen := range o.Seen {
		wanted := t.stress.freedom != nil && seen.Freedom == t.stress.freedom.Name && !seen.Meant && (t.harm == nil || seen.Harm == *t.harm)
		if wanted && (!ok || best.Empty) {
			best, ok = seen, true
		}
	}
	return best, ok
}

// mayOutdate reports whether a test that some cures fail only shows that it expects the bug.
// A clipped append changes what an example prints only if two slices wrote over each other.
func (t *suspect) mayOutdate(test string, cures ...[]*cure.Site) bool {
	sites := slices.Concat(cures...)
	return isExample(test) && t.stress.freedom != caller.Argument && len(sites) > 0 && !slices.ContainsFunc(sites, func(s *cure.Site) bool { return s.Kind != cure.Append })
}

// run returns, after an error, an outcome in which nothing ran.
func (t *suspect) run(ctx context.Context, l trial.Launch) *trial.Outcome {
	s, test := t.suite, run.TopLevel(t.name)
	switch l.Limits = t.limits; {
	case t.inCompany:
		l.Except = s.allBut(append([]string{test}, s.passing...)...)
	case strings.Contains(s.runner.Flags.Value("run"), "/"): // the user's choice of subtests must stand
		l.Except = s.allBut(test)
	default:
		l.Only = []string{test}
	}
	if t.err == nil {
		var o *trial.Outcome
		if o, t.err = s.runner.Run(ctx, s.pkg, l); t.err == nil {
			return o
		}
	}
	return &trial.Outcome{Transcript: &run.Transcript{}}
}

// reproduces returns a run in which the test goes wrong again: alone, or else in company.
func (t *suspect) reproduces(ctx context.Context) (*trial.Outcome, bool) {
	t.inCompany = t.name == run.OutsideTests
	o, passes := t.attempt(ctx, t.stress.Launch)
	if passes && len(t.suite.tests) > 1 {
		t.inCompany = true
		o, passes = t.attempt(ctx, t.stress.Launch)
	}
	return o, !passes
}

// isSteady repeats a run, for as long as that is cheap, and reports whether it always ends one way.
func (t *suspect) isSteady(ctx context.Context, l trial.Launch, passes bool, times int) bool {
	const enough = 3 * time.Second
	for i, start := 0, time.Now(); i < times && time.Since(start) < enough; i++ {
		if t.passes(ctx, l) != passes {
			return false
		}
	}
	return true
}

func (t *suspect) describe(name string) Test {
	if t.first == nil {
		return Test{Package: t.suite.pkg.PkgPath, Name: name, Ended: string(run.Passed)}
	}
	ended := t.first.Endings[name]
	if slices.ContainsFunc(t.first.Family(name), func(name string) bool { return t.first.Endings[name] == run.Crashed }) {
		ended = run.Crashed
	}
	return Test{t.suite.pkg.PkgPath, name, string(ended), t.first.Excerpt(name, t.suite.runner.Module.Root)}
}

func (t *suspect) unexplained(verdict Verdict) Unexplained {
	u := Unexplained{Test: t.describe(t.name), Verdict: verdict}
	if verdict == NoCure {
		u.Tried = t.tried
	}
	return u
}
