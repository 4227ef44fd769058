package blame

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/bisect"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// blamed is the verdict on a test that needs no other: it has led to a finding or a note.
const blamed Verdict = ""

// investigate looks for the fixes of a test, and leaves them in t.proofs.
func (t *suspect) investigate(known findings) (verdict Verdict) {
	t.report(Searching, t.name)
	t.known = known
	hung := t.first != nil && t.first.Endings[t.name] == run.Hung
	if hung && !t.latent { // each trial that fails takes this long
		t.limits.Silence = min(t.patience(), trial.Grace)
	}
	switch {
	case t.harm != nil:
		t.investigateHarm()
	case t.latent:
		verdict = t.investigateStressed()
	default:
		verdict = t.investigateFailing()
	}
	if verdict == Flaky && freedomOf(t.stress) == "" && !hung {
		verdict = t.investigateFlaky()
	}
	if t.err() != nil {
		return Unfinished
	}
	return verdict
}

func (t *suspect) investigateFailing() Verdict {
	if _, ok := t.reproduces(); !ok {
		return Flaky
	}
	verdict := t.search()
	if verdict == Disturbed { // the switches can change which slices get a stack buffer, and so their room
		t.stress.Switches.Spare = t.Sites
		verdict = t.search()
	}
	if verdict != blamed && !t.isSteady(trial.Launch{}, false, rounds) {
		return Flaky
	}
	return verdict
}

// investigateStressed looks into a test that passes as written, and failed with
// spare capacity or once buffers were used again.
func (t *suspect) investigateStressed() Verdict {
	all, none := t.stress, t.only(nil)
	base, ok := t.reproduces()
	switch {
	case !ok:
		return Flaky
	case !t.passes(none):
		if t.dependsOn(none, trial.Launch{}) {
			return Disturbed
		}
		return Flaky
	}
	if verdict := t.searchEach(base); verdict != NoCure {
		return verdict
	}
	switch t.stress = all; {
	case !t.dependsOn(all, none):
		return Flaky
	case freedomOf(all) != "":
		return Reused
	}
	if t.expectsBug = isExample(t.name); t.expectsBug && t.searchEach(base) == blamed {
		return blamed
	}
	return Capacity
}

// searchEach looks for one bug after another, since a test may pass by luck more than once.
func (t *suspect) searchEach(base *trial.Outcome) Verdict {
	if freedomOf(t.stress) == "" && !t.isSharing(base) {
		return NoCure
	}
	verdict, untried := NoCure, t.triggers(base)
	for range maxRejections {
		triggers := bisect.Fewest(untried, func(some []int) bool { return !t.passes(t.only(some)) })
		t.stress, untried = t.only(triggers), xslices.Without(untried, triggers)
		if found := t.search(); verdict != blamed {
			verdict = found
		}
		if verdict == Disturbed { // it has just failed with those triggers
			return Flaky
		}
		if verdict == Flaky || len(untried) == 0 || t.passes(t.only(untried)) {
			break
		}
	}
	return verdict
}

// isSharing tells in a few runs whether spare capacity can have done its harm
// through sharing. If it did, it took an append in place, here or in a library.
func (t *suspect) isSharing(base *trial.Outcome) bool {
	sites := t.blamable(base.Curable)
	groups := append([][]*cure.Site{t.blamable(ofKind(cure.Append, t.Sites))}, byRank(sites)...)
	return len(sites) > 0 && slices.ContainsFunc(groups, func(group []*cure.Site) bool {
		return t.passes(t.curing(group))
	})
}

// investigateHarm looks into a harm that was seen while the test passed. Without a proof, it gives a note.
func (t *suspect) investigateHarm() {
	if site := t.likeliestSite(); site != nil && t.harm.Freedom == caller.Argument && site.IsPurpose() {
		t.harm.Excuse = cmp.Or(t.harm.Excuse, "purpose")
	}
	if t.harm.Excuse != "" {
		return
	}
	for s, tests := range t.witnesses {
		if t.harm.Freedom == caller.Argument && len(testsThat(run.Ending.Bad, s.rerun(t.stress, tests))) > 0 {
			t.harm.Excuse = "relied-on"
			return
		}
	}
	base, _ := t.reproduces()
	if t.eventIn(base) != nil && (t.harm.Freedom == caller.Meeting || base.Endings[t.name] == run.Passed) {
		t.search()
	}
}
