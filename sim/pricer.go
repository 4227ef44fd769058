package sim

import "slices"

const (
	// Every starting capacity up to this one is tried. Above it, a sample is.
	exhaustiveCaps = 1 << 16
	sampledLengths = 4096
)

// pricer prices strategies for lengths that checkLengths accepted.
type pricer struct {
	target Target
	elem   Elem
	place  Place
	sorted []int64
}

func (s *Strategy) count(times int, allocated, copied int64) {
	if allocated > 0 {
		s.Allocations += int64(times)
		s.Allocated += int64(times) * allocated
		s.Copied += int64(times) * copied
	}
}

func (p pricer) blockFor(capacity int64) int64 {
	return p.target.block(capacity*p.elem.Size, p.elem.Pointers).Bytes
}

// made returns the heap bytes of a make, whose capacity is a constant or is not.
func (p pricer) made(capacity int64, constant bool) int64 {
	if p.place == Stack && p.target.makesOnStack(p.elem, capacity, constant) {
		return 0
	}
	return p.blockFor(capacity)
}

func (p pricer) exact() (s Strategy) {
	for _, length := range p.sorted {
		s.count(1, p.made(length, false), 0)
	}
	return s
}

// fromCap follows one growth for all slices: each takes the steps below its length.
func (p pricer) fromCap(capacity int64) Strategy {
	s, place := Strategy{Cap: capacity}, p.place
	if capacity > 0 {
		place = Heap // a slice from make has no stack buffer
	}
	s.count(len(p.sorted), p.made(capacity, true), 0)
	for longer := above(p.sorted, capacity); len(longer) > 0; {
		step, _ := p.target.step(place, p.elem, capacity, capacity, 1)
		s.count(len(longer), step.Bytes, step.Copied)
		capacity = step.Cap
		rest := above(longer, capacity)
		if step.Rule == RuleInBuffer { // those that end here are copied at the return
			s.count(len(longer)-len(rest), p.blockFor(capacity), capacity*p.elem.Size)
		}
		longer = rest
	}
	return s
}

func above(sorted []int64, n int64) []int64 {
	i, _ := slices.BinarySearch(sorted, n+1)
	return sorted[i:]
}

// inBatches is the same in every place: append(s, xs...) uses no stack buffer.
func (p pricer) inBatches(batch int64) Strategy {
	s := Strategy{Batch: batch}
	var g Growth
	for i, length := range p.sorted {
		if i == 0 || length != p.sorted[i-1] {
			g, _ = p.target.Growth(p.elem, Workload{N: length, Batch: batch})
		}
		s.Allocations += g.Reallocations
		s.Allocated += g.Allocated
		s.Copied += g.Copied
	}
	return s
}

func (p pricer) bestCap(guess int64) (best int64, exhaustive bool) {
	least := p.fromCap(0)
	try := func(capacity int64) {
		s := p.fromCap(capacity)
		if s.Allocated < least.Allocated || s.Allocated == least.Allocated && s.Allocations < least.Allocations {
			least = s
		}
	}
	// Past the longest length, or where the makes alone cost more, nothing wins.
	worthTrying := func(capacity int64) bool {
		return capacity <= p.sorted[len(p.sorted)-1] && p.made(capacity, true)*int64(len(p.sorted)) <= least.Allocated
	}
	capacity := int64(1)
	for ; capacity <= exhaustiveCaps && worthTrying(capacity); capacity++ {
		try(capacity)
	}
	if !worthTrying(capacity) {
		return least.Cap, true
	}
	try(guess)
	for i := len(p.sorted) - 1; i >= 0; i -= len(p.sorted)/sampledLengths + 1 {
		try(p.sorted[i])
	}
	for ; worthTrying(capacity); capacity += capacity / 500 {
		try(capacity)
	}
	return least.Cap, false
}
