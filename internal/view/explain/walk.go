package explain

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

// follow words the append's way through the runtime.
func follow(a Result) doc.Block {
	var w describe.Walk
	r := a.Runtime
	if r.Library.Name != "" {
		w.In(r.Library, "%s: asks for %d B", describe.WhyGuess(a.Rules, a.Step), a.Asked)
	}
	switch {
	case a.Rule == sim.RuleZeroSize:
		w.In(r.Entry, "the elements take no memory, so it returns cap %d at once", a.Cap)
	case a.Rule == sim.RuleInBuffer:
		w.In(r.Entry, "len %d fits in the stack buffer, so it guesses no more than that", a.Need)
		w.Lookup(r.Lookup, a.Block)
		w.In(r.Entry, "cap %d is what that class holds; the array stays on the stack", a.Cap)
	case r.Branch != "":
		followGrowslice(&w, a)
	default:
		w.In(r.Entry, "checks that %d B can be allocated", a.Asked)
		w.Lookup(r.Lookup, a.Block)
		w.In(r.Malloc, "hands out %d B; cap is %d", a.Bytes, a.Cap)
	}
	return w.Fold(a.Target)
}

func followGrowslice(w *describe.Walk, a Result) {
	r := a.Runtime
	if a.Via.IsBuffer() {
		w.In(r.Entry, "is called for an append of %s to nil", doc.Count(a.Guess, "byte"))
		w.In(r.Guesser, "from nil, the guess is the length needed: %d", a.Guess)
	} else {
		w.In(r.Entry, "is called because len %d does not fit in cap %d", a.Need, a.OldCap)
		w.In(r.Guesser, "%s: %d", describe.WhyGuess(a.Rules, a.Step), a.Guess)
	}
	branch, times, over := arithmetic(a)
	w.In(r.Entry, "takes its branch for %s: %d%s = %d B", branch, a.Guess, times, a.Asked)
	w.Lookup(r.Lookup, a.Block)
	w.Returns(r.Lookup, a.Block)
	w.In(r.Entry, "turns that into elements: %d B%s = cap %d", a.Bytes-a.Header, over, a.Cap)
	if a.Tiny {
		w.In(r.Malloc, "hands out %d B; a request under 16 B with no pointers shares a block with others", a.Bytes)
	} else {
		w.In(r.Malloc, "hands out the block of %d B", a.Bytes)
	}
}

// arithmetic names growslice's branch, and its operations from elements to bytes and back.
func arithmetic(a Result) (branch, times, over string) {
	times, over = " × "+doc.Number(a.Elem.Size), " / "+doc.Number(a.Elem.Size)
	switch a.Runtime.Branch {
	case sim.BranchByte:
		return "elements of 1 B", times, over
	case sim.BranchWord:
		return "elements of one word", times, over
	case sim.BranchShift:
		return "a size that is a power of two, which shifts", fmt.Sprint(" << ", a.Runtime.Shift), fmt.Sprint(" >> ",
			a.Runtime.Shift)
	}
	return "any other size, which multiplies", times, over
}
