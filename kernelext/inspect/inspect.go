// Package inspect reads live slice and string headers into plain data, and says
// which of them share memory.
//
// Nothing here makes a slice escape, so looking does not move a slice from the
// stack to the heap. Like any read, it must not race with a write.
package inspect

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"

	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/sim"
)

// MaxValues is the most values that one snapshot takes.
const MaxValues = 1000

// The parts of a [Snapshot].
type (
	// Contents is Headers, the Arrays that they look into, and a count of Omitted rows.
	Contents = live.Memory
	// Header is the Data, Len and Cap of one slice or string, with the Array
	// and the byte Offset that Data points at.
	Header = live.Header
	// Array is memory that overlapping headers prove to be in one allocation,
	// with the Cells near its boundaries.
	Array = live.Array
	// Cell is the Index and the formatted Value of one element.
	Cell = live.Cell
	// Address is a place in memory.
	Address = live.Address
)

// Snapshot is some headers and their arrays at one instant.
type Snapshot struct {
	Source sim.Source `json:"source"`
	Target sim.Target `json:"target"`
	Contents
	Overwrites []Overwrite `json:"overwrites,omitempty"`
	// Single marks a snapshot of the first header alone; any others are its rows.
	Single bool `json:"single,omitempty"`
}

// Value is a named slice, string or pointer. It holds a real pointer, so it
// stays right if the stack moves. Keep it in a local variable or an argument:
// stored anywhere else, it makes the slice escape.
type Value struct {
	name  string
	typ   reflect.Type
	words live.Words
}

// Named labels a slice, a string, or a pointer to an array or to a struct that
// holds slices. The header is copied now; the elements are read later.
func Named[T any](name string, v T) Value {
	return Value{name, reflect.TypeFor[T](), live.WordsOf(v)}
}

// Of takes a snapshot of one slice or string.
func Of[T any](v T) (Snapshot, error) {
	s, err := Memory(Named("s", v))
	s.Single = err == nil
	return s, err
}

// Memory takes one snapshot of all the values, and of the rows of those that
// are slices of slices. It reads no element outside v[:cap(v)], and its cost
// does not depend on their lengths.
func Memory(values ...Value) (Snapshot, error) {
	s, _, err := snapshot(values...)
	return s, err
}

// snapshot also returns the index of the last value's first header.
func snapshot(values ...Value) (s Snapshot, last int, err error) {
	if len(values) == 0 || len(values) > MaxValues {
		return Snapshot{}, 0, fmt.Errorf("%d values to look at: give 1 to %d", len(values), MaxValues)
	}
	s = Snapshot{Source: sim.Measured, Target: sim.Host()}
	live.Still(func(r *live.Reader) {
		found := live.Finder{Reader: r, Rows: live.RowsShown}
		for i := range values {
			last = len(found.Views)
			if err = live.Hide(&values[i]).find(&found); err != nil {
				return
			}
		}
		s.Contents = Contents{Omitted: found.Omitted, Arrays: []Array{}}
		for _, v := range found.Views {
			s.Headers = append(s.Headers, v.Header())
		}
		for i, region := range live.Regions(found.Views) {
			s.Arrays = append(s.Arrays, r.Read(live.ArrayName(i), region))
		}
	})
	runtime.KeepAlive(values)
	if err != nil {
		return Snapshot{}, 0, err
	}
	s.Locate()
	s.Overwrites = overwrites(s.Headers)
	return s, last, nil
}

func (v *Value) find(into *live.Finder) error {
	if v.typ == nil {
		return errors.New("a Value must come from Named")
	}
	name, before := strings.Clone(v.name), len(into.Views) // the name may be on the stack too
	switch v.typ.Kind() {
	case reflect.Slice, reflect.String, reflect.Pointer:
		into.Find(name, v.words.As(v.typ))
	case reflect.Array, reflect.Struct:
		return fmt.Errorf("%q is a copy of a %v: pass a pointer to it", name, v.typ)
	}
	if len(into.Views) == before {
		return fmt.Errorf("%q has type %v: it is not a slice or a string, and points at none", name, v.typ)
	}
	return nil
}
