package ladder

import (
	"math"
	"slices"
	"sort"

	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// PackedBlock is the size of the blocks that small values without pointers share.
const PackedBlock = 16

// Rules asks the model how one kind of slice grows.
type Rules struct {
	Target sim.Target
	Elem   sim.Elem
	Via    report.Via
	Rate   int64 // at which its blocks were sampled
}

func (r Rules) via() sim.Via {
	if r.Via == report.Buffer {
		return sim.ViaBuffer
	}
	return sim.ViaAppend
}

// Grow returns the step that a full slice takes for more elements, or the zero step if that is impossible.
func (r Rules) Grow(capacity, add int64) sim.Step {
	a, _ := r.Target.AppendTo(r.Elem, sim.Workload{Len: capacity, Cap: capacity, Via: r.via()}, add)
	return a.Step
}

// Holding returns the smallest block for n elements, and its capacity.
func (r Rules) Holding(n int64) sim.Step {
	a, _ := r.Target.Append(r.Elem, 0, 0, n)
	return a.Step
}

// Cap returns the capacity of a slice that grew into a block, or 0 if none can.
func (r Rules) Cap(block int64) int64 {
	const header = 8
	for _, usable := range []int64{block - header, block} {
		if s := r.Holding(usable / max(r.Elem.Size, 1)); s.Bytes == block {
			return s.Cap
		}
	}
	return 0
}

// Least returns the fewest elements that take a block.
func (r Rules) Least(block int64) int64 {
	most := min(block/r.Elem.Size, math.MaxInt32)
	return int64(sort.Search(int(most), func(n int) bool { return r.Holding(int64(n)).Bytes >= block }))
}

// OnStack returns the capacity of the compiler's buffer for a slice that does not escape, or 0 if there is none.
func (r Rules) OnStack() int64 {
	if r.Via != report.Append || !r.Target.Buffers(sim.Stack) {
		return 0
	}
	return sim.StackBuffer / r.Elem.Size
}

// BlockOf returns the size of block under which a profile lists an array of n elements.
func (r Rules) BlockOf(n int64) int64 {
	if s := r.Holding(n); !s.Tiny {
		return s.Bytes
	}
	return PackedBlock
}

// Making returns what a profile shows for that many arrays of n elements.
func (r Rules) Making(arrays, n int64) report.Cost {
	bytes, block := arrays*r.Holding(n).Bytes, max(r.BlockOf(n), 1)
	return report.Cost{Allocations: bytes / block, Bytes: bytes / block * block}
}

// Climbed returns how many of the sizes lie on the ladder that starts at the smallest.
func (r Rules) Climbed(b Blocks) (n int) {
	sizes := b.Sizes()
	for _, step := range r.climb(r.Cap(sizes[0]), slices.Max(sizes)) {
		n += int(min(b[step].Allocations, 1))
	}
	return n
}

// climb returns the blocks that a slice takes from a capacity on, up to some size, by one element at a time.
func (r Rules) climb(capacity, largest int64) (blocks []int64) {
	for ; capacity > 0 && r.BlockOf(capacity) <= largest; capacity = r.Grow(capacity, 1).Cap {
		blocks = append(blocks, r.BlockOf(capacity))
	}
	return slices.Compact(blocks)
}
