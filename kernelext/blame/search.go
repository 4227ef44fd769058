package blame

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/bisect"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

const (
	maxTrials       = 500 // for one test
	maxRejections   = 3   // of cures that pass the test and then fail their proof
	maxAlternatives = 2
	siftGroups      = 32
)

// search tries cures on one test.
type search struct {
	test     *suspect
	bisect   bisect.Search[*cure.Site]
	base     *trial.Outcome // with no cure
	coarse   bool
	reached  []*cure.Site // in any trial: a cure can let a test get further
	rejected []*cure.Site
	trials   map[string]attempt
}

type attempt struct {
	outcome *trial.Outcome
	passes  bool
}

// search looks for a cure and proves it, given a run that went wrong with none.
func (t *suspect) search(ctx context.Context, base *trial.Outcome) Verdict {
	s := &search{test: t, base: base, reached: base.Curable, trials: map[string]attempt{}}
	s.coarse = t.first != nil && base.Signature(t.name, false) != t.first.Signature(t.name, false)
	s.bisect.Try = func(sites []*cure.Site) bisect.Effect { return s.try(ctx, sites) }
	verdict := s.findAndProve(ctx)
	if t.tried = len(s.candidates()) + len(s.rejected); verdict == NoCure && !t.latent && t.harm == nil && t.repeats == 0 {
		s.followSubtests(ctx)
	}
	return verdict
}

func (s *search) findAndProve(ctx context.Context) Verdict {
	for range maxRejections {
		found := s.find()
		if found == nil {
			break
		}
		p, verdict := s.test.prove(ctx, found, s.base)
		if verdict == blamed {
			if p.excuse == "" && !slices.ContainsFunc(s.test.known, func(known []*cure.Site) bool { return slices.Contains(known, found[0]) }) {
				p.also = s.alternatives(found)
			}
			s.test.proofs = append(s.test.proofs, p)
		}
		if verdict != NoCure {
			return verdict
		}
		s.rejected = append(s.rejected, found...)
	}
	if len(s.trials) >= maxTrials {
		return Unfinished
	}
	return NoCure
}

func (s *search) try(ctx context.Context, sites []*cure.Site) bisect.Effect {
	t := s.test
	a, done := s.trials[trial.Key(sites)]
	if !done {
		if t.err != nil || len(s.trials) >= maxTrials {
			return bisect.Same
		}
		t.suite.report(Searching, t.name)
		a.outcome, a.passes = t.attempt(ctx, t.curing(sites))
		s.trials[trial.Key(sites)], s.reached = a, xslices.Union(s.reached, a.outcome.Curable)
	}
	switch {
	case a.passes:
		return bisect.Passes
	case a.outcome.Signature(t.name, s.coarse) == s.base.Signature(t.name, s.coarse):
		return bisect.Same
	}
	return bisect.Differs
}

// candidates are the sites worth trying, those that a reviewer would fix first.
func (s *search) candidates() []*cure.Site {
	return bySuspicion(s.test.blamable(xslices.Without(s.reached, s.rejected)))
}

func bySuspicion(sites []*cure.Site) []*cure.Site {
	return slices.SortedFunc(slices.Values(sites), cure.Compare)
}

func (t *suspect) blamable(sites []*cure.Site) []*cure.Site {
	return xslices.Filter(sites, t.mayBlame)
}

func (t *suspect) mayBlame(site *cure.Site) bool {
	switch {
	case !t.suite.scope.holds(site), t.expectsBug && site.Kind != cure.Append, t.stress.freedom == caller.Argument && site.IsPurpose():
		return false
	case !site.File.IsTest():
		return true
	}
	// A test may misuse its own slices. To cure what it does with those of the
	// code under test would only blunt it. One that passes has no bug to answer for.
	ownMistake := !site.Received && (site.Kind == cure.Append || site.Kind == cure.InPlace)
	return !t.latent && (ownMistake || site.Kind == cure.Borrowed)
}

func (s *search) find() []*cure.Site {
	for _, known := range s.test.known { // one bug often fails many tests
		if len(xslices.Without(known, s.candidates())) == 0 && s.bisect.Try(known) == bisect.Passes {
			return s.bisect.Shrink(known)
		}
	}
	parts := []func(*cure.Site) bool{func(site *cure.Site) bool { return !site.File.IsTest() }, func(site *cure.Site) bool { return site.File.IsTest() }}
	if f := s.test.stress.freedom; f != nil && f.Cures != nil {
		parts = xslices.Map(f.Cures, func(kind string) func(*cure.Site) bool {
			return func(site *cure.Site) bool { return string(site.Kind) == kind }
		})
	}
	for _, part := range parts {
		if found := s.findAmong(part); found != nil {
			return found
		}
	}
	return nil
}

// findAmong goes through the ranks in turn, so that the best site is found, and
// the cures that often break code do not hide those that seldom do.
func (s *search) findAmong(wanted func(*cure.Site) bool) []*cure.Site {
	among := func() []*cure.Site { return xslices.Filter(s.candidates(), wanted) }
	for _, rank := range byRank(among()) {
		if found := s.bisect.Find(rank); found != nil {
			return found
		}
	}
	if found := s.bisect.Together(among()); found != nil || s.test.harm != nil { // no message hides a harm
		return found
	}
	return s.bisect.Sift(xslices.Filter(among(), func(site *cure.Site) bool { return site.Kind != cure.Append }), siftGroups)
}

func byRank(sorted []*cure.Site) [][]*cure.Site {
	return xslices.GroupBy(sorted, func(site *cure.Site) string { return strconv.Itoa(site.Rank()) })
}

// alternatives finds other single sites that would do, as far as plain bisection can.
func (s *search) alternatives(found []*cure.Site) (others []*cure.Site) {
	if len(found) > 1 || s.base.Endings[s.test.name] == run.Hung || s.test.repeats > 0 {
		return nil
	}
	rest := xslices.Filter(s.candidates(), func(site *cure.Site) bool {
		return !onLineOf(found[0])(site) && site.Kind != cure.Passed && site.File.IsTest() == found[0].File.IsTest()
	})
	for _, rank := range byRank(rest) {
		if len(others) < maxAlternatives && s.bisect.Try(rank) == bisect.Passes {
			if other := s.bisect.Shrink(rank); len(other) == 1 && !slices.ContainsFunc(others, onLineOf(other[0])) {
				others = append(others, other...)
			}
		}
	}
	return others
}

func onLineOf(a *cure.Site) func(*cure.Site) bool {
	return func(b *cure.Site) bool { return a.File == b.File && a.Line == b.Line }
}

// followSubtests follows up those that some trial made pass, in a test that also fails for another reason.
func (s *search) followSubtests(ctx context.Context) {
	t, whole := s.test, s.test.name
	for _, name := range s.base.Family(whole) {
		cured := slices.ContainsFunc(slices.Collect(maps.Values(s.trials)), func(a attempt) bool { return a.outcome.Endings[name] == run.Passed })
		explained := slices.ContainsFunc(t.proofs, func(p proof) bool { return strings.HasPrefix(name+"/", p.test+"/") })
		if name != whole && cured && !explained && s.base.Endings[name].Bad() && t.first.Endings[name].Bad() {
			for key, a := range s.trials {
				s.trials[key] = attempt{a.outcome, a.outcome.Endings[name] == run.Passed}
			}
			t.name = name
			s.findAndProve(ctx)
		}
	}
	t.name = whole
}
