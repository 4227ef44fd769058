package sim

import (
	"cmp"
	"fmt"
)

// Workload is a run of appends to one slice.
type Workload struct {
	N     int64 `json:"n"`     // the final length
	Batch int64 `json:"batch"` // elements per append; 0 means 1. The last append may add fewer.
	Len   int64 `json:"len"`   // the starting length
	Cap   int64 `json:"cap"`   // the starting capacity
	Place Place `json:"place"`
	// Conversion starts from a string of Len bytes or runes. The model then sets Cap.
	Conversion Conversion `json:"conversion,omitempty"`
	// Via writes bytes to a Buffer or a Builder, after one call of its Grow if that is not 0.
	Via    Via    `json:"via,omitempty"`
	Grow   int64  `json:"grow,omitempty"`
	Policy Policy `json:"policy,omitzero"`
}

// Growth is what a [Workload] does to a slice.
type Growth struct {
	Source   Source   `json:"source"`
	Target   Target   `json:"target"`
	Elem     Elem     `json:"elem"`
	Workload Workload `json:"workload"`
	// StartBytes is the heap block of the array that the slice starts with.
	StartBytes int64 `json:"startBytes,omitempty"`
	// Reserved is the call of Grow, if it allocates. The totals include it.
	Reserved Step `json:"reserved,omitzero"`
	// Steps holds each append that found the slice full. It is empty for
	// zero-size elements, whose cap follows len with no allocation.
	Steps         []Step `json:"steps"`
	Cap           int64  `json:"cap"`           // the final capacity
	Reallocations int64  `json:"reallocations"` // heap blocks taken
	Allocated     int64  `json:"allocated"`     // bytes, without StartBytes
	Copied        int64  `json:"copied"`        // bytes
	OneMake       int64  `json:"oneMake"`       // the bytes that make([]T, 0, N) takes
	// AtReturn is the block that a [Returned] slice is copied to if it is still in
	// its stack buffer at the end. The totals include it.
	AtReturn int64 `json:"atReturn,omitempty"`
}

// MaxSteps is the most reallocations that one slice may take under a policy other than Go's.
// Go's own takes more only past 1 GiB of bytes on a 32-bit target, where it adds a page at a time.
const MaxSteps = 10_000

func tooManySteps(p Policy, n int64) error {
	return fmt.Errorf("the policy %q does not grow enough: it takes over %d reallocations to reach len %d",
		p, MaxSteps, n)
}

// Growth models a workload in time proportional to its reallocations. An append
// that would panic gives an error that wraps the [Panic].
func (t Target) Growth(e Elem, w Workload) (Growth, error) {
	w, err := t.prepare(e, w, 0)
	if err = cmp.Or(err, t.checkRun(w)); err != nil {
		return Growth{}, err
	}
	w.Batch = max(w.Batch, 1)
	g := Growth{Source: Simulated, Target: t.renamed(), Elem: e, Workload: w, Steps: []Step{}, Cap: w.Cap}
	if e.Size == 0 {
		g.Cap = max(w.Cap, w.N)
		return g, nil
	}
	g.StartBytes = t.made(e, w, w.Cap)
	if converted, err := t.Start(w.Conversion, w.Place, e, w.Len); err == nil && converted.Array != FromExact {
		g.StartBytes = converted.Bytes
	}
	if w.Grow > w.Cap-w.Len {
		if g.Reserved, err = t.reserve(w.Via, w.Len, w.Cap, w.Grow); err != nil {
			return Growth{}, fmt.Errorf("the call of Grow(%d) fails on %v: %w", w.Grow, t, err)
		}
		g.Cap = g.Reserved.Cap
		g.count(g.Reserved.Bytes, g.Reserved.Copied)
	}
	for g.Cap < w.N {
		if len(g.Steps) == MaxSteps && !w.Policy.IsGo() {
			return Growth{}, tooManySteps(w.Policy, w.N)
		}
		length, add := w.Overflowing(g.Cap)
		s, err := t.step(e, w, length, g.Cap, add)
		if err != nil {
			return Growth{}, fmt.Errorf("append fails at len %d on %v: %w", length, t, err)
		}
		if s.Rule == RuleInBuffer && len(g.Steps) == 0 {
			g.Copied += s.OldLen * e.Size // only the first such step copies: into the buffer
		}
		g.Steps, g.Cap = append(g.Steps, s), s.Cap
		g.count(s.Bytes, s.Copied)
	}
	if last := len(g.Steps) - 1; last >= 0 && g.Steps[last].Rule == RuleInBuffer {
		g.AtReturn = t.block(g.Cap*e.Size, e.Pointers).Bytes
		g.count(g.AtReturn, g.Cap*e.Size)
	}
	g.OneMake = t.blockUnder(w.Policy, w.N*e.Size, e.Pointers).Bytes
	return g, nil
}

func (g *Growth) count(allocated, copied int64) {
	g.Allocated, g.Copied = g.Allocated+allocated, g.Copied+copied
	if allocated > 0 {
		g.Reallocations++
	}
}

// MeanUnused returns the share of the capacity that holds no element, taken over the states after every append.
func (g Growth) MeanUnused() float64 {
	w, capacity := g.Workload, max(g.Workload.Cap, g.Reserved.Cap)
	var unused, room float64
	last := w.Len
	fillTo := func(length int64) { // whole batches, and then perhaps a part of one
		batches, batch := float64((length-last)/w.Batch), float64(w.Batch)
		unused += batches * (float64(capacity-last) - batch*(batches+1)/2)
		room += batches * float64(capacity)
		if (length-last)%w.Batch > 0 {
			unused, room = unused+float64(capacity-length), room+float64(capacity)
		}
		last = length
	}
	for _, s := range g.Steps {
		fillTo(s.OldLen)
		capacity = s.Cap
	}
	capacity = g.Cap
	if fillTo(w.N); g.Elem.Size == 0 || room == 0 {
		return 0
	}
	return unused / room
}

// Overflowing returns the first append of the workload that does not fit in
// capacity, which must be below N: the length before it and the elements added.
func (w Workload) Overflowing(capacity int64) (length, add int64) {
	batch := max(w.Batch, 1)
	length = capacity - (capacity-w.Len)%batch
	return length, min(batch, w.N-length)
}

func (t Target) checkRun(w Workload) error {
	if err := cmp.Or(t.checkCount("n", w.N), t.checkCount("batch", w.Batch), t.checkCount("grow", w.Grow)); err != nil {
		return err
	}
	if w.N < w.Len {
		return fmt.Errorf("n is %d: it cannot be below the starting len %d", w.N, w.Len)
	}
	return nil
}
