// Package ladder reads where slices ended from the sizes of the blocks that
// they took, and prices other ways to grow them.
package ladder

import (
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// PackedBlock is the size of the blocks that small values without pointers share.
const PackedBlock = 16

// Rules is how one kind of slice grows.
type Rules struct {
	Target sim.Target
	Elem   sim.Elem
	Via    report.Via
}

// grow is the zero step where the append is impossible.
func (r Rules) grow(capacity, add int64) sim.Step {
	a, _ := r.Target.Append(r.Elem, capacity, capacity, add)
	return a.Step
}

// Holding returns the smallest block for n elements, and its capacity.
func (r Rules) Holding(n int64) sim.Step { return r.grow(0, n) }

// Next returns the step that a full slice takes for one more element.
func (r Rules) Next(capacity int64) sim.Step {
	if r.Via == report.Buffer {
		a, _ := r.Target.Write(sim.ViaBuffer, capacity, capacity, 1)
		return a.Step
	}
	return r.grow(capacity, 1)
}

// Growth gives the step that a full slice takes.
type Growth func(capacity int64) sim.Step

// GrownByLen is the [Growth] of slices.Grow(s, len(s)), which rounds well past twice.
func (r Rules) GrownByLen(capacity int64) sim.Step { return r.grow(capacity, max(capacity, 1)) }

// Twice is the [Growth] of a slice that is made anew at twice its capacity once it is long.
func (r Rules) Twice(capacity int64) sim.Step {
	if below, _ := r.Target.Doubling(); capacity < below {
		return r.Next(capacity)
	}
	step := r.Holding(2 * capacity)
	step.Cap = min(step.Cap, 2*capacity)
	return step
}

// Cap returns the capacity of a slice that grew into a block, or 0 if none can.
func (r Rules) Cap(block int64) int64 {
	if r.Elem.Size == 0 {
		return 0
	}
	const header = 8
	for _, usable := range []int64{block - header, block} {
		if s := r.Holding(usable / r.Elem.Size); s.Bytes == block {
			return s.Cap
		}
	}
	return 0
}

// Least returns the fewest elements that take a block.
func (r Rules) Least(block int64) int64 {
	most := block / r.Elem.Size
	return int64(sort.Search(int(min(most, math.MaxInt32)), func(n int) bool { return r.Holding(int64(n)).Bytes >= block }))
}

// OnStack returns the capacity of the compiler's buffer for a slice that does
// not escape, or 0 if there is none.
func (r Rules) OnStack() int64 {
	if r.Via != report.Append || r.Elem.Size == 0 || !r.Target.Buffers(sim.Stack) {
		return 0
	}
	return sim.StackBuffer / r.Elem.Size
}

// Making returns what a profile shows for that many arrays of n elements.
func (r Rules) Making(arrays, n int64) report.Cost {
	s := r.Holding(n)
	if r.Via == report.Buffer {
		a, _ := r.Target.Grow(sim.ViaBuffer, 0, 0, n)
		s = a.Step
	}
	switch {
	case s.Bytes == 0:
		return report.Cost{}
	case s.Tiny && s.Bytes < PackedBlock:
		return blocks(arrays*s.Bytes/PackedBlock, PackedBlock)
	}
	return blocks(arrays, s.Bytes)
}

// BlockOf returns the size of block under which a profile lists an array of n elements.
func (r Rules) BlockOf(n int64) int64 {
	if s := r.Holding(n); !s.Tiny {
		return s.Bytes
	}
	return PackedBlock
}

func blocks(n, size int64) report.Cost { return report.Cost{Allocations: n, Bytes: n * size} }

// Climbed returns how many of the sizes lie on the ladder that starts at the
// smallest, or 0 if no slice can grow into that.
func (r Rules) Climbed(b Blocks) int { return len(r.chain(b)) }

func (r Rules) chain(b Blocks) Blocks {
	sizes, chain := slices.Sorted(maps.Keys(b)), Blocks{}
	if len(sizes) == 0 || r.Cap(sizes[0]) == 0 {
		return chain
	}
	for block := sizes[0]; block > 0 && block <= sizes[len(sizes)-1]; block = r.Next(r.Cap(block)).Bytes {
		if b[block].Allocations > 0 {
			chain[block] = b[block]
		}
	}
	return chain
}
