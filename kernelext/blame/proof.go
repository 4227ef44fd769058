package blame

import (
	"math/bits"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/bug/intent"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

const (
	// rounds is how often a test must fail without a diff, and pass with it. With the
	// runs before those, a test that fails at random is blamed less than once in 10,000.
	rounds = 6
	// A test that fails only now and then runs as often with the diff as without, until
	// it has failed this many times. If the diff did nothing, each failure would as
	// likely come with it, so luck puts them all on the other side once in 2¹⁴.
	enoughFailures = 14
	maxRounds      = 300
)

// proof is the evidence that some fixes put a test right. If it has an Excuse, nothing was proven.
type proof struct {
	Finding // as far as it is the same for each of the fixes
	fixes   []*cure.Site
	test    string
	stress  trial.Launch
	event   *freedom.Event // if a freedom was used
}

// prove builds the tests with the diff itself, and no switch in its place.
func (s *search) prove(fixes []*cure.Site) (p proof, verdict Verdict) {
	s.report(Proving, s.name)
	p = proof{Finding{Latent: s.latent}, fixes, s.name, s.stress, s.eventIn(s.base.Outcome)}
	if s.latent && p.event == nil && s.countsAllocations(s.name) {
		return p, NoCure // the fix only makes up for an allocation that spare capacity saved
	}
	if p.Excuse = s.excuse(p); p.Excuse != "" {
		return p, blamed
	}
	if verdict := s.alternate(&p); verdict != blamed {
		return p, verdict
	}
	p.Outdated = s.broken(fixes)
	if s.err() != nil || slices.ContainsFunc(p.Outdated, func(test string) bool { return !s.mayOutdate(test, fixes) }) {
		return p, NoCure
	}
	return p, blamed
}

// alternate runs the test with and without the diff in the Thue–Morse order, which has
// no period that a test's own state, such as a counter in a file, could fall in with.
func (t *suspect) alternate(p *proof) Verdict {
	needed := rounds
	if t.repeats > 0 {
		needed, p.Failures, p.Odds = enoughFailures, enoughFailures, 1<<enoughFailures
	}
	for i := 0; needed > 0 || i%2 == 1; i++ {
		cured := bits.OnesCount(uint(i))%2 == 0
		l := t.stress
		if cured {
			l.Diffs = p.fixes
		}
		passes := t.once(l).passes
		switch p.Rounds = i/2 + 1; {
		case cured && !passes && i == 0: // perhaps the diff does not do what its switch did
			return NoCure
		case cured && !passes, !cured && passes && t.repeats == 0, p.Rounds > maxRounds:
			return Flaky
		case !passes:
			needed--
		}
	}
	return blamed
}

// excuse returns why the sharing seems to be meant, if it does. Only a comment on the line can answer for a
// test that fails, or for a race or a loop. The others answer for a caller who could have known.
func (t *suspect) excuse(p proof) string {
	switch {
	case !slices.ContainsFunc(p.fixes, func(s *cure.Site) bool { return !s.Accepted }):
		return "accepted"
	case p.event == nil || p.event.Freedom == caller.Meeting || p.event.Freedom == caller.Range:
		return ""
	}
	comments := xslices.Map(p.fixes, func(s *cure.Site) string { return s.Doc })
	for _, comment := range append(comments, t.Points.All[p.event.Point].Docs()...) {
		admits := intent.AdmitsSharing.In(comment) ||
			p.event.Freedom == caller.Argument && intent.ChangesArgument.In(comment)
		if intent.PromisesCopy.In(comment) {
			break
		} else if admits {
			return "documented"
		}
	}
	if p.event.Freedom == caller.Piece && p.fixes[0].ReturnsPartOfArgument() {
		return "returned"
	}
	return ""
}
