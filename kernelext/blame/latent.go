package blame

import (
	"context"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/kernelext/blame/internal/bisect"
)

// investigateLatent looks into a test that passes as written and failed with spare capacity.
func (t *suspect) investigateLatent(ctx context.Context) Verdict {
	unstressed := t.switchedWith(nil)
	t.spare = t.sites
	if !t.reproduces(ctx, t.switchedWith(nil)) {
		return Flaky
	}
	if !t.passes(t.attempt(ctx, unstressed)) {
		if t.changesItsMind(ctx, unstressed, false, rounds/2) || t.changesItsMind(ctx, launch{binary: t.plain[t.path]}, true, rounds/2) {
			return Flaky
		}
		return Disturbed
	}
	verdict := t.blameLatent(ctx)
	if verdict != NoCure {
		return verdict
	}
	if t.spare = t.sites; t.changesItsMind(ctx, t.switchedWith(nil), false, rounds/2) || t.changesItsMind(ctx, unstressed, true, rounds/2) {
		return Flaky
	}
	return Capacity
}

// blameLatent looks for one bug after another, since a test may pass by luck more than once.
func (t *suspect) blameLatent(ctx context.Context) Verdict {
	base := t.attempt(ctx, t.switchedWith(nil))
	if t.passes(base) {
		return Flaky
	}
	if !t.isSharing(ctx, base) {
		return NoCure
	}
	verdict, untried := NoCure, t.sites
	for range maxRejections {
		t.spare = t.triggers(ctx, base.grown)
		if found := t.blame(ctx, t.attempt(ctx, t.switchedWith(nil))); verdict != blamed {
			verdict = found
		}
		untried = without(untried, t.spare)
		t.spare = untried
		if base = t.attempt(ctx, t.switchedWith(nil)); t.passes(base) || verdict == Flaky {
			break
		}
	}
	return verdict
}

// isSharing tells in a few runs whether spare capacity can have done its harm
// through sharing. If it did, it took an append in place, here or in a library.
func (t *suspect) isSharing(ctx context.Context, base *outcome) bool {
	sites := slices.SortedFunc(slices.Values(filter(base.curable, t.mayBlame)), cure.Compare)
	appends := filter(t.sites, func(site *cure.Site) bool { return site.Kind == cure.Append && site.Curable && t.mayBlame(site) })
	return len(sites) > 0 && slices.ContainsFunc(append([][]*cure.Site{appends}, byRank(sites)...), func(sites []*cure.Site) bool {
		return t.passes(t.attempt(ctx, t.switchedWith(sites)))
	})
}

// triggers returns a few of the appends that grew, whose spare capacity is enough to break the test.
func (t *suspect) triggers(ctx context.Context, grown []*cure.Site) []*cure.Site {
	breaks := bisect.Search[*cure.Site]{Try: func(sites []*cure.Site) bisect.Effect {
		if t.passes(t.attempt(ctx, launch{binary: t.switched[t.path], setting: cure.Setting{Spare: sites}})) {
			return bisect.Same
		}
		return bisect.Passes // what is sought here is a failure
	}}
	return breaks.Shrink(slices.SortedFunc(slices.Values(grown), cure.Compare))
}
