package report

import "github.com/slicelab/slicelab/sim"

// LossKind is a way in which a site takes more memory than its elements need.
type LossKind string

// The kinds, and what [Loss.Has] and [Loss.Needs] are for each. They may overlap.
const (
	// UnusedRoom is capacity that no append filled. Has and Needs are the mean cap and len.
	UnusedRoom LossKind = "unused-room"
	// Rounding is the rest of a block. Has and Needs are the block that loses most, and the bytes asked of it.
	Rounding LossKind = "rounding"
	// Padding is the gaps in an element. Has is its size, and Needs that with its fields in the best order.
	Padding LossKind = "padding"
	// OffStack is blocks that a constant capacity would keep on the stack. Needs is that capacity.
	OffStack LossKind = "off-stack"
)

// Bound says that a figure is not exact.
type Bound string

// The bounds.
const (
	AtLeast Bound = "at-least"
	AtMost  Bound = "at-most"
)

// Loss is a part of a site's bytes: the model's arithmetic on measured counts.
type Loss struct {
	Source sim.Source `json:"source"`
	Kind   LossKind   `json:"kind"`
	Bytes  int64      `json:"bytes"`
	Bound  Bound      `json:"bound,omitempty"`
	Has    int64      `json:"has,omitempty"`
	Needs  int64      `json:"needs,omitempty"`
}
