package sandbox

import (
	"fmt"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// container returns the elements of a slice, a string, an array or a pointer to one.
func (m *machine) container(v value) header {
	switch v := v.(type) {
	case pointer:
		return m.inside(v)
	case text:
		return header(v)
	case aggregate:
		return header(v)
	}
	return v.(header)
}

func (m *machine) element(container, index value) pointer {
	h := m.container(container)
	return h.pointer(m.within(index, h.len-1, h.len, "index", "[X] with length Y"))
}

// within panics as the runtime does if the index is not from 0 to most. In the message's
// shape, X stands for the index and Y for the limit, which a negative index leaves out.
func (m *machine) within(index value, most, limit int64, what, shape string) int64 {
	i := as[int64](index)
	if i >= 0 && i <= most {
		return i
	}
	x, y := fmt.Sprint(index), fmt.Sprint(limit)
	if x[0] == '-' {
		shape, _, _ = strings.Cut(shape, " ")
		y = ""
	}
	if m.target.Go < 13 {
		shape = ""
	}
	shape = strings.NewReplacer("X", x, "Y", y).Replace(shape)
	m.fail("runtime error: %s %s", what, strings.TrimSpace("out of range "+shape))
	return 0
}

// slice is x[low:high:max]. A bound that is left out is nil.
func (m *machine) slice(v *ssa.Slice, x value, bounds tuple) value {
	h, of := m.container(x), "length"
	if isAlloc(v.X, "makeslice") { // go/ssa writes a make of constant cap in this way
		return m.make(h.array.elem, bounds[1], h.len)
	}
	if _, isSlice := x.(header); isSlice {
		of = "capacity"
	}
	shapes := []string{"[X:Y]", "[:X] with " + of + " Y"}
	if bounds[2] != nil {
		shapes = []string{"[X:Y:]", "[:X:Y]", "[::X] with " + of + " Y"}
	}
	at, limit := [3]int64{0, h.len, h.cap}, h.cap
	for i := len(shapes) - 1; i >= 0; i-- {
		if bounds[i] != nil {
			at[i] = m.within(bounds[i], limit, limit, "slice bounds", shapes[i])
		}
		limit = at[i]
	}
	if _, isText := x.(text); isText {
		return text(h.cut(at[0], at[1], at[1]))
	}
	h = h.cut(at[0], at[1], at[2])
	if h.cap == 0 { // Go never points past an array
		h.offset -= at[0]
	}
	return h
}

func (m *machine) asArray(h header, array types.Type) pointer {
	n := array.Underlying().(*types.Array).Len()
	if n > h.len {
		m.fail("runtime error: cannot convert slice with length %d to array or pointer to array with length %d",
			h.len, n)
	}
	p := newVariable(array)
	p.block.cells, p.block.within = []value{aggregate(h.cut(0, n, n))}, h.pointer(0)
	return p
}
