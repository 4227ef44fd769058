package sim

import (
	"fmt"
	"unicode/utf8"
)

// Use is what a program does with the result of []byte(s) or []rune(s).
type Use string

// The uses.
const (
	Escapes  Use = "escapes"   // s is a variable, and the result escapes
	Written  Use = "written"   // s is a variable, and the result stays local and is written
	ReadOnly Use = "read-only" // s is a variable, and the result stays local and is only read
	Literal  Use = "literal"   // s is a constant
)

// Converted is the result of converting a string to a slice.
type Converted struct {
	Source Source `json:"source"`
	Target Target `json:"target"`
	Elem   Elem   `json:"elem"`
	Use    Use    `json:"use"`
	Len    int64  `json:"len"`
	Cap    int64  `json:"cap"`
	Array  Origin `json:"array"`
	Block         // zero unless Array is FromHeap
}

// Origin is where the array of a converted string comes from.
type Origin string

// The origins.
const (
	FromHeap   Origin = "heap block"
	FromBuffer Origin = "stack buffer"
	FromString Origin = "the string's own bytes"
	FromExact  Origin = "an array of exactly its length"
)

// conversionBuffer counts elements, not bytes: []rune gets 128 bytes.
const conversionBuffer = 32

// Bytes models []byte(s).
func (t Target) Bytes(s string, use Use) (Converted, error) {
	return t.convert(Elem{Size: 1, Name: "byte"}, int64(len(s)), use)
}

// Runes models []rune(s).
func (t Target) Runes(s string, use Use) (Converted, error) {
	return t.convert(Elem{Size: 4, Name: "rune"}, int64(utf8.RuneCountInString(s)), use)
}

func (t Target) convert(e Elem, n int64, use Use) (Converted, error) {
	if err := t.checkSlice(e, n, n); err != nil {
		return Converted{}, err
	}
	c := Converted{Source: Simulated, Target: t, Elem: e, Use: use, Len: n, Cap: n}
	switch {
	case use != Escapes && use != Written && use != ReadOnly && use != Literal:
		return Converted{}, fmt.Errorf("unknown use %q: use %s, %s, %s or %s", use, Escapes, Written, ReadOnly, Literal)
	case use == Literal:
		c.Array = FromExact
	case use == ReadOnly && e.Size == 1 && t.Go >= sinceZeroCopy:
		c.Array = FromString
	case use != Escapes && n <= conversionBuffer:
		c.Array, c.Cap = FromBuffer, conversionBuffer
	default:
		c.Array, c.Block = FromHeap, t.block(n*e.Size, false)
		c.Cap = c.fits(e)
	}
	return c, nil
}
