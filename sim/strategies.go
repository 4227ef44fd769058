package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// MaxLengths is the most lengths that [Target.Compare] takes.
const MaxLengths = 1_000_000

const defaultBatch = 64

// Comparison is the cost of building one slice per length in several ways. Only
// the heap is counted: an array on the stack costs nothing.
type Comparison struct {
	Source     Source     `json:"source"`
	Target     Target     `json:"target"`
	Elem       Elem       `json:"elem"`
	Place      Place      `json:"place"`
	Policy     Policy     `json:"policy,omitzero"`
	Slices     int64      `json:"slices"`
	Shortest   int64      `json:"shortest"`
	Median     float64    `json:"median"`
	Longest    int64      `json:"longest"`
	Strategies []Strategy `json:"strategies"` // one of each Kind
	// BestCap is the fixed starting capacity that allocates the fewest bytes,
	// and of those the one that allocates least often. Unless Exhaustive, it is
	// the best of a sample. It is 0 if nothing beats starting from nil.
	BestCap    int64 `json:"bestCap"`
	Exhaustive bool  `json:"exhaustive"`
	// Elsewhere says how BestCap fares in each of the other places.
	Elsewhere []Elsewhere `json:"elsewhere"`
}

// Kind is a way to build a slice.
type Kind string

// The kinds, in the order of [Comparison].Strategies.
const (
	FromNil   Kind = "nil"     // var s []T, and one element per append
	InBatches Kind = "batches" // var s []T, and append(s, xs...)
	Guessed   Kind = "guess"   // make with a constant capacity
	BestFixed Kind = "best"    // the same, with BestCap
	ExactMake Kind = "exact"   // make with each slice's own length
)

// Strategy is the total cost of one way to build the slices.
type Strategy struct {
	Name  string `json:"name"` // Kind, Cap and Batch as a label
	Kind  Kind   `json:"kind"`
	Cap   int64  `json:"cap,omitempty"` // of Guessed and BestFixed; 0 is nil
	Batch int64  `json:"batch,omitempty"`

	Allocations int64 `json:"allocations"`
	Allocated   int64 `json:"allocated"` // bytes
	Copied      int64 `json:"copied"`    // bytes
}

// Elsewhere is the cost of the same slices in another place.
type Elsewhere struct {
	Place   Place    `json:"place"`
	FromNil Strategy `json:"fromNil"`
	// Fixed starts from the comparison's BestCap or, if that is nil, from the best for this place.
	Fixed Strategy `json:"fixed"`
}

// Tactics sets the strategies that take a number. Zero means the default.
type Tactics struct {
	Guess int64 // a fixed starting capacity; the median length, rounded up, by default
	Batch int64 // elements per append; 64 by default
	// Place is where the slices live, each built by a call of its own. For
	// Returned, the costs are the same whether or not cap is read.
	Place  Place
	Policy Policy
}

// Compare totals what it costs to build a slice of each length: from nil, in
// batches, from a guessed capacity, from the best fixed one, and with make of
// the exact length.
func (t Target) Compare(e Elem, lengths []int64, tactics Tactics) (Comparison, error) {
	sorted := slices.Sorted(slices.Values(lengths))
	w, err := t.prepare(e, Workload{Place: tactics.Place, Policy: tactics.Policy}, 0)
	if err = cmp.Or(err, t.checkLengths(e, sorted, tactics)); err != nil {
		return Comparison{}, err
	}
	n := len(sorted)
	c := Comparison{Source: Simulated, Target: t.renamed(), Elem: e, Place: w.Place, Policy: w.Policy, Slices: int64(n),
		Shortest: sorted[0], Median: float64(sorted[(n-1)/2]+sorted[n/2]) / 2, Longest: sorted[n-1]}
	guess, batch := cmp.Or(tactics.Guess, int64(math.Ceil(c.Median))), cmp.Or(tactics.Batch, defaultBatch)
	p := pricer{c.Target, e, w, sorted, map[int64]Cost{}, &err}
	c.BestCap, c.Exhaustive = p.bestCap(guess)
	c.Strategies = []Strategy{
		p.fromCap(0).as(FromNil, 0),
		p.inBatches(batch).as(InBatches, batch),
		p.fromCap(guess).as(Guessed, guess),
		p.fromCap(c.BestCap).as(BestFixed, c.BestCap),
		p.exact().as(ExactMake, 0),
	}
	for _, place := range []Place{Heap, Stack, Returned} {
		if place != c.Place && c.Policy.Library() == "" {
			c.Elsewhere = append(c.Elsewhere, p.at(place).elsewhere(c.BestCap, guess))
		}
	}
	if err != nil {
		return Comparison{}, err
	}
	return c, nil
}

func (p pricer) elsewhere(advised, guess int64) Elsewhere {
	if advised == 0 {
		advised, _ = p.bestCap(guess)
	}
	return Elsewhere{p.Place, p.fromCap(0).as(FromNil, 0), p.fromCap(advised).as(Guessed, advised)}
}

// Strategy returns the strategy of that kind.
func (c Comparison) Strategy(kind Kind) Strategy {
	if i := slices.IndexFunc(c.Strategies, func(s Strategy) bool { return s.Kind == kind }); i >= 0 {
		return c.Strategies[i]
	}
	return Strategy{}
}

func (t Target) checkLengths(e Elem, sorted []int64, tactics Tactics) error {
	if len(sorted) == 0 || len(sorted) > MaxLengths {
		return fmt.Errorf("%d lengths: give 1 to %d", len(sorted), MaxLengths)
	}
	longest := max(sorted[len(sorted)-1], tactics.Guess)
	if err := cmp.Or(t.checkCount("a length", sorted[0]), t.checkCount("a length", longest),
		t.checkCount("the guess", tactics.Guess), t.checkCount("batch", tactics.Batch)); err != nil {
		return err
	}
	if e.Size == 0 {
		return errors.New("zero-size elements allocate nothing, whatever the strategy")
	}
	// Go's growth never asks for over four times its length, or sums to over 32 times,
	// so within these bounds no step fails and no total overflows.
	if _, ok := e.times(longest, min(t.MaxAlloc()/4, math.MaxInt64/64/int64(len(sorted)))); !ok {
		return fmt.Errorf("%d elements of %d bytes are too many to compare on %s", longest, e.Size, t.Arch)
	}
	return nil
}

// as names a cost. n is the strategy's batch or starting capacity, if it has one.
func (c Cost) as(kind Kind, n int64) Strategy {
	s := Strategy{Kind: kind, Cap: n, Allocations: c.Allocations, Allocated: c.Allocated, Copied: c.Copied}
	if kind == InBatches {
		s.Cap, s.Batch = 0, n
	}
	s.Name = map[Kind]string{
		FromNil:   "from nil",
		InBatches: fmt.Sprintf("from nil, in batches of %d", n),
		Guessed:   fmt.Sprintf("guessed cap %d", n),
		BestFixed: fmt.Sprintf("best fixed cap %d", n),
		ExactMake: "exact make",
	}[kind]
	return s
}
