package sim

// Made is the result of make([]T, len, cap) on the heap.
type Made struct {
	Source Source `json:"source"`
	Target Target `json:"target"`
	Elem   Elem   `json:"elem"`
	Len    int64  `json:"len"`
	Cap    int64  `json:"cap"`
	// Checks are in the order that decides the panic's message, and end at the
	// first that fails.
	Checks []Check `json:"checks"`
	Panic  Panic   `json:"panic,omitempty"`
	Block
	Waste int64 `json:"waste"` // bytes of the block past cap
	Fits  int64 `json:"fits"`  // the largest cap that the same block would serve
}

// Check is one condition that make requires.
type Check struct {
	Condition string `json:"condition"`
	OK        bool   `json:"ok"`
}

// Make models make([]T, length, capacity). Where the runtime would panic, the
// error is that [Panic] and the result holds the checks that led to it.
func (t Target) Make(e Elem, length, capacity int64) (Made, error) {
	if err := t.checkElem(e); err != nil {
		return Made{}, err
	}
	m := Made{Source: Simulated, Target: t.renamed(), Elem: e, Len: length, Cap: capacity}
	isInt := func(n int64) bool { return n <= t.MaxInt() && n >= -t.MaxInt()-1 }
	_, lenFits := e.times(length, t.MaxAlloc())
	asked, capFits := e.times(capacity, t.MaxAlloc())
	for _, c := range []struct {
		Check
		otherwise Panic
	}{
		{Check{"len fits in an int", isInt(length)}, ErrMakeLen},
		{Check{"cap fits in an int", isInt(capacity)}, ErrMakeCap},
		{Check{"len is not negative", length >= 0}, ErrMakeLen},
		{Check{"len × size is within the largest allocation", lenFits}, ErrMakeLen},
		{Check{"cap is at least len", capacity >= length}, ErrMakeCap},
		{Check{"cap × size is within the largest allocation", capFits}, ErrMakeCap},
	} {
		if m.Checks = append(m.Checks, c.Check); !c.OK {
			m.Panic = c.otherwise
			return m, m.Panic
		}
	}
	m.Block, m.Fits = t.block(asked, e.Pointers), capacity
	if asked > 0 {
		m.Waste, m.Fits = m.Bytes-m.Header-asked, m.fits(e)
	}
	return m, nil
}
