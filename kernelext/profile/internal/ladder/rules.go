// Package ladder reads where slices ended from the sizes of the blocks that
// they took, and prices other ways to grow them.
package ladder

import (
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

const packedBlock = 16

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
		return r.Holding(max(2*capacity, smallestBuffer))
	}
	return r.grow(capacity, 1)
}

const smallestBuffer = 64

// Doubled returns the step that slices.Grow(s, len(s)) takes for a full slice.
func (r Rules) Doubled(capacity int64) sim.Step { return r.grow(capacity, max(capacity, 1)) }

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

// Packs reports whether a slice's first array shares a block with others.
func (r Rules) Packs() bool { return r.Next(0).Tiny }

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
	switch {
	case s.Bytes == 0:
		return report.Cost{}
	case s.Tiny && s.Bytes < packedBlock:
		return blocks(arrays*s.Bytes/packedBlock, packedBlock)
	}
	return blocks(arrays, s.Bytes)
}

func blocks(n, size int64) report.Cost { return report.Cost{Allocations: n, Bytes: n * size} }
