package sim_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/sim"
)

var escaped any

// operation is the same change to a real slice and to a simulated one.
type operation[T any] struct {
	name      string
	real      func([]T) []T
	simulated func(*sim.Slice)
}

func drawOperation[T any](r *rand.Rand, length, capacity int, zeros []T) operation[T] {
	n := r.IntN(1 << r.IntN(10))
	low, high := r.IntN(length/2+2)-1, r.IntN(capacity+3)-1 // now and then out of range
	return []operation[T]{
		{"make", func([]T) []T { return make([]T, low, n) }, func(s *sim.Slice) { s.Make(int64(low), int64(n)) }},
		{"append", func(s []T) []T { return append(s, zeros[:n]...) }, func(s *sim.Slice) { s.Append(int64(n)) }},
		{"push", func(s []T) []T { return append(s, zeros[0]) }, func(s *sim.Slice) { s.Append(1) }},
		{"cut", func(s []T) []T { return s[low:high] }, func(s *sim.Slice) { s.Cut(int64(low), int64(high)) }},
		{"grow", func(s []T) []T { return slices.Grow(s, n) }, func(s *sim.Slice) { s.Grow(int64(n)) }},
		{"clip", slices.Clip[[]T], (*sim.Slice).Clip},
		{"clone", slices.Clone[[]T], (*sim.Slice).Clone},
	}[r.IntN(7)]
}

func panicOf(f func()) (text string) {
	defer func() {
		if cause := recover(); cause != nil {
			text = fmt.Sprint(cause)
		}
	}()
	f()
	return ""
}

func followRealSlice[T any](t *testing.T, e sim.Elem) {
	r, zeros := rand.New(rand.NewPCG(1, uint64(e.Size))), make([]T, 512)
	s, live := sim.Host().NewSlice(e), new([]T)
	escaped = live
	for i := range 600 {
		op, before, cost := drawOperation(r, len(*live), cap(*live), zeros), *live, s.Cost
		want, got := panicOf(func() { *live = op.real(before) }), panicOf(func() { op.simulated(s) })
		if got != want || s.Len != int64(len(*live)) || s.Cap != int64(cap(*live)) {
			t.Fatalf("%+v, %s %d: len %d, cap %d, panic %q; simulated %d, %d, %q", e, op.name, i, len(*live),
				cap(*live), want, s.Len, s.Cap, got)
		}
		if want != "" {
			continue
		}
		after := *live
		allocations := testing.AllocsPerRun(10, func() { *live = op.real(before) })
		if *live = after; int64(allocations) != s.Allocations-cost.Allocations {
			t.Fatalf("%+v, %s %d: %v allocations, simulated %d", e, op.name, i, allocations,
				s.Allocations-cost.Allocations)
		}
	}
}

func TestSliceAgreesWithRealSlices(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	pointer := sim.Host().WordSize()
	followRealSlice[struct{}](t, sim.Elem{})
	followRealSlice[byte](t, sim.Byte)
	followRealSlice[[5]int32](t, sim.Elem{Size: 20})
	followRealSlice[*int](t, sim.Elem{Size: pointer, Pointers: true})
	followRealSlice[[3]string](t, sim.Elem{Size: 6 * pointer, Pointers: true})
	runtime.KeepAlive(escaped)
}

func TestACutKeepsTheBlockAliveAndACloneLetsGo(t *testing.T) {
	s := go126.NewSlice(word)
	s.Make(1000, 1000)
	if s.Cut(999, 1000); s.Alive != 8192 {
		t.Errorf("%+v", s)
	}
	if s.Clone(); s.Alive != 8 || s.Cost != (sim.Cost{Allocations: 2, Allocated: 8200, Copied: 8}) {
		t.Errorf("%+v", s)
	}
}

func TestANegativeGrowPanicsAsGoDoes(t *testing.T) {
	want := panicOf(func() { escaped = slices.Grow([]int{}, -1) })
	if got := panicOf(func() { go126.NewSlice(word).Grow(-1) }); got != want {
		t.Errorf("%q, and Go's is %q", got, want)
	}
}

func TestTotalsDoNotWrapAround(t *testing.T) {
	s := go126.NewSlice(word)
	text := panicOf(func() {
		for range 40_000 {
			s.Make(0, 1<<45)
		}
	})
	if !strings.Contains(text, "more bytes than an int64 can count") {
		t.Errorf("%q, with %d B", text, s.Allocated)
	}
}

func TestOperationsAllocateNothing(t *testing.T) {
	s := go126.NewSlice(word)
	s.Policy = policy("1.5x")
	if n := testing.AllocsPerRun(1000, func() { s.Make(1, 1); s.Append(1); s.Clone() }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestHistoryIsBoundedAndKeepsEveryPeak(t *testing.T) {
	s := go126.NewSlice(word)
	var lens []int64
	for i := range int64(10_001) {
		s.Make(i*7919%1009, 1009)
		lens = append(lens, s.Len)
	}
	next := int64(1)
	for _, p := range s.History {
		part := lens[p.First-1 : p.Last]
		if p.First != next || p.Len != (sim.Range{Min: slices.Min(part), Max: slices.Max(part)}) {
			t.Fatalf("%+v", p)
		}
		next = p.Last + 1
	}
	if len(s.History) > sim.MaxPeriods || next != s.Operations+1 {
		t.Errorf("%d periods, up to %d", len(s.History), next)
	}
}

func BenchmarkMillionOperations(b *testing.B) {
	for _, depth := range []int64{1, 1000} {
		b.Run(fmt.Sprint("queue of ", depth), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				s := go126.NewSlice(word)
				s.Append(depth)
				for range 500_000 {
					s.Append(1)
					s.Cut(1, s.Len)
				}
			}
		})
	}
}

// Half of these operations allocate, which is the slow kind.
func BenchmarkMillionOperationsWithMake(b *testing.B) {
	for b.Loop() {
		s := go126.NewSlice(word)
		s.Policy = policy("1.5x")
		for range 500_000 {
			s.Make(0, 10)
			s.Append(3)
		}
	}
}
