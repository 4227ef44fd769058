// Package memory is the picture of live headers and the arrays behind them.
package memory

import (
	"slices"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// Result is a snapshot, with what can be read from it.
type Result struct {
	inspect.Snapshot
	Edited   bool      `json:"edited,omitempty"` // the headers "before" and "after" show an edit
	WordSize int64     `json:"wordSize"`
	CutRunes []CutRune `json:"cutRunes,omitempty"`
	// Touching is the pairs of arrays off the heap of which the second starts where the first ends.
	Touching [][2]string `json:"touching,omitempty"`
	// Neighbours is the groups of arrays that the allocator has packed into one block of 16 bytes.
	Neighbours [][]string `json:"neighbours,omitempty"`
	Landings   []Landing  `json:"landings,omitempty"`
}

// Landing is the element that the Data of a bare header is in. Headers are given by index.
type Landing struct {
	Bare   int   `json:"bare"`
	Header int   `json:"header"`
	Index  int64 `json:"index"`
	Into   int64 `json:"into,omitempty"` // bytes past the element's start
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
	p.NoiseOf = func(result any) outputmeta.Noise {
		noise := outputmeta.Noise{Addresses: []string{"data", "value", "full"},
			Varies: []string{"touching", "neighbours"}}
		if r, one := result.(Result); !one || slices.ContainsFunc(r.Arrays, isTiny) {
			noise.Varies = append(noise.Varies, "block.offset")
		}
		return noise
	}
	return p
}

func complete(s inspect.Snapshot) Result {
	r := Result{Snapshot: s, WordSize: s.Target.WordSize(), Touching: touching(s.Arrays),
		Neighbours: neighbours(s.Arrays)}
	arrays := map[string]inspect.Array{}
	for _, a := range s.Arrays {
		arrays[a.Name] = a
	}
	for i, h := range s.Headers {
		switch {
		case h.Kind == "string" && h.Holds():
			r.CutRunes = append(r.CutRunes, cutRunes(h, arrays[h.Array])...)
		case h.IsBare():
			if l, ok := landing(s.Headers, i); ok {
				r.Landings = append(r.Landings, l)
			}
		}
	}
	return r
}

// landing prefers a header that has the element within its len.
func landing(headers []inspect.Header, bare int) (found Landing, ok bool) {
	data := headers[bare].Data
	for i, h := range headers {
		if data < h.Data || data-h.Data >= inspect.Address(h.Cap*h.ElemSize) {
			continue
		}
		offset := int64(data - h.Data)
		l := Landing{bare, i, offset / h.ElemSize, offset % h.ElemSize}
		if l.Index < h.Len {
			return l, true
		}
		if !ok {
			found, ok = l, true
		}
	}
	return found, ok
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

func isTiny(a inspect.Array) bool { return a.Block != nil && a.Block.Tiny }

func neighbours(arrays []inspect.Array) (groups [][]string) {
	blockStart := func(a inspect.Array) string { return (a.Data - inspect.Address(a.Block.Offset)).String() }
	for _, same := range xslices.GroupBy(xslices.Filter(arrays, isTiny), blockStart) {
		if len(same) > 1 {
			groups = append(groups, xslices.Map(same, func(a inspect.Array) string { return a.Name }))
		}
	}
	return groups
}

// touching leaves out arrays on the heap, whose blocks tell more.
func touching(arrays []inspect.Array) (pairs [][2]string) {
	arrays = xslices.Filter(arrays,
		func(a inspect.Array) bool { return a.Block == nil || a.Block.Place != live.OnHeap })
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
