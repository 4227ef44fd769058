package view

import (
	"fmt"

	"github.com/slicelab/slicelab/sim"
)

// whyGuess says how an append came to its first guess.
func whyGuess(t sim.Target, s sim.Step) string {
	below, of := t.Doubling()
	switch s.Rule {
	case sim.RuleFits:
		return "it fits in the old cap, so nothing is allocated"
	case sim.RuleZeroSize:
		return "the elements take no memory, so cap is the length needed"
	case sim.RuleNeed:
		return fmt.Sprintf("twice the old cap %s is not enough, so take the length needed", Number(s.OldCap))
	case sim.RuleDouble:
		return fmt.Sprintf("the old %s is under %s, so double the cap", of, Number(below))
	case sim.RuleQuarter:
		return fmt.Sprintf("the old %s is %s or more, so add a quarter until it fits", of, Number(below))
	case sim.RuleSmooth:
		return fmt.Sprintf("the old cap is %s or more, so add (cap + 768) / 4 until it fits", Number(below))
	case sim.RuleOverflow:
		return "growing further would overflow int, so take the length needed"
	case sim.RuleBuffer:
		return fmt.Sprintf("the slice does not escape, so it gets a %d B buffer on the stack", sim.StackBuffer)
	case sim.RuleInBuffer:
		return fmt.Sprintf("the slice grows by size classes in a %d B stack buffer until it is returned", sim.StackBuffer)
	}
	return string(s.Rule)
}

func nameBlock(b sim.Block) string {
	switch {
	case b.Class > 0:
		return fmt.Sprintf("class %d", b.Class)
	case b.Pages > 0:
		return count(b.Pages, "page")
	}
	return "no heap block"
}

// whyBlock says how a request was rounded: "1,024 B + 8 B header → class 33, 1,152 B".
func whyBlock(b sim.Block) string {
	asked := size(b.Asked)
	if b.Header > 0 {
		asked += " + " + size(b.Header) + " header"
	}
	return fmt.Sprintf("%s → %s, %s", asked, nameBlock(b), size(b.Bytes))
}

// whyCap is the whole account of a capacity in one sentence, with no full stop.
func whyCap(t sim.Target, s sim.Step) string {
	if s.Bytes == 0 {
		return whyGuess(t, s)
	}
	return fmt.Sprintf("%s (guess %s); %s holds %s", whyGuess(t, s), Number(s.Guess), whyBlock(s.Block), Number(s.Cap))
}

// blockRows adds the steps from the bytes asked to the block.
func (table *Table) blockRows(t sim.Target, e sim.Elem, n int64, b sim.Block) {
	table.row("bytes asked", size(b.Asked), fmt.Sprintf("%s × %s", Number(n), size(e.Size)))
	if b.Bytes == 0 {
		return
	}
	why := fmt.Sprintf("it holds pointers and is over %s", size(t.HeaderAbove()))
	switch {
	case b.Header > 0:
	case t.HeaderAbove() == 0:
		why = "there is none before Go 1.22"
	case !e.Pointers:
		why = "none: the elements hold no pointers"
	case b.Pages > 0:
		why = "none: a large object keeps its type with its pages"
	default:
		why = fmt.Sprintf("none up to %s", size(t.HeaderAbove()))
	}
	table.row("malloc header", size(b.Header), why)
	why = fmt.Sprintf("%s is the smallest size class that holds %s", nameBlock(b), size(b.Asked+b.Header))
	if b.Pages > 0 {
		why = fmt.Sprintf("too large for a size class, so %s of %s", nameBlock(b), size(sim.PageSize))
	}
	if b.Tiny {
		why += "; arrays this small are packed into shared 16 B blocks"
	}
	table.row("block", size(b.Bytes), why)
}

var stackPlaces = []sim.Place{sim.Stack, sim.Returned}

var sliceIn = map[sim.Place]string{
	sim.Stack:    "a slice that never escapes",
	sim.Returned: "a slice that is only returned (not from make, and with its cap read on the way)",
}

func nameBuffer(c sim.Conversion) string {
	if c == sim.OfVariable {
		return "stack buffer for conversions"
	}
	return size(sim.StackBuffer) + " stack buffer"
}
