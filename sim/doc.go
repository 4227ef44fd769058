// Package sim models what the Go runtime and compiler do for append, make,
// string conversions, bytes.Buffer and strings.Builder, for any release from 1.12
// on and any architecture of the gc compiler. It is arithmetic only: it allocates
// none of the slices that it describes, and sizes are int64 so that any host can
// model any target.
//
// Packages layout and typeexpr give the [Elem] of a Go type.
package sim

// Source says where the numbers of a result come from.
type Source string

// The two sources.
const (
	Simulated Source = "simulated"
	Measured  Source = "measured"
)

// Panic is the error for an operation at which the real runtime panics. Its
// value is the runtime's message.
type Panic string

// The panics of make, append and bytes.Buffer.
const (
	ErrMakeLen  Panic = "makeslice: len out of range"
	ErrMakeCap  Panic = "makeslice: cap out of range"
	ErrGrowLen  Panic = "growslice: len out of range"
	ErrGrowCap  Panic = "growslice: cap out of range" // ErrGrowLen's wording up to Go 1.19
	ErrTooLarge Panic = "bytes.Buffer: too large"

	errNegativeGrow Panic = "cannot be negative" // of slices.Grow
)

func (p Panic) Error() string {
	if p == ErrTooLarge || p == errNegativeGrow { // a library panics with these, not the runtime
		return string(p)
	}
	return "runtime error: " + string(p)
}
