package kernelext

import (
	"strings"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
)

// Stack models a slice that never escapes. The default is the heap.
func Stack() Option {
	return option("Stack", func(p *sim.Place) { *p = sim.Stack })
}

// Returned models a slice that starts as nil or a literal and escapes only by
// return, with its cap read on the way.
func Returned() Option {
	return option("Returned", func(p *sim.Place) { *p = sim.Returned })
}

// Via adds bytes through a "buffer" (bytes.Buffer), a "builder" (strings.Builder)
// or plain "append". Several, or "all", are shown together. The element must be byte.
// "newbuffer" is bytes.NewBuffer([]byte{}), which does not start at 64 as a zero Buffer does.
func Via(ways ...string) Option {
	copied := cloned(ways)
	return option("Via", func(w *view.Writer) { w.Via = append(w.Via, copied...) })
}

// Grow goes with [Via], and calls Grow(n) before the writes of a [Growth]. [Explain]
// follows that call, and takes 0 for add.
func Grow(n int) Option {
	return option("Grow", func(w *view.Writer) { w.Grow = int64(n) })
}

// batch is the part of a request that [Batch] sets.
type batch int64

// Batch appends n elements at a time.
func Batch(n int) Option {
	return option("Batch", func(b *batch) { *b = batch(n) })
}

// FromString starts from []byte(s) or []rune(s), where s is a variable. The
// conversion decides the starting len and cap, so [Explain] takes 0 for both.
func FromString(s string) Option { return fromString("FromString", sim.OfVariable, s) }

// FromConstant is [FromString] where s is a constant, as in []byte("hello").
func FromConstant(s string) Option { return fromString("FromConstant", sim.OfConstant, s) }

func fromString(name string, c sim.Conversion, text string) Option {
	copied := strings.Clone(text)
	return option(name, func(s *view.Start) { s.Conversion, s.Text = c, copied })
}
