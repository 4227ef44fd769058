package inspect

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"strings"

	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/sim"
)

// Overlap is the memory that two headers have in common.
type Overlap struct {
	Source sim.Source `json:"source"`
	Target sim.Target `json:"target"`
	A      Header     `json:"a"`
	B      Header     `json:"b"`
	// Visible is within both lengths: a write through one shows in the other.
	Visible Span `json:"visible"`
	// Reachable is within both capacities: an append or a reslice can get there.
	Reachable Span `json:"reachable"`
}

// Span is a shared run of memory. It is empty if Bytes is zero.
type Span struct {
	Bytes int64 `json:"bytes"`
	InA   Range `json:"inA"`
	InB   Range `json:"inB"`
}

// Range is the indices From:To.
type Range struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

// Overlaps says whether and where two values share memory. Values that only
// touch, are empty, or have zero-size elements share none. Of a slice of slices
// it compares the outer one, and not the rows.
func Overlaps(a, b Value) (o Overlap, err error) {
	var both Contents
	live.RetryIfStackMoves(func(r *live.Reader) {
		x, errA := live.Hide(&a).outerView(r)
		y, errB := live.Hide(&b).outerView(r)
		if err = cmp.Or(errA, errB); err != nil {
			return
		}
		both = Contents{Headers: []Header{x.Header(), y.Header()}}
		for i, region := range live.Regions([]live.View{x, y}) {
			both.Arrays = append(both.Arrays, r.Read(live.ArrayName(i), region))
		}
	})
	runtime.KeepAlive([]Value{a, b})
	if err != nil {
		return Overlap{}, err
	}
	both.Locate()
	x, y := both.Headers[0], both.Headers[1]
	return Overlap{sim.Measured, sim.Host(), x, y,
		shared(x, Range{0, x.Len}, y, Range{0, y.Len}), shared(x, Range{0, x.Cap}, y, Range{0, y.Cap})}, nil
}

func (v *Value) outerView(r *live.Reader) (live.View, error) {
	found := live.Finder{Reader: r, Rows: live.RowsShown}
	if err := v.find(&found); err != nil {
		return live.View{}, err
	}
	switch first := found.Views[0]; {
	case first.Header().IsBare():
		return live.View{}, fmt.Errorf("%q is a %v, which does not say how large its elements are: "+
			"name the slice or string itself", first.Name, first.Type)
	case v.typ.Kind() == reflect.Pointer && v.typ.Elem().Kind() == reflect.Struct:
		return live.View{}, fmt.Errorf("%q is a struct: name one of its fields", strings.Clone(v.name))
	default:
		return first, nil
	}
}

func shared(a Header, inA Range, b Header, inB Range) Span {
	start := max(a.Offset+inA.From*a.ElemSize, b.Offset+inB.From*b.ElemSize)
	end := min(a.Offset+inA.To*a.ElemSize, b.Offset+inB.To*b.ElemSize)
	if a.Array != b.Array || end <= start {
		return Span{}
	}
	indices := func(h Header) Range {
		return Range{(start - h.Offset) / h.ElemSize, (end - h.Offset + h.ElemSize - 1) / h.ElemSize}
	}
	return Span{end - start, indices(a), indices(b)}
}
