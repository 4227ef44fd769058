package blame

import (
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

// suspect is a test that goes wrong under some stress, and the means to run it again.
type suspect struct {
	*suite
	name   string
	first  *trial.Outcome // the run in which it failed, if it did
	stress trial.Launch
	latent bool // it passes as written

	// What counts as going wrong, beside failing.
	harm       *freedom.Event      // this is seen
	witnesses  map[*suite][]string // all the tests in which it was
	expectsBug bool                // an example already fails, so only a change with capacity counts
	repeats    int                 // it fails only now and then, so it must pass this many more times

	inCompany bool // it fails only after other tests, so they run too
	limits    run.Limits

	proofs []proof
	tried  int
}

func (s *suite) suspect(name string) *suspect {
	return &suspect{suite: s, name: name, limits: s.limits, witnesses: map[*suite][]string{}}
}

// watchFor makes the test a witness of one harm.
func (t *suspect) watchFor(e freedom.Event) { t.harm, t.stress = &e, t.withFreedom(e.Freedom, e.Point) }

// curing returns the launch with the test's stress, and with the switches of some sites on.
func (t *suspect) curing(sites []*cure.Site) trial.Launch {
	l := t.stress
	l.Level, l.Switches.Cured = max(l.Level, trial.Switched), sites
	if t.latent && freedomOf(l) == "" { // a clip could satisfy a test that only reads a capacity
		l.Switches.Moved = ofKind(cure.Piece, sites)
		l.Switches.Cured = xslices.Without(sites, l.Switches.Moved)
	}
	return l
}

// result is a run, and whether the test went right in it.
type result struct {
	*trial.Outcome
	passes bool
}

// attempt runs the test until it goes wrong, or has passed often enough.
func (t *suspect) attempt(l trial.Launch) result {
	r := t.once(l)
	for i := 0; i < t.repeats && r.passes; i++ {
		r = t.once(l)
	}
	return r
}

func (t *suspect) passes(l trial.Launch) bool { return t.attempt(l).passes }

func (t *suspect) once(l trial.Launch) result {
	o := t.run(l)
	passes, failed := o.Endings[t.name] == run.Passed, o.Endings[t.name] == run.Failed
	switch {
	case t.expectsBug:
		l.Switches.Spare = nil
		passes = (passes || failed) && o.FailsLike(t.name, t.run(l))
	case t.harm != nil:
		passes = t.eventIn(o) == nil && (passes || failed && t.mayOutdate(t.name, l.Switches.Cured, l.Diffs))
	}
	return result{o, passes}
}

// eventIn returns the last that a run showed of the test's freedom, or nil.
func (t *suspect) eventIn(o *trial.Outcome) (last *freedom.Event) {
	for _, e := range o.Seen {
		if e.Freedom == freedomOf(t.stress) && e.Excuse == "" && (t.harm == nil || e.Harm == t.harm.Harm) {
			last = &e
		}
	}
	return last
}

// mayOutdate reports whether a test that some fixes fail only shows that it expects the bug.
// A clipped append changes what an example prints only if two slices wrote over each other.
func (t *suspect) mayOutdate(test string, fixes ...[]*cure.Site) bool {
	sites := slices.Concat(fixes...)
	onlyClips := len(sites) > 0 && len(ofKind(cure.Append, sites)) == len(sites)
	return isExample(test) && freedomOf(t.stress) != caller.Argument && onlyClips
}

func ofKind(kind cure.Kind, sites []*cure.Site) []*cure.Site {
	return xslices.Filter(sites, func(s *cure.Site) bool { return s.Kind == kind })
}

func (t *suspect) run(l trial.Launch) *trial.Outcome {
	test := []string{run.TopLevel(t.name)}
	switch l.Limits = t.limits; {
	case t.inCompany:
		l.Except = xslices.Without(t.tests, append(test, t.passing...))
	case strings.Contains(t.Flags.Value("run"), "/"): // the user's choice of subtests must stand
		l.Except = xslices.Without(t.tests, test)
	default:
		l.Only = test
	}
	return t.launch(l)
}

// reproduce tries to make the test go wrong again: alone, or else in company.
func (t *suspect) reproduce() result {
	t.inCompany = t.name == run.OutsideTests
	r := t.attempt(t.stress)
	if r.passes && len(t.tests) > 1 {
		t.inCompany = true
		r = t.attempt(t.stress)
	}
	return r
}

// isSteady repeats a run, for as long as that is cheap, and reports whether it always ends one way.
func (t *suspect) isSteady(l trial.Launch, passes bool, times int) bool {
	const enough = 3 * time.Second
	for i, start := 0, time.Now(); i < times && time.Since(start) < enough; i++ {
		if t.passes(l) != passes {
			return false
		}
	}
	return true
}

// dependsOn reports whether the test always fails in one launch, and never in another.
func (t *suspect) dependsOn(failing, passing trial.Launch) bool {
	return t.isSteady(failing, false, rounds/2) && t.isSteady(passing, true, samples)
}

func (t *suspect) describe(name string) Test {
	if t.first == nil {
		return Test{Package: t.pkg.PkgPath, Name: name, Ended: string(run.Passed)}
	}
	ended := t.first.Endings[name]
	if slices.ContainsFunc(t.first.Family(name),
		func(name string) bool { return t.first.Endings[name] == run.Crashed }) {
		ended = run.Crashed
	}
	return Test{t.pkg.PkgPath, name, string(ended), t.first.Excerpt(name, t.Module.Root)}
}

func (t *suspect) isTest(u Unexplained) bool { return u.Package == t.pkg.PkgPath && u.Name == t.name }

func (t *suspect) unexplained(verdict Verdict) Unexplained {
	u := Unexplained{Test: t.describe(t.name), Verdict: verdict}
	if verdict == NoCure {
		u.Tried = t.tried
		if t.name != run.OutsideTests {
			u.Command = t.Flags.TraceCommand(t.pkg.Dir, t.name)
		}
	}
	return u
}
