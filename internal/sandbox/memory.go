package sandbox

import (
	"cmp"
	"go/ast"
	"slices"
)

// value is a bool, an int64, a float64 or a [header].
type value any

// header is a slice, a string or the whole of an array. Its zero value is nil, or "".
type header struct {
	array            *array
	offset, len, cap int64
}

type array struct {
	elem    *typ
	len     int64
	cells   []value // as far as any was written; the rest are zero
	name    string  // from when it is first shown
	number  int
	changed []int64 // since the last step
	// An array that grows passes these on.
	fromMake, fromString bool
	reached              int64 // no header that was ever kept has its len past this
}

func (a *array) at(i int64) value {
	if i >= int64(len(a.cells)) {
		return a.elem.zero()
	}
	return a.cells[i]
}

func (h header) at(i int64) value { return h.array.at(h.offset + i) }

func (h header) cut(low, high, limit int64) header {
	return header{h.array, h.offset + low, high - low, limit - low}
}

func (h header) String() string {
	text := make([]byte, h.len)
	for i := range text {
		text[i] = byte(h.at(int64(i)).(int64))
	}
	return string(text)
}

// allocate returns a slice of a new array that starts with the values.
func allocate(elem *typ, length, capacity int64, values []value) header {
	for _, v := range values {
		keep(v)
	}
	return header{&array{elem: elem, len: capacity, cells: values}, 0, length, capacity}
}

func keep(v value) {
	if h, ok := v.(header); ok && h.array != nil {
		h.array.reached = max(h.array.reached, h.offset+h.len)
	}
}

func (m *machine) newString(text string) header {
	if text == "" {
		return header{}
	}
	m.spend(int64(len(text)))
	bytes := make([]value, len(text))
	for i := range bytes {
		bytes[i] = int64(text[i])
	}
	return allocate(byteType, int64(len(text)), int64(len(text)), bytes)
}

// elements returns a copy of those within len.
func (m *machine) elements(h header) []value {
	m.spend(h.len)
	values := make([]value, h.len)
	for i := range values {
		values[i] = h.at(int64(i))
	}
	return values
}

// store writes from index i of h on. call is the one that does so, if it is not an assignment.
func (m *machine) store(h header, i int64, values []value, call ast.Node) {
	if m.probing {
		return
	}
	for j, v := range values {
		a, at := h.array, h.offset+i+int64(j)
		for m.spend(1 + max(at-int64(len(a.cells)), 0)); int64(len(a.cells)) <= at; {
			a.cells = append(a.cells, a.elem.zero())
		}
		if keep(v); m.compare(a.cells[at], v, a.elem) != 0 {
			m.noteChange(a, at, call)
		}
		a.cells[at] = v
	}
}

// compare orders values. Of slices and bools, it only tells whether they are the same.
func (m *machine) compare(x, y value, t *typ) int {
	switch {
	case t.kind == intKind && t.unsigned:
		return cmp.Compare(uint64(x.(int64)), uint64(y.(int64)))
	case t.kind == intKind:
		return cmp.Compare(x.(int64), y.(int64))
	case t.kind == floatKind:
		return cmp.Compare(x.(float64), y.(float64))
	case t.kind == stringKind || t.kind == arrayKind:
		return slices.CompareFunc(m.elements(x.(header)), m.elements(y.(header)), func(a, b value) int { return m.compare(a, b, t.elem) })
	case x != y:
		return 1
	}
	return 0
}

// variable holds its value itself, since no function can be running twice.
type variable struct {
	name  string
	typ   *typ
	value value
}

func (m *machine) lookUp(name string) *variable {
	for _, v := range slices.Backward(m.scope) {
		if v.name == name {
			return v
		}
	}
	return nil
}

// slot is a variable, or else an element.
type slot struct {
	variable *variable
	array    *array
	index    int64
}

func (m *machine) assign(to slot, v value) {
	m.assigned = append(m.assigned, to)
	switch {
	case to.variable == nil:
		m.store(header{array: to.array}, to.index, []value{v}, nil)
	case to.variable.typ.kind == arrayKind && to.variable.value != nil: // slices may look into it
		m.store(to.variable.value.(header), 0, m.elements(v.(header)), nil)
	default:
		keep(v)
		to.variable.value = v
	}
}
