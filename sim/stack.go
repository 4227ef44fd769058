package sim

import "fmt"

// Place is what the compiler's escape analysis decided about a slice. The zero
// value is Heap.
type Place string

// The places.
const (
	// Heap is for a slice that escapes as it grows: it is printed, or stored.
	Heap Place = ""
	// Stack is for a slice that never escapes.
	Stack Place = "stack"
	// Returned is for a slice that starts as nil or a literal, is appended to
	// more than once, escapes only by return, and has its cap read on the way.
	// One that starts from make grows as on the heap.
	Returned Place = "returned"
)

// StackBuffer is the size in bytes of the buffer that the compiler reserves for
// a slice that does not escape.
const StackBuffer = 32

// MaxStackMake is the most bytes that a make of constant size keeps on the stack.
const MaxStackMake = 64 << 10

// String returns "heap", "stack" or "returned".
func (p Place) String() string {
	if p == Heap {
		return "heap"
	}
	return string(p)
}

// MarshalText writes the place as [Place.String] does.
func (p Place) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads what [Place.MarshalText] writes.
func (p *Place) UnmarshalText(text []byte) error {
	if *p = Place(text); *p == "heap" {
		*p = Heap
	}
	return p.check()
}

func (p Place) check() error {
	if p != Heap && p != Stack && p != Returned {
		return fmt.Errorf("unknown place %q: use heap, stack or returned", string(p))
	}
	return nil
}

// Buffers reports whether this release gives slices in that place a stack buffer.
func (t Target) Buffers(place Place) bool {
	return place == Stack && t.rules().stackBuffer || place == Returned && t.rules().returnedBuffer
}

// makesOnStack reports whether a make that does not escape takes no heap block.
func (t Target) makesOnStack(e Elem, capacity int64, constant bool) bool {
	if !constant {
		return t.rules().stackBuffer && capacity <= StackBuffer/e.Size
	}
	most := MaxStackMake / e.Size
	return capacity < most || capacity == most && t.rules().makeFillsStackLimit
}

func (t Target) usesBuffer(place Place, e Elem, s Step) bool {
	return t.Buffers(place) && s.Need <= StackBuffer/e.Size && (place == Returned || s.OldLen == 0)
}

func (t Target) growInBuffer(place Place, e Elem, s Step) Step {
	if place == Stack {
		s.Rule, s.Guess, s.Cap = RuleBuffer, StackBuffer/e.Size, StackBuffer/e.Size
		return s
	}
	// Keeping to the classes lets the slice move to the heap later with no waste.
	s.Rule, s.Guess, s.Cap = RuleInBuffer, s.Need, t.block(s.Need*e.Size, e.Pointers).fits(e)
	return s
}
