package blame

import (
	"context"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/bisect"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// blamed is the verdict on a test that needs no other: it has led to a finding or a note, or is harmless.
const blamed Verdict = ""

// investigate looks for the cures of a test, and leaves them in t.proofs.
func (t *suspect) investigate(ctx context.Context, known [][]*cure.Site) (verdict Verdict, err error) {
	t.suite.report(Searching, t.name)
	t.known = known
	hung := t.first != nil && t.first.Endings[t.name] == run.Hung
	if hung && !t.latent { // each trial that fails takes this long
		t.limits.Silence = min(t.suite.patience, trial.Grace)
	}
	switch {
	case t.harm != nil:
		verdict = t.investigateHarm(ctx)
	case t.stress.freedom != nil:
		verdict = t.investigateSpoiled(ctx)
	case t.latent:
		verdict = t.investigateLucky(ctx)
	default:
		verdict = t.investigateFailing(ctx)
	}
	if verdict == Flaky && t.stress.freedom == nil && !hung {
		verdict = t.investigateFlaky(ctx)
	}
	if t.err != nil {
		return Unfinished, t.err
	}
	return verdict, nil
}

func (t *suspect) investigateFailing(ctx context.Context) Verdict {
	if _, ok := t.reproduces(ctx); !ok {
		return Flaky
	}
	base, passes := t.attempt(ctx, t.curing(nil))
	if passes { // the hooks can change which slices get a stack buffer, and so their room
		t.stress.Switches.Spare = t.suite.runner.Sites
		base, passes = t.attempt(ctx, t.curing(nil))
	}
	verdict := Disturbed
	if !passes {
		verdict = t.search(ctx, base)
	}
	if verdict != blamed && !t.isSteady(ctx, trial.Launch{}, false, rounds) {
		return Flaky
	}
	return verdict
}

// investigateLucky looks into a test that passes as written and failed with spare capacity.
func (t *suspect) investigateLucky(ctx context.Context) Verdict {
	all, none := t.stress, withSpare(nil).Launch
	base, ok := t.reproduces(ctx)
	if !ok {
		return Flaky
	}
	if !t.passes(ctx, none) {
		if !t.isSteady(ctx, none, false, rounds/2) || !t.isSteady(ctx, trial.Launch{}, true, rounds/2) {
			return Flaky
		}
		return Disturbed
	}
	if verdict := t.searchEach(ctx, base); verdict != NoCure {
		return verdict
	}
	if t.stress = all; !t.isSteady(ctx, all.Launch, false, rounds/2) || !t.isSteady(ctx, none, true, rounds/2) {
		return Flaky
	}
	if t.expectsBug = isExample(t.name); t.expectsBug && t.searchEach(ctx, base) == blamed {
		return blamed
	}
	return Capacity
}

// searchEach looks for one bug after another, since a test may pass by luck more than once.
func (t *suspect) searchEach(ctx context.Context, base *trial.Outcome) Verdict {
	verdict, untried := NoCure, t.suite.runner.Sites
	if !t.isSharing(ctx, base) {
		return NoCure
	}
	for range maxRejections {
		triggers := bisect.Fewest(bySuspicion(base.Grown), func(sites []*cure.Site) bool { return !t.passes(ctx, withSpare(sites).Launch) })
		t.stress = withSpare(triggers)
		found := Flaky
		if base, passes := t.attempt(ctx, t.stress.Launch); !passes {
			found = t.search(ctx, base)
		}
		if verdict != blamed {
			verdict = found
		}
		untried = xslices.Without(untried, triggers)
		var passes bool
		if base, passes = t.attempt(ctx, withSpare(untried).Launch); passes || verdict == Flaky {
			break
		}
	}
	return verdict
}

// isSharing tells in a few runs whether spare capacity can have done its harm
// through sharing. If it did, it took an append in place, here or in a library.
func (t *suspect) isSharing(ctx context.Context, base *trial.Outcome) bool {
	sites := bySuspicion(t.blamable(base.Curable))
	appends := t.blamable(xslices.Filter(t.suite.runner.Sites, func(site *cure.Site) bool { return site.Kind == cure.Append && site.Curable }))
	for _, group := range append([][]*cure.Site{appends}, byRank(sites)...) {
		if len(sites) > 0 && t.passes(ctx, t.curing(group)) {
			return true
		}
	}
	return false
}

// investigateSpoiled looks into a test that failed once buffers were used again.
func (t *suspect) investigateSpoiled(ctx context.Context) Verdict {
	unspoiled := t.stress.Launch
	unspoiled.Caller = freedom.Setting{}
	base, ok := t.reproduces(ctx)
	if !ok || !t.passes(ctx, unspoiled) {
		return blamed // it minds the doors themselves, or fails at random
	}
	var doors []*freedom.Door
	for _, seen := range base.Seen {
		doors = xslices.Union(doors, t.suite.runner.Doors.All[seen.Door:seen.Door+1])
	}
	f, verdict := t.stress.freedom, Reused
	under := func(doors []*freedom.Door) stress { return withFreedom(f, t.suite.runner, doors...) }
	for i := 0; i < maxRejections && len(doors) > 0 && (i == 0 || !t.passes(ctx, under(doors).Launch)); i++ {
		t.stress = under(bisect.Fewest(doors, func(some []*freedom.Door) bool { return !t.passes(ctx, under(some).Launch) }))
		if base, passes := t.attempt(ctx, t.stress.Launch); passes || t.search(ctx, base) == blamed {
			verdict = blamed
		}
		doors = xslices.Without(doors, t.stress.Caller.Doors)
	}
	return verdict
}

// investigateHarm looks into a harm that was seen while the test passed. If any
// test needs the write, it is meant.
func (t *suspect) investigateHarm(ctx context.Context) Verdict {
	base, ok := t.reproduces(ctx)
	if _, harmed := t.sighting(base); !ok || !harmed {
		return blamed
	}
	if t.stress.freedom != caller.Meeting && base.Endings[t.name] != run.Passed {
		return blamed
	}
	for _, other := range xslices.GroupBy(t.alike, func(t *suspect) string { return t.suite.pkg.PkgPath }) {
		relies, tests := false, xslices.Map(other, func(t *suspect) string { return t.name })
		if t.stress.Caller.Apart && t.err == nil {
			t.err = other[0].suite.sweep(ctx, t.stress.Launch, tests, func(o *trial.Outcome) { relies = relies || len(o.Tests(run.Ending.Bad)) > 0 })
		}
		if relies {
			return blamed
		}
	}
	return t.search(ctx, base)
}
