package probe

import (
	"cmp"
	"math/bits"
	"slices"
	"weak"

	"github.com/slicelab/slicelab/internal/live"
)

// This file finds the heap blocks that stay alive and are mostly unused, and the
// sites that kept them. It cannot know what else holds a block, so the collector
// is the judge: the tracer compares the live heap with and without the cure.

const (
	// LeastFreed is the bytes that a cure must free to be worth telling of.
	LeastFreed = 1_000_000
	// A site is sampled this often, and as often again whenever its count doubles.
	samples   = 256
	mostParts = 64 // that are remembered of one block
)

// block is a heap block that a site has kept.
type block struct {
	alive      weak.Pointer[byte]
	size, used int
	weight     int // how many blocks it stands for
	what       What
	sites      []int
	parts      []live.View // the same part at a later site is only passed on
}

// keeper is what is known of one site.
type keeper struct {
	step, smallest int
	example        Observation
	lost           int // the most at any census
}

var (
	blocks  = map[uintptr]*block{} // by their start
	keepers = map[int]*keeper{}
	keeps   [MaxSites]uint32 // counted without the lock: a lost count only shifts the sample
)

// sample returns how many uses of a site this one stands for, or 0 if it is left out.
//
//go:norace
func sample(site int) int {
	keeps[site]++
	stride := uint32(1) << bits.Len32(keeps[site]/(2*samples))
	if keeps[site]%stride != 0 {
		return 0
	}
	return int(stride)
}

// Holds notes a slice or string that is kept, as a [Piece], or as one that is [Reserved] or [Emptied].
//
//go:noinline
func Holds[T any](site int, what What, v T) T {
	if weight := sample(site); weight > 0 {
		holds(site, what, headerOf(v), weight)
	}
	return v
}

func holds(site int, what What, h header, weight int) {
	lock()
	defer mu.Unlock()
	noteBlock(site, what, h, weight)
}

func noteBlock(site int, what What, h header, weight int) {
	heap, ref, v := live.TheHeap(), h.words.Ref(), h.view()
	if heap == nil || ref.Start == nil || heap.Cut(ref).Tiny() ||
		what == Piece && v.Len == 0 && v.Cap > 0 { // the last is a buffer for later use
		return
	}
	size, used := int(heap.Cut(ref).Size), int(heap.RoundUp(uintptr(lenBytes(v)), false))
	if keepers[site] == nil {
		keepers[site] = &keeper{step: -1, smallest: size}
	}
	k, b := keepers[site], blocks[uintptr(ref.Start)]
	k.smallest = min(k.smallest, size)
	switch known := b != nil && b.alive.Value() != nil; {
	case known && what == Piece && b.passesOn(v):
		if b.what == Reserved {
			b.used = max(b.used, used)
		}
		return
	case known && what == Piece && b.what == Piece:
		b.used += used * weight / b.weight
	case 2*used < size:
		b = &block{alive: weak.Make((*byte)(ref.Start)), size: size, used: used, weight: weight, what: what}
		blocks[uintptr(ref.Start)] = b
	default:
		delete(blocks, uintptr(ref.Start))
		return
	}
	if !slices.Contains(b.sites, site) {
		b.sites = append(b.sites, site)
	}
	if len(b.parts) < mostParts {
		b.parts = append(b.parts, v)
	}
	if k.example.Count == 0 {
		k.step = stepFor(site)
	}
	if size > k.example.Count {
		k.example = Observation{Site: site, Len: lenBytes(v), Count: size, ElemSize: int(v.Elem().Size())}
	}
}

func (b *block) passesOn(v live.View) bool {
	return slices.ContainsFunc(b.parts, func(part live.View) bool {
		return part.Addr == v.Addr && part.End() == v.End() && (part.Len == v.Len || b.what != Piece)
	})
}

// lost returns the bytes that the blocks like b may keep in vain.
func (b *block) lost() int {
	start := b.alive.Value()
	switch {
	case start == nil, 2*b.used >= b.size:
		return 0
	case b.what == Reserved && isFilled(live.AddressOf(start), b.size):
		return 0
	case b.what == Emptied && b.size < 4*keepers[b.sites[0]].smallest: // all its buffers are of about this size
		return 0
	}
	return (b.size - b.used) * b.weight
}

// isFilled reports whether the middle of a block has been written.
func isFilled(start uintptr, size int) bool {
	const word = bits.UintSize / 8
	for at := size / 2 &^ (word - 1); at < min(size, size/2+512); at += word {
		if memory.Word(start+uintptr(at)) != 0 {
			return true
		}
	}
	return false
}

// reportBlocks reports the sites whose blocks are alive. Those that share blocks name the first of them as Other.
func reportBlocks() {
	type sum struct {
		what                What
		lost, blocks, first int
	}
	sums := map[int]sum{}
	for start, b := range blocks {
		lost := b.lost()
		if b.alive.Value() == nil {
			delete(blocks, start)
		}
		for _, site := range b.sites[:min(lost, len(b.sites))] {
			s := sums[site]
			sums[site] = sum{b.what, s.lost + lost, s.blocks + 1, min(cmp.Or(s.first, site), slices.Min(b.sites))}
		}
	}
	for site := range plan.Sites {
		// One reserve is a buffer, and may be meant for more than this run gave it.
		if s, k := sums[site], keepers[site]; k != nil && s.lost > k.lost && (s.what != Reserved || s.blocks > 1) {
			k.lost, k.example.Cap = s.lost, s.lost
			k.example.What, k.example.Step, k.example.Other = s.what, k.step, s.first
			update(k.example)
		}
	}
}
