package sim

import (
	"errors"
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

const runeSize = 4

// Bytes models []byte(s).
func (t Target) Bytes(s string, use Use) (Converted, error) {
	return t.convert(Byte, int64(len(s)), use)
}

// Runes models []rune(s).
func (t Target) Runes(s string, use Use) (Converted, error) {
	return t.convert(Elem{Size: runeSize, Name: "rune"}, int64(utf8.RuneCountInString(s)), use)
}

// Conversion says that a slice starts as []byte(s) or []rune(s), and what s is.
// The zero value is for any other slice.
type Conversion string

// The conversions.
const (
	OfVariable Conversion = "variable"
	OfConstant Conversion = "constant"
)

// Start models the conversion of a string to length bytes or runes, which are
// then appended to in the given place.
func (t Target) Start(c Conversion, place Place, e Elem, length int64) (Converted, error) {
	switch {
	case c != OfVariable && c != OfConstant:
		return Converted{}, fmt.Errorf("unknown conversion %q: use %s or %s", c, OfVariable, OfConstant)
	case e.Pointers || e.Size != 1 && e.Size != runeSize:
		return Converted{}, errors.New("a string converts only to bytes or runes")
	case c == OfConstant:
		return t.convert(e, length, Literal)
	case place == Stack:
		return t.convert(e, length, Written) // an append counts as a write
	}
	return t.convert(e, length, Escapes)
}

// startingCap is Cap, unless a conversion decides it.
func (t Target) startingCap(e Elem, w Workload) (int64, error) {
	if w.Conversion == "" {
		return w.Cap, nil
	}
	start, err := t.Start(w.Conversion, w.Place, e, w.Len)
	return start.Cap, err
}

// growsIn returns the place whose rules hold. A returned slice gets a buffer if it
// starts as a literal, and the compiler makes a literal only of a constant's runes.
func (c Conversion) growsIn(place Place, e Elem) Place {
	if place == Returned && (c == OfVariable || c == OfConstant && e.Size != runeSize) {
		return Heap
	}
	return place
}

func (t Target) convert(e Elem, n int64, use Use) (Converted, error) {
	if err := t.checkSlice(e, n, n); err != nil {
		return Converted{}, err
	}
	c := Converted{Source: Simulated, Target: t.renamed(), Elem: e, Use: use, Len: n, Cap: n}
	switch {
	case use != Escapes && use != Written && use != ReadOnly && use != Literal:
		return Converted{}, fmt.Errorf("unknown use %q: use %s, %s, %s or %s", use, Escapes, Written, ReadOnly, Literal)
	case use == Literal:
		c.Array = FromExact
	case use == ReadOnly && e.Size == 1 && t.rules().zeroCopyBytes:
		c.Array = FromString
	case use != Escapes && n <= conversionBuffer:
		c.Array, c.Cap = FromBuffer, conversionBuffer
	default:
		c.Array, c.Block = FromHeap, t.block(n*e.Size, false)
		c.Cap = c.fits(e)
	}
	return c, nil
}
