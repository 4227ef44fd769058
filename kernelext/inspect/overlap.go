package inspect

import (
	"fmt"
	"reflect"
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
func Overlaps(a, b Value) (Overlap, error) {
	both, second, err := snapshot(a, b)
	if err != nil {
		return Overlap{}, err
	}
	for _, v := range []*Value{live.Hide(&a), live.Hide(&b)} {
		if v.typ.Kind() == reflect.Pointer && v.typ.Elem().Kind() == reflect.Struct {
			return Overlap{}, fmt.Errorf("%q is a struct: name one of its fields", strings.Clone(v.name))
		}
	}
	x, y := both.Headers[0], both.Headers[second]
	return Overlap{both.Source, both.Target, x, y,
		shared(x, Range{0, x.Len}, y, Range{0, y.Len}), shared(x, Range{0, x.Cap}, y, Range{0, y.Cap})}, nil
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

// Overwrite says that the next append to one slice would write over elements
// of others. Headers are given by their index in the snapshot.
type Overwrite struct {
	Appender int      `json:"appender"`
	Victims  []Victim `json:"victims"` // the first few
	More     int      `json:"more,omitempty"`
}

// Victim is an element within the length of a header.
type Victim struct {
	Header int   `json:"header"`
	Index  int64 `json:"index"`
}

const victimsListed = 3

func overwrites(headers []Header) (all []Overwrite) {
	for i, h := range headers {
		if h.Len == h.Cap {
			continue
		}
		o := Overwrite{Appender: i}
		for j, other := range headers {
			switch span := shared(h, Range{h.Len, h.Len + 1}, other, Range{0, other.Len}); {
			case span.Bytes == 0:
			case len(o.Victims) < victimsListed:
				o.Victims = append(o.Victims, Victim{j, span.InB.From})
			default:
				o.More++
			}
		}
		if o.Victims != nil {
			all = append(all, o)
		}
	}
	return all
}
