package view

import (
	"errors"
	"unicode/utf8"

	"github.com/slicelab/slicelab/sim"
)

// Start is the slice that a request appends to.
type Start struct {
	Len, Cap int64
	Place    sim.Place
	// Conversion starts from Text, which then decides len and cap.
	Conversion sim.Conversion
	Text       string
}

// Workload returns the start in the model's terms. It names a rune as one.
func (s Start) Workload(e sim.Elem) (sim.Elem, sim.Workload, error) {
	w := sim.Workload{Len: s.Len, Cap: s.Cap, Place: s.Place, Conversion: s.Conversion}
	switch {
	case w.Conversion == "":
	case w.Len != 0 || w.Cap != 0:
		return e, w, errors.New("the string decides the starting len and cap: leave both 0")
	case e.Name == "byte" || e.Name == "uint8":
		w.Len = int64(len(s.Text))
	case e.Name == "rune" || e.Name == "int32": // reflect cannot tell them apart
		e.Name, w.Len = "rune", int64(utf8.RuneCountInString(s.Text))
	default:
		return e, w, errors.New("to start from a string, the element type must be byte or rune")
	}
	return e, w, nil
}

// OffHeap is the places in which a slice may grow otherwise than on the heap.
var OffHeap = []sim.Place{sim.Stack, sim.Returned}

// Converted returns the string conversion that a workload starts from, or nil if there is none.
func Converted(t sim.Target, e sim.Elem, w sim.Workload) *sim.Converted {
	start, err := t.Start(w.Conversion, w.Place, e, w.Len)
	if err != nil {
		return nil
	}
	return &start
}
