package sim

import (
	"errors"
	"fmt"
	"strings"
)

// Via is what bytes are added through. The zero value is plain append.
type Via string

// The ways to add bytes.
const (
	ViaAppend Via = ""
	ViaBuffer Via = "buffer" // a bytes.Buffer that nothing has been read from
	// ViaNewBuffer is a Buffer from bytes.NewBuffer([]byte{}). Its slice is not nil, so it has no small start.
	ViaNewBuffer Via = "newbuffer"
	ViaBuilder   Via = "builder" // a strings.Builder
)

// The rules of a bytes.Buffer, and of a strings.Builder's Grow.
const (
	RuleSmallStart   Rule = "small start"   // a zero Buffer starts with SmallStart bytes
	RuleTwicePlus    Rule = "twice plus n"  // twice the old cap, and the bytes asked for on top
	RuleAlwaysDouble Rule = "always double" // a Buffer doubles at any size
)

// SmallStart is the first capacity of a bytes.Buffer, if that is enough.
const SmallStart = 64

// Byte is the element of a bytes.Buffer and of a strings.Builder.
var Byte = Elem{Size: 1, Name: "byte"}

// ParseVia reads "append", "buffer", "newbuffer" or "builder", or the name of the type, in any
// letter case.
func ParseVia(s string) (Via, error) {
	name := strings.TrimPrefix(strings.TrimSpace(s), "*")
	for _, via := range []Via{ViaAppend, ViaBuffer, ViaNewBuffer, ViaBuilder} {
		if strings.EqualFold(name, string(via)) || strings.EqualFold(name, via.Name()) {
			return via, nil
		}
	}
	return "", unknownVia(s)
}

func unknownVia(name string) error {
	return fmt.Errorf(
		"unknown way to add bytes %q: use append, buffer or builder, or newbuffer for bytes.NewBuffer([]byte{})",
		name,
	)
}

// Name returns "append", or the writer as Go code names it.
func (v Via) Name() string {
	switch v {
	case ViaBuffer:
		return "bytes.Buffer"
	case ViaNewBuffer:
		return "bytes.NewBuffer([]byte{})"
	case ViaBuilder:
		return "strings.Builder"
	}
	return "append"
}

// IsBuffer reports whether the writer is a bytes.Buffer.
func (v Via) IsBuffer() bool { return v == ViaBuffer || v == ViaNewBuffer }

// Write models one Write, WriteString or WriteByte of n bytes.
func (t Target) Write(via Via, length, capacity, n int64) (Appended, error) {
	return t.AppendTo(Byte, Workload{Len: length, Cap: capacity, Via: via}, n)
}

// Grow models Grow(n) on a Buffer or a Builder. In the result, Need is the room
// that was asked for: the length stays OldLen.
func (t Target) Grow(via Via, length, capacity, n int64) (Appended, error) {
	if via == ViaAppend {
		return Appended{}, errGrowsNothing
	}
	if _, err := t.prepare(Byte, Workload{Len: length, Cap: capacity, Via: via}, n); err != nil {
		return Appended{}, err
	}
	step, err := t.reserve(via, length, capacity, n)
	if err != nil {
		return Appended{}, err
	}
	return Appended{Source: Simulated, Target: t.renamed(), Elem: Byte, Via: via, Grow: true, Step: step}, nil
}

var errGrowsNothing = errors.New("only a buffer or a builder has Grow")

func (w Workload) checkVia(e Elem) error {
	switch {
	case w.Via == ViaAppend && w.Grow != 0:
		return errGrowsNothing
	case w.Via == ViaAppend:
	case !w.Via.IsBuffer() && w.Via != ViaBuilder:
		return unknownVia(string(w.Via))
	case e.Size != 1:
		return fmt.Errorf("a %s holds bytes: the element type must be byte", w.Via.Name())
	case w.Place != Heap:
		return fmt.Errorf("the array of a %s is always on the heap", w.Via.Name())
	case w.Conversion != "":
		return fmt.Errorf("a %s cannot start from a string: give its len and cap", w.Via.Name())
	}
	return nil
}

// reserve makes room for n more bytes.
func (t Target) reserve(via Via, length, capacity, n int64) (Step, error) {
	if n <= capacity-length {
		return t.step(Byte, Workload{}, length, capacity, n)
	}
	r := t.rules()
	tooLarge, rounds := ErrTooLarge, r.bufferDoubles
	if via == ViaBuilder {
		tooLarge, rounds = r.builderPanic, r.builderRounds
	}
	if n > t.MaxInt()-2*capacity {
		return Step{}, tooLarge
	}
	s := Step{
		OldLen: length,
		OldCap: capacity,
		Add:    n,
		Need:   length + n,
		Rule:   RuleTwicePlus,
		Guess:  2*capacity + n,
		Exact:  !rounds,
	}
	switch {
	case via == ViaBuilder:
	case via == ViaBuffer && capacity == 0 && n <= SmallStart:
		s.Rule, s.Guess, s.Exact = RuleSmallStart, SmallStart, true
	case r.bufferDoubles && s.Need > 2*capacity:
		s.Rule, s.Guess = RuleNeed, s.Need
	case r.bufferDoubles:
		s.Rule, s.Guess = RuleAlwaysDouble, 2*capacity
	}
	return t.allocate(Byte, Policy{}, s, tooLarge)
}
