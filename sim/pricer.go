package sim

import (
	"fmt"
	"math"
	"slices"
)

const (
	// Every starting capacity up to this one is tried. Above it, a sample is.
	exhaustiveCaps = 1 << 16
	sampledLengths = 4096
)

// pricer prices strategies for lengths that checkLengths accepted.
type pricer struct {
	target   Target
	elem     Elem
	Workload // its Place and Policy
	sorted   []int64
	// growing remembers grown for each capacity that an append gave, since many starts lead to the same ones.
	growing map[int64]Cost
	err     *error // the first failure, which only a policy can cause
}

func (p pricer) at(place Place) pricer {
	p.Place = place
	return p
}

func (p pricer) exact() (c Cost) {
	for _, length := range p.sorted {
		if p.Place != Stack || !p.target.makesOnStack(p.elem, length, false) {
			c.add(1, p.target.made(p.elem, p.at(Heap).Workload, length), 0)
		}
	}
	return c
}

// fromCap prices all slices from one starting capacity, where 0 is nil.
func (p pricer) fromCap(capacity int64) (c Cost) {
	c.add(int64(len(p.sorted)), p.target.made(p.elem, p.Workload, capacity), 0)
	if capacity > 0 {
		p.Place = Heap // a slice from make has no stack buffer
	}
	c.include(p.grown(capacity, 0))
	return c
}

// grown prices the reallocations from a capacity on. Each is paid by every slice that is longer than its old cap.
func (p pricer) grown(capacity int64, steps int) (c Cost) {
	longer := above(p.sorted, capacity)
	if len(longer) == 0 || *p.err != nil {
		return c
	}
	step, err := p.target.step(p.elem, p.Workload, capacity, capacity, 1)
	if steps == MaxSteps {
		err = tooManySteps(p.Policy, longer[len(longer)-1])
	}
	if err != nil {
		*p.err = err
		return c
	}
	c, known := p.growing[step.Cap]
	if !known || step.Bytes == 0 {
		c = p.grown(step.Cap, steps+1)
	}
	if !known && step.Bytes > 0 {
		p.growing[step.Cap] = c
	}
	if float64(c.Allocated)+float64(len(longer))*float64(step.Bytes) > math.MaxInt64/2 {
		*p.err = fmt.Errorf("the policy %q allocates too many bytes to count", p.Policy)
	}
	c.add(int64(len(longer)), step.Bytes, step.Copied)
	if step.Rule == RuleInBuffer { // those that end here are copied at the return
		ending := len(longer) - len(above(longer, step.Cap))
		c.add(int64(ending), p.target.made(p.elem, p.Workload, step.Cap), step.Cap*p.elem.Size)
	}
	return c
}

func above(sorted []int64, n int64) []int64 {
	i, _ := slices.BinarySearch(sorted, n+1)
	return sorted[i:]
}

// inBatches is the same in every place: append(s, xs...) uses no stack buffer.
func (p pricer) inBatches(batch int64) (c Cost) {
	var g Growth
	for i, length := range p.sorted {
		if *p.err == nil && (i == 0 || length != p.sorted[i-1]) {
			g, *p.err = p.target.Growth(p.elem, Workload{N: length, Batch: batch, Policy: p.Policy})
		}
		c.include(Cost{g.Reallocations, g.Allocated, g.Copied})
	}
	return c
}

func (p pricer) bestCap(guess int64) (best int64, exhaustive bool) {
	least := p.fromCap(0)
	try := func(capacity int64) {
		c := p.fromCap(capacity)
		if c.Allocated < least.Allocated || c.Allocated == least.Allocated && c.Allocations < least.Allocations {
			best, least = capacity, c
		}
	}
	// Past the longest length, or where the makes alone cost more, nothing wins.
	worthTrying := func(capacity int64) bool {
		return capacity <= p.sorted[len(p.sorted)-1] &&
			p.target.made(p.elem, p.Workload, capacity)*int64(len(p.sorted)) <= least.Allocated
	}
	capacity := int64(1)
	for ; capacity <= exhaustiveCaps && worthTrying(capacity); capacity++ {
		try(capacity)
	}
	if !worthTrying(capacity) {
		return best, true
	}
	try(guess)
	for i := len(p.sorted) - 1; i >= 0; i -= len(p.sorted)/sampledLengths + 1 {
		try(p.sorted[i])
	}
	for ; worthTrying(capacity); capacity += capacity / 500 {
		try(capacity)
	}
	return best, false
}
