package view

import (
	"slices"

	"github.com/slicelab/slicelab/sim"
)

// Writer is what a request adds its elements through.
type Writer struct {
	Via  []string // as people write them, or "all"; none means plain append
	Grow int64    // the argument of a call of Grow, or 0 for none
}

func (w Writer) names() []string {
	return orAll(w.Via, "append", func() []string { return []string{"append", "buffer", "builder"} })
}

// NotNil returns the writer with its Buffer made from an empty slice, and not from nil.
func (w Writer) NotNil() Writer {
	for i, name := range w.names() {
		if via, _ := sim.ParseVia(name); via == sim.ViaBuffer {
			w.Via = slices.Replace(slices.Clone(w.names()), i, i+1, string(sim.ViaNewBuffer))
		}
	}
	return w
}

// Ways returns each way to add, once.
func (w Writer) Ways() (all []sim.Via, err error) {
	for _, name := range w.names() {
		via, err := sim.ParseVia(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(all, via) {
			all = append(all, via)
		}
	}
	return all, nil
}
