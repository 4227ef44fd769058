package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// The bounds of [Target.Compare].
const (
	MaxLengths = 1_000_000
	// Every starting capacity up to this one is tried. Above it, a sample is.
	exhaustiveCaps = 1 << 16
	sampledLengths = 4096
	defaultBatch   = 64
)

// Comparison is the cost of building one heap slice per length in several ways.
type Comparison struct {
	Source     Source     `json:"source"`
	Target     Target     `json:"target"`
	Elem       Elem       `json:"elem"`
	Slices     int64      `json:"slices"`
	Shortest   int64      `json:"shortest"`
	Median     int64      `json:"median"`
	Longest    int64      `json:"longest"`
	Strategies []Strategy `json:"strategies"`
	// BestCap is the fixed starting capacity that allocates the fewest bytes,
	// and of those the one that allocates least often. Unless Exhaustive, it is
	// the best of a sample.
	BestCap    int64 `json:"bestCap"`
	Exhaustive bool  `json:"exhaustive"`
}

// Strategy is the total cost of one way to build the slices.
type Strategy struct {
	Name        string `json:"name"`
	Allocations int64  `json:"allocations"`
	Allocated   int64  `json:"allocated"` // bytes
	Copied      int64  `json:"copied"`    // bytes
}

// Tactics sets the strategies that take a number. Zero means the default.
type Tactics struct {
	Guess int64 // a fixed starting capacity; the median length by default
	Batch int64 // elements per append; 64 by default
}

// Compare totals what it costs to build a slice of each length: from nil, in
// batches, from a guessed capacity, from the best fixed one, and with make of
// the exact length.
func (t Target) Compare(e Elem, lengths []int64, tactics Tactics) (Comparison, error) {
	sorted := slices.Sorted(slices.Values(lengths))
	if err := t.checkLengths(e, sorted, tactics); err != nil {
		return Comparison{}, err
	}
	c := Comparison{Source: Simulated, Target: t.renamed(), Elem: e, Slices: int64(len(sorted)),
		Shortest: sorted[0], Median: sorted[len(sorted)/2], Longest: sorted[len(sorted)-1]}
	guess, batch := cmp.Or(tactics.Guess, c.Median), cmp.Or(tactics.Batch, defaultBatch)
	b := builder{t, e, sorted}
	c.BestCap, c.Exhaustive = b.bestCap(guess)
	c.Strategies = []Strategy{
		b.fromCap(0).named("from nil"),
		b.inBatches(batch).named(fmt.Sprintf("from nil, in batches of %d", batch)),
		b.fromCap(guess).named(fmt.Sprintf("guessed cap %d", guess)),
		b.fromCap(c.BestCap).named(fmt.Sprintf("best fixed cap %d", c.BestCap)),
		b.exact().named("exact make"),
	}
	return c, nil
}

func (t Target) checkLengths(e Elem, sorted []int64, tactics Tactics) error {
	if len(sorted) == 0 || len(sorted) > MaxLengths {
		return fmt.Errorf("%d lengths: give 1 to %d", len(sorted), MaxLengths)
	}
	longest := max(sorted[len(sorted)-1], tactics.Guess)
	if err := cmp.Or(t.checkElem(e), t.checkCount("a length", sorted[0]), t.checkCount("a length", longest),
		t.checkCount("the guess", tactics.Guess), t.checkCount("batch", tactics.Batch)); err != nil {
		return err
	}
	if e.Size == 0 {
		return errors.New("zero-size elements allocate nothing, whatever the strategy")
	}
	// No growth asks for over four times its length, or sums to over 32 times,
	// so within these bounds no step fails and no total overflows.
	if _, ok := e.times(longest, min(t.MaxAlloc()/4, math.MaxInt64/64/int64(len(sorted)))); !ok {
		return fmt.Errorf("%d elements of %d bytes are too many to compare on %s", longest, e.Size, t.Arch)
	}
	return nil
}

func (s Strategy) named(name string) Strategy {
	s.Name = name
	return s
}

func (s *Strategy) count(times, allocated, copied int64) {
	if allocated > 0 {
		s.Allocations += times
		s.Allocated += times * allocated
		s.Copied += times * copied
	}
}

// builder prices strategies for lengths that checkLengths accepted.
type builder struct {
	target Target
	elem   Elem
	sorted []int64
}

func (b builder) madeBytes(capacity int64) int64 {
	return b.target.block(capacity*b.elem.Size, b.elem.Pointers).Bytes
}

func (b builder) exact() (s Strategy) {
	for _, length := range b.sorted {
		s.count(1, b.madeBytes(length), 0)
	}
	return s
}

// fromCap follows one growth for all slices: each takes the steps below its length.
func (b builder) fromCap(capacity int64) (s Strategy) {
	s.count(int64(len(b.sorted)), b.madeBytes(capacity), 0)
	for longer := b.sorted; ; {
		done, _ := slices.BinarySearch(longer, capacity+1)
		if longer = longer[done:]; len(longer) == 0 {
			return s
		}
		step, _ := b.target.step(Heap, b.elem, capacity, capacity, 1)
		s.count(int64(len(longer)), step.Bytes, step.Copied)
		capacity = step.Cap
	}
}

func (b builder) inBatches(batch int64) (s Strategy) {
	var g Growth
	for i, length := range b.sorted {
		if i == 0 || length != b.sorted[i-1] {
			g, _ = b.target.Growth(b.elem, Workload{N: length, Batch: batch})
		}
		s.Allocations += g.Reallocations
		s.Allocated += g.Allocated
		s.Copied += g.Copied
	}
	return s
}

func (b builder) bestCap(guess int64) (best int64, exhaustive bool) {
	least := b.fromCap(0)
	try := func(capacity int64) {
		s := b.fromCap(capacity)
		if s.Allocated < least.Allocated || s.Allocated == least.Allocated && s.Allocations < least.Allocations {
			best, least = capacity, s
		}
	}
	// Past the longest length, or where the makes alone cost more, nothing wins.
	worthTrying := func(capacity int64) bool {
		return capacity <= b.sorted[len(b.sorted)-1] && b.madeBytes(capacity)*int64(len(b.sorted)) <= least.Allocated
	}
	capacity := int64(1)
	for ; capacity <= exhaustiveCaps && worthTrying(capacity); capacity++ {
		try(capacity)
	}
	if !worthTrying(capacity) {
		return best, true
	}
	try(guess)
	for i := len(b.sorted) - 1; i >= 0; i -= len(b.sorted)/sampledLengths + 1 {
		try(b.sorted[i])
	}
	for ; worthTrying(capacity); capacity += capacity / 500 {
		try(capacity)
	}
	return best, false
}
