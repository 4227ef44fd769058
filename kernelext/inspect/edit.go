package inspect

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/slicelab/slicelab/internal/live"
)

// Change is one part of a header edit.
type Change struct {
	word   word
	n      int64
	within Value
}

type word int

const (
	dataWord word = iota
	lenWord
	capWord
	knownArray
)

// MoveData adds bytes, which may be negative, to Data.
func MoveData(bytes int) Change { return Change{word: dataWord, n: int64(bytes)} }

// SetLen replaces Len.
func SetLen(n int) Change { return Change{word: lenWord, n: int64(n)} }

// SetCap replaces Cap.
func SetCap(n int) Change { return Change{word: capWord, n: int64(n)} }

// Within widens the known array from s[:cap(s)] to all of a slice that s was cut from.
func Within[S ~[]E, E any](whole S) Change {
	return Change{word: knownArray, within: Named("whole", whole)}
}

// Edited is a snapshot whose headers "before" and "after" show an edit.
type Edited struct{ Snapshot }

// Edit rewrites the header of s and returns the result, which shares its array.
// It refuses, and returns s as it was, if the new header would leave the known
// array, split an element or have len > cap.
func Edit[S ~[]E, E any](s S, changes ...Change) (S, Edited, error) {
	words := [knownArray]int64{0, int64(len(s)), int64(cap(s))}
	whole := Named("whole", s)
	for _, c := range changes {
		switch c.word {
		case knownArray:
			whole = c.within
		case dataWord:
			words[c.word] += c.n
		default:
			words[c.word] = c.n
		}
	}
	known, err := Overlaps(Named("before", s), whole)
	if err == nil && live.Hide(&whole).typ.Elem() != reflect.TypeFor[E]() {
		err = fmt.Errorf("edit refused: Within was given a %s, whose elements have another type", known.B.Type)
	}
	if err == nil {
		err = checkEdit(known, words[dataWord], words[lenWord], words[capWord])
	}
	if err != nil {
		return s, Edited{}, err
	}
	after := live.Rewrite(s, int(words[dataWord]), int(words[lenWord]), int(words[capWord]))
	values := [...]Value{Named("before", s), Named("after", after), whole}
	shown := len(values)
	if known.A.Data == known.B.Data && known.A.Cap == known.B.Cap {
		shown--
	}
	snapshot, err := Memory(values[:shown]...)
	return after, Edited{snapshot}, err
}

func checkEdit(known Overlap, move, length, capacity int64) error {
	s, whole := known.A, known.B
	switch {
	case length < 0:
		return fmt.Errorf("edit refused: len %d is negative", length)
	case length > capacity:
		return fmt.Errorf("edit refused: len %d would be greater than cap %d", length, capacity)
	case !s.Holds() && (move != 0 || capacity > s.Cap): // its Data may be in an array by chance
		return errors.New("edit refused: the slice holds no memory, so there is no array to move or grow in")
	case !s.Holds():
		return nil
	case s.Array != whole.Array:
		return fmt.Errorf("edit refused: the slice was not cut from the %s given to Within", whole.Type)
	case move%s.ElemSize != 0:
		return fmt.Errorf("edit refused: moving Data by %d bytes would split an element of %d bytes", move, s.ElemSize)
	}
	cells := max(s.Offset/s.ElemSize+s.Cap, whole.Offset/s.ElemSize+whole.Cap)
	// Data itself must stay inside: one past the end belongs to the next object.
	if first := s.Offset/s.ElemSize + move/s.ElemSize; first < 0 || first >= cells || capacity > cells-first {
		return fmt.Errorf("edit refused: cap %d from element %d would leave the known array, which has %d elements",
			capacity, first, cells)
	}
	return nil
}
