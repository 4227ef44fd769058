package blame

import (
	"cmp"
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
	maxRejections   = 3   // of fixes that pass the test and then fail their proof
	maxAlternatives = 2
	siftGroups      = 32
)

// search tries fixes on one test.
type search struct {
	*suspect
	bisect   bisect.Search[*cure.Site]
	base     result       // with no fix
	reached  []*cure.Site // in any trial: a fix can let a test get further
	rejected []*cure.Site
	trials   map[string]result
}

// search looks for a fix and proves it.
func (t *suspect) search() Verdict {
	base := t.attempt(t.curing(nil))
	if base.passes {
		return Disturbed
	}
	s := &search{suspect: t, base: base, reached: base.Curable, trials: map[string]result{}}
	s.bisect.Try = s.try
	verdict := s.findAndProve()
	if t.tried = len(s.candidates()) + len(s.rejected); verdict == NoCure && !t.latent && t.harm == nil &&
		t.repeats == 0 {
		s.followSubtests()
	}
	return verdict
}

func (s *search) findAndProve() Verdict {
	for range maxRejections {
		found := s.find()
		if found == nil {
			break
		}
		p, verdict := s.prove(found)
		if verdict == blamed {
			if p.Excuse == "" && !slices.Contains(s.findings.sites(), found[0]) {
				p.Also = s.alternatives(found)
			}
			s.proofs = append(s.proofs, p)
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

func (s *search) try(sites []*cure.Site) bisect.Effect {
	a, done := s.trials[trial.Key(sites)]
	if !done {
		if s.err() != nil || len(s.trials) >= maxTrials {
			return bisect.Same
		}
		s.report(Searching, s.name)
		a = s.attempt(s.curing(sites))
		s.trials[trial.Key(sites)], s.reached = a, xslices.Union(s.reached, a.Curable)
	}
	switch {
	case a.passes:
		return bisect.Passes
	case a.FailsLike(s.name, s.base.Outcome, cmp.Or(s.first, s.base.Outcome)):
		return bisect.Same
	}
	return bisect.Differs
}

// candidates are the sites worth trying, those that a reviewer would fix first.
func (s *search) candidates() []*cure.Site {
	return s.blamable(xslices.Without(s.reached, s.rejected))
}

func bySuspicion(sites []*cure.Site) []*cure.Site {
	return slices.SortedFunc(slices.Values(sites), cure.Compare)
}

func (t *suspect) blamable(sites []*cure.Site) []*cure.Site {
	return bySuspicion(xslices.Filter(sites, t.mayBlame))
}

func (t *suspect) mayBlame(site *cure.Site) bool {
	switch {
	case !site.Curable, !t.holds(site.File, site.Expr), t.expectsBug && site.Kind != cure.Append:
		return false
	case freedomOf(t.stress) == caller.Argument && site.IsPurpose():
		return false
	case !site.File.IsTest():
		return true
	}
	// A test may misuse its own slices. To fix what it does with those of the
	// code under test would only blunt it. One that passes has no bug to answer for.
	ownMistake := !site.Received && (site.Kind == cure.Append || site.Kind == cure.InPlace)
	return !t.latent && (ownMistake || site.Kind == cure.Borrowed)
}

func (s *search) find() []*cure.Site {
	for _, f := range s.findings { // one bug often fails many tests
		if known := f.fixes; len(xslices.Without(known, s.candidates())) == 0 && s.try(known) == bisect.Passes {
			return s.bisect.Shrink(known)
		}
	}
	kinds := freedoms[freedomOf(s.stress)]
	for _, kind := range kinds {
		if found := s.findAmong(func(site *cure.Site) bool { return site.Kind == kind }); found != nil {
			return found
		}
	}
	for _, inTest := range []bool{false, true} {
		wanted := func(site *cure.Site) bool { return kinds == nil && site.File.IsTest() == inTest }
		if found := s.findAmong(wanted); found != nil {
			return found
		}
	}
	return nil
}

// findAmong goes through the ranks in turn, so that the best site is found, and
// the fixes that often break code do not hide those that seldom do.
func (s *search) findAmong(wanted func(*cure.Site) bool) []*cure.Site {
	among := func() []*cure.Site { return xslices.Filter(s.candidates(), wanted) }
	for _, rank := range byRank(among()) {
		if found := s.bisect.Find(rank); found != nil {
			return found
		}
	}
	if found := s.bisect.Together(among()); found != nil || s.harm != nil { // no message hides a harm
		return found
	}
	return s.bisect.Sift(xslices.Without(among(), ofKind(cure.Append, among())), siftGroups)
}

func byRank(sorted []*cure.Site) [][]*cure.Site {
	return xslices.GroupBy(sorted, func(site *cure.Site) string { return strconv.Itoa(site.Rank) })
}

// alternatives finds other single sites that would do, as far as plain bisection can.
func (s *search) alternatives(found []*cure.Site) (also []Site) {
	if len(found) > 1 || s.base.Endings[s.name] == run.Hung || s.repeats > 0 {
		return nil
	}
	rest := xslices.Filter(s.candidates(), func(site *cure.Site) bool {
		return !onLineOf(found[0])(site) && site.Kind != cure.Passed && site.File.IsTest() == found[0].File.IsTest()
	})
	var others []*cure.Site
	for _, rank := range byRank(rest) {
		if len(others) < maxAlternatives && s.try(rank) == bisect.Passes {
			if other := s.bisect.Shrink(rank); len(other) == 1 && !slices.ContainsFunc(others, onLineOf(other[0])) {
				others, also = append(others, other...), append(also, describe(other[0]))
			}
		}
	}
	return also
}

func onLineOf(a *cure.Site) func(*cure.Site) bool {
	return func(b *cure.Site) bool { return a.File == b.File && a.Line == b.Line }
}

// followSubtests follows up those that some trial made pass, in a test that also fails for another reason.
func (s *search) followSubtests() {
	whole := s.name
	for _, name := range s.base.Family(whole) {
		cured := false
		for key, a := range s.trials { // judge each trial by this subtest alone
			a.passes = a.Endings[name] == run.Passed
			s.trials[key], cured = a, cured || a.passes
		}
		explained := slices.ContainsFunc(s.proofs,
			func(p proof) bool { return strings.HasPrefix(name+"/", p.test+"/") })
		if name != whole && cured && !explained && s.base.Endings[name].Bad() && s.first.Endings[name].Bad() {
			s.name = name
			s.findAndProve()
		}
	}
	s.name = whole
}
