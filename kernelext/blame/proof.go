package blame

import (
	"cmp"
	"context"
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

// proof is the evidence that curing some sites puts a test right.
type proof struct {
	sites, also      []*cure.Site
	test             string
	stress           stress
	seen             freedom.Sighting // if a freedom was used
	rounds, failures int
	outdated         []string
	excuse           string // if set, nothing was proven
}

// prove builds the tests with the diff itself, and no switch in its place.
func (t *suspect) prove(ctx context.Context, found []*cure.Site, base *trial.Outcome) (p proof, verdict Verdict) {
	t.suite.report(Proving, t.name)
	p = proof{sites: found, test: t.name, stress: t.stress}
	p.seen, _ = t.sighting(base)
	sham := t.curing(nil)
	if sham.Switches.Sham = found; t.passes(ctx, sham) {
		return p, NoCure // the test counts the cure's allocation, or is flaky
	}
	if p.excuse = t.excuse(p); p.excuse != "" {
		return p, blamed
	}
	if verdict := t.alternate(ctx, &p); verdict != blamed || t.err != nil {
		return p, cmp.Or(verdict, NoCure)
	}
	p.outdated, t.err = t.suite.broken(ctx, found)
	if t.err != nil || slices.ContainsFunc(p.outdated, func(test string) bool { return !t.mayOutdate(test, found) }) {
		return p, NoCure
	}
	return p, blamed
}

// alternate runs the test with and without the diff in the Thue–Morse order, which has
// no period that a test's own state, such as a counter in a file, could fall in with.
func (t *suspect) alternate(ctx context.Context, p *proof) Verdict {
	needed := rounds
	if t.repeats > 0 {
		needed = enoughFailures
	}
	for i := 0; (p.failures < needed || i%2 == 1) && t.err == nil; i++ {
		cured := bits.OnesCount(uint(i))%2 == 0
		l := t.stress.Launch
		if cured {
			l.Diffs = p.sites
		}
		_, passes := t.once(ctx, l)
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

// excuse returns why a comment answers for the sharing, if one does. A function's
// comment cannot answer for a test that fails, only for a caller who has not read it.
func (t *suspect) excuse(p proof) string {
	if !slices.ContainsFunc(p.sites, func(s *cure.Site) bool { return !s.Accepted }) {
		return "accepted"
	}
	if p.stress.freedom == nil || p.stress.freedom == caller.Meeting {
		return ""
	}
	comments := append(xslices.Map(p.sites, func(s *cure.Site) string { return s.Doc }), t.suite.runner.Doors.All[p.seen.Door].Doc)
	for _, comment := range comments {
		admits := intent.AdmitsSharing.In(comment) || p.stress.freedom == caller.Argument && intent.ChangesArgument.In(comment)
		if admits && !intent.PromisesCopy.In(comment) {
			return "documented"
		}
	}
	return ""
}
