package sim

// Cost is what building slices takes from the heap.
type Cost struct {
	Allocations int64 `json:"allocations"`
	Allocated   int64 `json:"allocated"` // bytes
	Copied      int64 `json:"copied"`    // bytes
}

// add counts an allocation that is made a number of times. One of 0 bytes, as on the stack, does not count.
func (c *Cost) add(times, allocated, copied int64) {
	if allocated > 0 {
		c.include(Cost{times, times * allocated, times * copied})
	}
}

func (c *Cost) include(more Cost) {
	c.Allocations += more.Allocations
	c.Allocated += more.Allocated
	c.Copied += more.Copied
}

// blockUnder is the block for a request. A library takes just what it asks for.
func (t Target) blockUnder(p Policy, asked int64, pointers bool) Block {
	if !p.IsGo() && p.Library() != "" {
		return Block{Asked: asked, Bytes: asked}
	}
	return t.block(asked, pointers)
}

// made returns the heap bytes of a make with a constant capacity, in the workload's place.
func (t Target) made(e Elem, w Workload, capacity int64) int64 {
	if w.Place == Stack && t.makesOnStack(e, capacity, true) {
		return 0
	}
	return t.blockUnder(w.Policy, capacity*e.Size, e.Pointers).Bytes
}
