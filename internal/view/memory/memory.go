// Package memory is the picture of live headers and the arrays behind them.
package memory

import (
	"slices"

	"github.com/slicelab/slicelab/internal/stored"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// Result is a snapshot, with what can be read from it.
type Result struct {
	inspect.Snapshot
	Edited   bool      `json:"edited,omitempty"` // the headers "before" and "after" show an edit
	WordSize int64     `json:"wordSize"`
	CutRunes []CutRune `json:"cutRunes,omitempty"`
	// Touching is the pairs of arrays of which the second starts where the first ends.
	Touching [][2]string `json:"touching,omitempty"`
}

// CutRune is a rune that a string starts or ends inside.
type CutRune struct {
	Header string `json:"header"`
	Edge   string `json:"edge"` // "start" or "end"
	Rune   string `json:"rune"`
}

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("memory", view.Each(document), view.Result(complete), view.Result(completeEdit))
	p.Noise = stored.Noise{Addresses: []string{"data", "value"}, Varies: []string{"touching"}}
	return p
}

func complete(s inspect.Snapshot) Result {
	r := Result{Snapshot: s, WordSize: s.Target.WordSize(), Touching: touching(s.Arrays)}
	for _, h := range s.Headers {
		if h.Kind == "string" && h.Holds() {
			array := s.Arrays[slices.IndexFunc(s.Arrays, func(a inspect.Array) bool { return a.Name == h.Array })]
			r.CutRunes = append(r.CutRunes, cutRunes(h, array)...)
		}
	}
	return r
}

func completeEdit(e inspect.Edited) Result {
	r := complete(e.Snapshot)
	r.Edited = true
	return r
}

func cutRunes(h inspect.Header, a inspect.Array) (cuts []CutRune) {
	for _, cell := range a.Cells {
		inside := func(offset int64) bool { return offset > cell.Index && offset < cell.Index+int64(cell.RuneLen) }
		if inside(h.Offset) {
			cuts = append(cuts, CutRune{h.Name, "start", cell.Rune})
		}
		if inside(h.Offset + h.Len) {
			cuts = append(cuts, CutRune{h.Name, "end", cell.Rune})
		}
	}
	return cuts
}

func touching(arrays []inspect.Array) (pairs [][2]string) {
	ends := map[inspect.Address]string{}
	for _, a := range arrays {
		ends[a.Data+inspect.Address(a.Len*a.CellSize)] = a.Name
	}
	for _, a := range arrays {
		if before, ok := ends[a.Data]; ok {
			pairs = append(pairs, [2]string{before, a.Name})
		}
	}
	return pairs
}
