package sim

import (
	"cmp"
	"fmt"
)

// Rule names the way in which an append chose its capacity.
type Rule string

// The rules.
const (
	RuleFits     Rule = "fits"      // there was room: nothing is allocated
	RuleZeroSize Rule = "zero-size" // elements take no memory: cap is the length needed
	RuleNeed     Rule = "need"      // doubling is not enough: the guess is the length needed
	RuleDouble   Rule = "double"
	RuleQuarter  Rule = "quarter"  // add a quarter until it fits, up to Go 1.17
	RuleSmooth   Rule = "smooth"   // add (cap+768)/4 until it fits, from Go 1.18
	RuleOverflow Rule = "overflow" // growing overflows int: the guess is the length needed
	RuleBuffer   Rule = "stack buffer"
	RuleInBuffer Rule = "class within stack buffer"
)

// Step is one append, from the length needed to the final capacity.
type Step struct {
	OldLen int64 `json:"oldLen"`
	OldCap int64 `json:"oldCap"`
	Add    int64 `json:"add"`
	Need   int64 `json:"need"` // the new length
	Rule   Rule  `json:"rule"`
	Guess  int64 `json:"guess"` // the capacity before rounding
	Block
	// Exact is set where Cap is Guess, as after make, and not all that the block holds.
	Exact  bool  `json:"exact,omitempty"`
	Cap    int64 `json:"cap"`
	Copied int64 `json:"copied"` // bytes moved from the old array
	Unused int64 `json:"unused"` // bytes that hold no element afterwards: spare capacity and Waste
	Waste  int64 `json:"waste"`  // bytes of the block that no element can ever use
}

// Appended is a [Step] with the conditions that it holds for.
type Appended struct {
	Source Source `json:"source"`
	Target Target `json:"target"`
	Elem   Elem   `json:"elem"`
	Place  Place  `json:"place"`
	// Conversion is set if OldCap is that of a converted string.
	Conversion Conversion `json:"conversion,omitempty"`
	Via        Via        `json:"via,omitempty"`
	Grow       bool       `json:"grow,omitempty"` // it is a call of Grow, which adds nothing
	Policy     Policy     `json:"policy,omitzero"`
	Step
}

// Append models adding add elements to a slice on the heap. Where the runtime
// would panic, the error is a [Panic]. A call that succeeds allocates nothing.
func (t Target) Append(e Elem, oldLen, oldCap, add int64) (Appended, error) {
	return t.AppendAt(Heap, e, oldLen, oldCap, add)
}

// AppendAt is [Target.Append] for a slice in the given place, whose stack
// buffer is unused, and for elements that are listed and not spread with "...".
func (t Target) AppendAt(place Place, e Elem, oldLen, oldCap, add int64) (Appended, error) {
	return t.AppendTo(e, Workload{Len: oldLen, Cap: oldCap, Place: place}, add)
}

// AppendTo is [Target.AppendAt] for the slice that a workload starts from, which
// may be a converted string. N, Batch and Grow play no part.
func (t Target) AppendTo(e Elem, w Workload, add int64) (Appended, error) {
	w, err := t.prepare(e, w, add)
	if err != nil {
		return Appended{}, err
	}
	step, err := t.step(e, w, w.Len, w.Cap, add)
	if err != nil {
		return Appended{}, err
	}
	return Appended{
		Source:     Simulated,
		Target:     t.renamed(),
		Elem:       e,
		Place:      w.Place,
		Conversion: w.Conversion,
		Via:        w.Via,
		Policy:     w.Policy,
		Step:       step,
	}, nil
}

// prepare checks the slice that a workload starts from. It sets the Cap of a converted string, and the policy's name.
func (t Target) prepare(e Elem, w Workload, add int64) (_ Workload, err error) {
	if w.Cap, err = t.startingCap(e, w); err != nil {
		return w, err
	}
	if w.Policy, err = w.Policy.canonical(); err != nil {
		return w, err
	}
	return w, cmp.Or(t.checkSlice(e, w.Len, w.Cap), t.checkCount("add", add), w.Place.check(), w.checkVia(e),
		w.checkPolicy(e))
}

// step is one append under the conditions of a workload. All growth is stepped here.
func (t Target) step(e Elem, w Workload, oldLen, oldCap, add int64) (Step, error) {
	if w.Via.IsBuffer() { // a Builder's writes are plain appends
		return t.reserve(w.Via, oldLen, oldCap, add)
	}
	place := w.Conversion.growsIn(w.Place, e)
	if add > t.MaxInt()-oldLen {
		return Step{}, t.rules().growPanic
	}
	s := Step{OldLen: oldLen, OldCap: oldCap, Add: add, Need: oldLen + add}
	switch {
	case s.Need <= oldCap:
		s.Rule, s.Cap = RuleFits, oldCap
	case e.Size == 0:
		s.Rule, s.Guess, s.Cap = RuleZeroSize, s.Need, s.Need
	case t.usesBuffer(place, e, s):
		s = t.growInBuffer(place, e, s)
	case s.Need > t.MaxAlloc()/e.Size:
		return Step{}, t.rules().growPanic
	default:
		return t.grow(e, w.Policy, s)
	}
	s.Unused = (s.Cap - s.Need) * e.Size
	return s, nil
}

func (t Target) grow(e Elem, p Policy, s Step) (Step, error) {
	if p.IsGo() {
		s.Rule, s.Guess = t.guess(s)
		return t.allocate(e, p, s, t.rules().growPanic)
	}
	s, err := p.grow(e, s)
	if err != nil {
		return Step{}, err
	}
	grown, err := t.allocate(e, p, s, t.rules().growPanic)
	if err != nil {
		err = fmt.Errorf("the policy %q asks for cap %d, which is too large: %w", p, s.Guess, err)
	}
	return grown, err
}

// allocate completes a step that has its guess.
func (t Target) allocate(e Elem, p Policy, s Step, tooLarge Panic) (Step, error) {
	asked, ok := e.times(s.Guess, t.MaxAlloc())
	if !ok {
		return Step{}, tooLarge
	}
	s.Block, s.Cap = t.blockUnder(p, asked, e.Pointers), s.Guess
	if !s.Exact {
		s.Cap = s.fits(e)
	}
	if s.Cap*e.Size > t.MaxAlloc() {
		return Step{}, tooLarge
	}
	if s.Cap > t.MaxInt() {
		return Step{}, fmt.Errorf("the new cap %d overflows int on %s", s.Cap, t.Arch)
	}
	whole := t.blockUnder(p, s.Cap*e.Size, e.Pointers) // the allocator is asked for all of the capacity
	s.Tiny, s.AsPages = whole.Tiny, s.Class > 0 && whole.Class == 0
	s.Copied = s.OldLen * e.Size
	s.Waste = s.Bytes - s.Header - s.Cap*e.Size
	s.Unused = s.Bytes - s.Header - s.Need*e.Size
	return s, nil
}

// Doubling returns the count below which a slice doubles, and whether it is
// the old "len" or the old "cap" that is compared with it.
func (t Target) Doubling() (below int64, of string) {
	return t.rules().doublesBelow, t.rules().doublingOf
}

func (t Target) guess(s Step) (Rule, int64) {
	if s.Need-s.OldCap > s.OldCap {
		return RuleNeed, s.Need
	}
	if s.OldCap > t.MaxInt()/2 {
		return RuleOverflow, s.Need
	}
	below, of := t.Doubling()
	if s.OldCap < below || of == "len" && s.OldLen < below {
		return RuleDouble, 2 * s.OldCap
	}
	rule, boost := t.rules().beyond, int64(0)
	if rule == RuleSmooth {
		boost = 3 * below
	}
	guess := s.OldCap
	for guess < s.Need {
		guess += (guess + boost) / 4
	}
	if guess > t.MaxInt() {
		return RuleOverflow, s.Need
	}
	return rule, guess
}
