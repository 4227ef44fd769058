package sim

import (
	"cmp"
	"fmt"
)

// Elem is what the allocator knows of an element type.
type Elem struct {
	Size     int64 `json:"size"`
	Pointers bool  `json:"pointers"`
	// Name is the type as Go writes it, for labels. It may be empty.
	Name string `json:"name,omitempty"`
	// Inferred is set where the layout was carried over from another
	// architecture, on which the type may be declared differently.
	Inferred bool `json:"inferred,omitempty"`
}

// times returns the bytes of n elements, and whether they are within limit.
func (e Elem) times(n, limit int64) (bytes int64, ok bool) {
	if n < 0 || e.Size > 0 && n > limit/e.Size {
		return 0, false
	}
	return n * e.Size, true
}

func (t Target) checkElem(e Elem) error {
	if err := t.check(); err != nil {
		return err
	}
	switch {
	case e.Size < 0:
		return fmt.Errorf("element size %d is negative", e.Size)
	case e.Size > min(t.MaxAlloc(), t.MaxInt()):
		return fmt.Errorf("an element of %d bytes is too large for %s", e.Size, t.Arch)
	case e.Pointers && (e.Size == 0 || e.Size%t.WordSize() != 0):
		return fmt.Errorf("an element of %d bytes cannot hold a pointer on %s: it would be a multiple of %d",
			e.Size, t.Arch, t.WordSize())
	}
	return nil
}

func (t Target) checkCount(name string, n int64) error {
	switch {
	case n < 0:
		return fmt.Errorf("%s is %d: it cannot be negative", name, n)
	case n > t.MaxInt():
		return fmt.Errorf("%s is %d: it overflows int on %s", name, n, t.Arch)
	}
	return nil
}

// checkSlice refuses a slice that cannot exist on the target.
func (t Target) checkSlice(e Elem, length, capacity int64) error {
	if err := cmp.Or(t.checkElem(e), t.checkCount("len", length), t.checkCount("cap", capacity)); err != nil {
		return err
	}
	if length > capacity {
		return fmt.Errorf("len %d is greater than cap %d", length, capacity)
	}
	if _, ok := e.times(capacity, t.MaxAlloc()); !ok {
		return fmt.Errorf("cap %d of %d-byte elements is past the largest allocation on %s", capacity, e.Size, t.Arch)
	}
	return nil
}
