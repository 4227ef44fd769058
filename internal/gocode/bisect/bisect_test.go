package bisect

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// world is a test that passes with all of cures and none of breakers.
type world struct {
	cures, breakers []int
	silent          bool // whether a breaker leaves the failure as it was
	tries           int
}

func (w *world) try(changes []int) Effect {
	w.tries++
	has := func(c int) bool { return slices.Contains(changes, c) }
	switch broken := slices.ContainsFunc(w.breakers, has); {
	case broken && !w.silent:
		return Differs
	case broken || slices.ContainsFunc(w.cures, func(c int) bool { return !has(c) }):
		return Same
	}
	return Passes
}

func TestFindsTheCuresInFewTries(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		n, cures, breakers := 8+random.IntN(2000), 1+random.IntN(2), random.IntN(4)
		changes := random.Perm(n)
		chosen := random.Perm(n)
		w := &world{cures: chosen[:cures], breakers: chosen[cures:][:breakers]}
		s := Search[int]{Try: w.try}
		found := s.Find(changes)
		if found == nil {
			found = s.Together(changes)
		}
		if !slices.Equal(slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values(w.cures))) {
			t.Fatalf("found %v in %+v", found, w)
		}
		if most := 2*(cures+breakers)*bits.Len(uint(n)) + 3; w.tries > most {
			t.Errorf("%d tries among %d changes, want at most %d: %+v", w.tries, n, most, w)
		}
	}
}

func TestSiftFindsACureThatABreakerHides(t *testing.T) {
	w := &world{cures: []int{2}, breakers: []int{5}, silent: true}
	s, changes := Search[int]{Try: w.try}, []int{0, 1, 2, 3, 4, 5}
	if hidden, sifted := s.Find(changes), s.Sift(changes, 3); hidden != nil || !slices.Equal(sifted, w.cures) {
		t.Errorf("Find gave %v and Sift %v", hidden, sifted)
	}
}
