package blame

import (
	"context"
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/kernelext/blame/internal/bisect"
)

const (
	maxTrials       = 500 // for one test
	maxRejections   = 3   // of cures that pass the test and then fail their proof
	maxAlternatives = 2
	siftGroups      = 32
)

// search tries cures on one suspect.
type search struct {
	*suspect
	bisect.Search[*cure.Site]
	base     *outcome // with no cure
	coarse   bool
	reached  []*cure.Site // in any trial: a cure can let a test get further
	rejected []*cure.Site
	trials   map[string]*outcome
	order    []trial
}

type trial struct {
	cured []*cure.Site
	*outcome
}

// blame looks for a cure and proves it.
func (t *suspect) blame(ctx context.Context, base *outcome) Verdict {
	if t.passes(base) {
		return Flaky
	}
	s := &search{suspect: t, base: base, reached: base.curable, trials: map[string]*outcome{}}
	s.coarse = base.signature(t.name, false) != t.first.signature(t.name, false)
	s.Try = func(sites []*cure.Site) bisect.Effect { return s.try(ctx, sites) }
	verdict := s.findAndProve(ctx, s.find)
	if t.tried = len(s.candidates()) + len(s.rejected); verdict == NoCure && !t.latent {
		s.blameSubtests(ctx)
	}
	return verdict
}

func (s *search) findAndProve(ctx context.Context, find func() []*cure.Site) Verdict {
	for range maxRejections {
		found := find()
		if found == nil {
			break
		}
		if verdict := s.prove(ctx, found); verdict != NoCure {
			if verdict == blamed {
				s.accuse(found, func() []*cure.Site { return s.alternatives(found) })
			}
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
	key := fmt.Sprint(ids(sites))
	o := s.trials[key]
	if o == nil {
		if s.err != nil || len(s.trials) >= maxTrials {
			return bisect.Same
		}
		s.report(Progress{Stage: Searching, Package: s.path, Test: s.name})
		o = s.attempt(ctx, s.switchedWith(sites))
		s.trials[key], s.order, s.reached = o, append(s.order, trial{sites, o}), union(s.reached, o.curable)
	}
	switch {
	case s.passes(o):
		return bisect.Passes
	case o.signature(s.name, s.coarse) == s.base.signature(s.name, s.coarse):
		return bisect.Same
	}
	return bisect.Differs
}

// candidates are the sites worth trying, those that a reviewer would fix first.
func (s *search) candidates() []*cure.Site {
	return slices.SortedFunc(slices.Values(filter(without(s.reached, s.rejected), s.mayBlame)), cure.Compare)
}

func (t *suspect) mayBlame(site *cure.Site) bool {
	if !site.File.IsTest() {
		return true
	}
	// A test may misuse its own slices. To cure what it does with those of the
	// code under test would only blunt it. One that passes has no bug to answer for.
	ownMistake := !site.Received && (site.Kind == cure.Append || site.Kind == cure.InPlace)
	return !t.latent && (ownMistake || site.Kind == cure.Borrowed)
}

func (s *search) find() []*cure.Site {
	for _, known := range s.culprits { // one bug often fails many tests
		if len(without(known.group, s.candidates())) == 0 && s.Try(known.group) == bisect.Passes {
			return s.Shrink(known.group)
		}
	}
	inTests := func(site *cure.Site) bool { return site.File.IsTest() }
	if found := s.findAmong(func(site *cure.Site) bool { return !inTests(site) }); found != nil {
		return found
	}
	return s.findAmong(inTests)
}

// findAmong goes through the ranks in turn, so that the best site is found, and
// the cures that often break code do not hide those that seldom do.
func (s *search) findAmong(wanted func(*cure.Site) bool) []*cure.Site {
	among := func() []*cure.Site { return filter(s.candidates(), wanted) }
	for _, rank := range byRank(among()) {
		if found := s.Find(rank); found != nil {
			return found
		}
	}
	if found := s.Together(among()); found != nil {
		return found
	}
	return s.Sift(filter(among(), func(site *cure.Site) bool { return site.Kind != cure.Append }), siftGroups)
}

func byRank(sorted []*cure.Site) (ranks [][]*cure.Site) {
	for i, site := range sorted {
		if i == 0 || site.Rank() != sorted[i-1].Rank() {
			ranks = append(ranks, nil)
		}
		ranks[len(ranks)-1] = append(ranks[len(ranks)-1], site)
	}
	return ranks
}

// alternatives finds other single sites that would do, as far as plain bisection can.
func (s *search) alternatives(found []*cure.Site) (others []*cure.Site) {
	if len(found) > 1 || s.first.Endings[s.name] == run.Hung {
		return nil
	}
	rest := filter(s.candidates(), func(site *cure.Site) bool {
		return !onLineOf(found[0])(site) && site.Kind != cure.Passed && site.File.IsTest() == found[0].File.IsTest()
	})
	for _, rank := range byRank(rest) {
		if len(others) < maxAlternatives && s.Try(rank) == bisect.Passes {
			if other := s.Shrink(rank); len(other) == 1 && !slices.ContainsFunc(others, onLineOf(other[0])) {
				others = append(others, other...)
			}
		}
	}
	return others
}

func onLineOf(a *cure.Site) func(*cure.Site) bool {
	return func(b *cure.Site) bool { return a.File == b.File && a.Line == b.Line }
}

// blameSubtests follows up the subtests that some trial made pass, in a test that
// also fails for another reason.
func (s *search) blameSubtests(ctx context.Context) {
	whole := s.suspect
	for _, name := range s.base.Family(whole.name) {
		i := slices.IndexFunc(s.order, func(t trial) bool { return t.Endings[name] == run.Passed })
		if i < 0 || !s.base.Endings[name].Bad() || !whole.first.Endings[name].Bad() || s.isExplained(name) {
			continue
		}
		part := *whole
		part.name, s.suspect = name, &part
		s.findAndProve(ctx, s.find)
		whole.err = part.err
	}
	s.suspect = whole
}
