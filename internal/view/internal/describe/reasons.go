package describe

import (
	"cmp"
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/sim"
)

// WhyGuess says how an append came to its first guess.
func WhyGuess(r sim.Rules, s sim.Step) string {
	below, of := r.DoublesBelow, r.DoublingOf
	switch s.Rule {
	case sim.RuleFits:
		return "it fits in the old cap, so nothing is allocated"
	case sim.RuleZeroSize:
		return "the elements take no memory, so cap is the length needed"
	case sim.RuleNeed:
		return doc.Sprintf("twice the old cap %d is not enough, so take the length needed", s.OldCap)
	case sim.RuleDouble:
		return doc.Sprintf("the old %s is under %d, so double the cap", of, below)
	case sim.RuleQuarter:
		return doc.Sprintf("the old %s is %d or more, so add a quarter until it fits", of, below)
	case sim.RuleSmooth:
		return doc.Sprintf("the old cap is %d or more, so add (cap + 768) / 4 until it fits", below)
	case sim.RuleOverflow:
		return "growing further would overflow int, so take the length needed"
	case sim.RuleSmallStart:
		return fmt.Sprintf(
			"a zero Buffer starts with %d bytes, if that is enough; one from NewBuffer([]byte{}) does not",
			sim.SmallStart,
		)
	case sim.RuleAlwaysDouble:
		return "a Buffer doubles its cap, however large it is"
	case sim.RuleTwicePlus:
		return doc.Sprintf("twice the old cap %d, and the %d asked for on top", s.OldCap, s.Add)
	case sim.RuleBuffer:
		return fmt.Sprintf("the slice does not escape, so it gets a %d B buffer on the stack", sim.StackBuffer)
	case sim.RuleInBuffer:
		return fmt.Sprintf("the slice grows by size classes in a %d B stack buffer until it is returned",
			sim.StackBuffer)
	}
	return cmp.Or(whyPolicy[s.Rule], fmt.Sprintf("%s the old cap, or the length needed if that is more", s.Rule))
}

// BlockName gives the size class or the pages of a block.
func BlockName(b sim.Block) string {
	switch {
	case b.Class > 0:
		return fmt.Sprintf("class %d", b.Class)
	case b.Pages > 0:
		return doc.Count(b.Pages, "page")
	case b.Bytes > 0:
		return "not rounded"
	}
	return "no heap block"
}

// WhyBlock says how a request was rounded: "1,024 B + 8 B header → class 33, 1,152 B".
func WhyBlock(b sim.Block) string {
	asked := doc.Size(b.Asked)
	if b.Header > 0 {
		asked += doc.Sprintf(" + %d B header", b.Header)
	}
	return doc.Sprintf("%s → %s, %d B", asked, BlockName(b), b.Bytes)
}

// WhyCap is the whole account of a capacity in one sentence, with no full stop.
func WhyCap(r sim.Rules, s sim.Step) string {
	if s.Bytes == 0 {
		return WhyGuess(r, s)
	}
	return doc.Sprintf("%s (guess %d); %s holds %d", WhyGuess(r, s), s.Guess, WhyBlock(s.Block), s.Cap)
}

// BlockRows adds the steps from the bytes asked to the block.
func BlockRows(table *doc.Table, r sim.Rules, e sim.Elem, n int64, b sim.Block) {
	table.AddRowf("bytes asked | %d B | %d × %d B", b.Asked, n, e.Size)
	if b.Class == 0 && b.Pages == 0 { // it is not one of Go's blocks
		return
	}
	why := doc.Sprintf("it holds pointers and is over %d B", r.HeaderAbove)
	switch {
	case b.Header > 0:
	case r.HeaderAbove == 0:
		why = "there is none before Go 1.22"
	case !e.Pointers:
		why = "none: the elements hold no pointers"
	case b.Pages > 0:
		why = "none: a large object keeps its type with its pages"
	default:
		why = doc.Sprintf("none up to %d B", r.HeaderAbove)
	}
	table.AddRowf("malloc header | %d B | %s", b.Header, why)
	why = doc.Sprintf("%s is the smallest size class that holds %d B", BlockName(b), b.Asked+b.Header)
	if b.Pages > 0 {
		why = fmt.Sprintf("too large for a size class, so %s of %s", BlockName(b), doc.Size(sim.PageSize))
	}
	if b.Tiny {
		why += "; arrays this small are packed into shared 16 B blocks"
	}
	table.AddRowf("block | %d B | %s", b.Bytes, why)
}

// SliceIn names a slice by its place off the heap.
var SliceIn = map[sim.Place]string{
	sim.Stack:    "a slice that never escapes",
	sim.Returned: "a slice that is only returned (not from make, and with its cap read on the way)",
}

// Buffer names the stack buffer that a slice can start in.
func Buffer(c sim.Conversion) string {
	if c == sim.OfVariable {
		return "stack buffer for conversions"
	}
	return doc.Size(sim.StackBuffer) + " stack buffer"
}

// WhyArray says where the array of a converted string comes from.
func WhyArray(c sim.Converted) string {
	if c.Bytes > 0 {
		return fmt.Sprintf("%s: %s", c.Array, WhyBlock(c.Block))
	}
	return string(c.Array)
}

// WhyStart gives the reason for the cap that a converted string has before any append.
func WhyStart(c sim.Conversion, start sim.Converted) string {
	return doc.Sprintf("%s(s) of a %s gives len %d, cap %d (%s)", Slice(start.Elem), c, start.Len, start.Cap,
		WhyArray(start))
}
