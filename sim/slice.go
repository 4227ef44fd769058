package sim

import "fmt"

// Slice is a simulated slice on the heap, for a loop to drive. Each method stands for
// an assignment such as s = append(s, …), and panics with a [Panic] where Go would.
// Get one from [Target.NewSlice]. Only Policy is for the caller to set.
type Slice struct {
	Source Source `json:"source"`
	Target Target `json:"target"`
	Elem   Elem   `json:"elem"`
	Policy Policy `json:"policy,omitzero"`

	Len   int64 `json:"len"`
	Cap   int64 `json:"cap"`
	Alive int64 `json:"alive"` // bytes of the block that it keeps alive, which a cut does not lower
	Cost
	Operations int64 `json:"operations"`
	// History covers all operations in at most [MaxPeriods] periods of equal length.
	History []Period `json:"history"`

	checked Policy // the last value of Policy that was checked, which is too slow to do for each operation
}

// NewSlice returns a nil slice. It panics if the target or the element cannot be modelled.
func (t Target) NewSlice(e Elem) *Slice {
	must(t.checkElem(e))
	return &Slice{Source: Simulated, Target: t.renamed(), Elem: e, History: []Period{}}
}

// Make is s = make([]T, length, capacity).
func (s *Slice) Make(length, capacity int64) {
	if s.Target.checkSlice(s.Elem, length, capacity) != nil { // Target.Make is slower, but finds Go's message
		_, err := s.Target.Make(s.Elem, length, capacity)
		must(err)
	}
	s.Len, s.Cap, s.Alive = length, capacity, s.Target.made(s.Elem, s.workload(), capacity)
	s.add(1, s.Alive, 0)
	s.record()
}

// Append is s = append(s, xs...) for n elements.
func (s *Slice) Append(n int64) {
	s.makeRoom(s.Len, s.Cap, n)
	s.Len += n
	s.record()
}

// Grow is s = slices.Grow(s, n).
func (s *Slice) Grow(n int64) {
	if n < 0 {
		panic(errNegativeGrow)
	}
	s.makeRoom(s.Cap, s.Cap, max(0, n-(s.Cap-s.Len))) // it appends to s[:cap(s)]
	s.record()
}

// Cut is s = s[low:high].
func (s *Slice) Cut(low, high int64) {
	const outOfRange = "slice bounds out of range "
	switch {
	case high < 0:
		panic(Panic(fmt.Sprintf(outOfRange+"[:%d]", high)))
	case high > s.Cap:
		panic(Panic(fmt.Sprintf(outOfRange+"[:%d] with capacity %d", high, s.Cap)))
	case low < 0:
		panic(Panic(fmt.Sprintf(outOfRange+"[%d:]", low)))
	case low > high:
		panic(Panic(fmt.Sprintf(outOfRange+"[%d:%d]", low, high)))
	}
	s.Len, s.Cap = high-low, s.Cap-low
	s.record()
}

// Clip is s = slices.Clip(s).
func (s *Slice) Clip() {
	s.Cap = s.Len
	s.record()
}

// Clone is s = slices.Clone(s): the slice moves to a new array, and lets go of the old one.
func (s *Slice) Clone() {
	s.makeRoom(0, 0, s.Len)
	s.Copied += s.Len * s.Elem.Size
	if s.Len == 0 {
		s.Cap = 0
		if !s.Target.rules().emptyCloneShares {
			s.Alive = 0
		}
	}
	s.record()
}

func (s *Slice) makeRoom(length, capacity, add int64) {
	if add >= 0 && add <= capacity-length {
		return
	}
	must(s.Target.checkCount("n", add))
	step, err := s.Target.step(s.Elem, s.workload(), length, capacity, add)
	must(err)
	s.Cap, s.Alive = step.Cap, step.Bytes
	s.add(1, step.Bytes, step.Copied)
}

func (s *Slice) workload() Workload {
	if s.Policy != s.checked {
		w, err := s.Target.prepare(s.Elem, Workload{Policy: s.Policy}, 0)
		must(err)
		s.Policy, s.checked = w.Policy, w.Policy
	}
	return Workload{Policy: s.Policy}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
