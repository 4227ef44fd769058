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

// proof is the evidence that fixing some sites puts a test right.
type proof struct {
	sites, also      []*cure.Site
	test             string
	stress           trial.Launch
	event            *freedom.Event // if a freedom was used
	rounds, failures int
	outdated         []string
	excuse           string // if set, nothing was proven
}

// prove builds the tests with the diff itself, and no switch in its place.
func (t *suspect) prove(found []*cure.Site, base *trial.Outcome) (p proof, verdict Verdict) {
	t.report(Proving, t.name)
	p = proof{sites: found, test: t.name, stress: t.stress, event: t.eventIn(base)}
	if t.latent && p.event == nil && t.countsAllocations(t.name) {
		return p, NoCure // the fix only makes up for an allocation that spare capacity saved
	}
	if p.excuse = t.excuse(p); p.excuse != "" {
		return p, blamed
	}
	if verdict := t.alternate(&p); verdict != blamed {
		return p, verdict
	}
	p.outdated = t.broken(found)
	if t.err() != nil || slices.ContainsFunc(p.outdated, func(test string) bool { return !t.mayOutdate(test, found) }) {
		return p, NoCure
	}
	return p, blamed
}

// alternate runs the test with and without the diff in the Thue–Morse order, which has
// no period that a test's own state, such as a counter in a file, could fall in with.
func (t *suspect) alternate(p *proof) Verdict {
	needed := rounds
	if t.repeats > 0 {
		needed = enoughFailures
	}
	for i := 0; p.failures < needed || i%2 == 1; i++ {
		cured := bits.OnesCount(uint(i))%2 == 0
		l := t.stress
		if cured {
			l.Diffs = p.sites
		}
		_, passes := t.once(l)
		switch p.rounds = i/2 + 1; {
		case cured && !passes && i == 0: // perhaps the diff does not do what its switch did
			return NoCure
		case cured && !passes, !cured && passes && t.repeats == 0, p.rounds > maxRounds:
			return Flaky
		case !passes:
			p.failures++
		}
	}
	return blamed
}

// excuse returns why the sharing seems to be meant, if it does. Only a comment on the line can answer for a
// test that fails, or for a race or a loop. The others answer for a caller who could have known.
func (t *suspect) excuse(p proof) string {
	switch {
	case !slices.ContainsFunc(p.sites, func(s *cure.Site) bool { return !s.Accepted }):
		return "accepted"
	case p.event == nil || p.event.Freedom == caller.Meeting || p.event.Freedom == caller.Range:
		return ""
	}
	comments := xslices.Map(p.sites, func(s *cure.Site) string { return s.Doc })
	for _, comment := range append(comments, t.Points.All[p.event.Point].Docs()...) {
		admits := intent.AdmitsSharing.In(comment) || p.event.Freedom == caller.Argument && intent.ChangesArgument.In(comment)
		if intent.PromisesCopy.In(comment) {
			break
		} else if admits {
			return "documented"
		}
	}
	if p.event.Freedom == caller.Piece && p.sites[0].ReturnsPartOfArgument() {
		return "returned"
	}
	return ""
}
