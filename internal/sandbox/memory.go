package sandbox

import (
	"go/types"
	"slices"
)

// value is a bool, an int64, a uint64, a float64, a *closure, a *table, or one of the types below.
type value = any

type (
	// header is a slice. Its zero value is nil.
	header struct {
		array            *block
		offset, len, cap int64
	}
	text      header // a string
	aggregate header // a struct or an array
	pointer   struct {
		block *block
		index int64
	}
	// boxed is an interface. Its zero value is nil.
	boxed struct {
		typ   types.Type
		value value
	}
	tuple []value
)

func (t tuple) single() value {
	if len(t) == 1 {
		return t[0]
	}
	return t
}

// block is a variable, the elements of an array, or the fields of a struct.
type block struct {
	elem   types.Type
	fields *types.Struct // in place of elem
	len    int64
	cells  []value // as far as any was written; a nil one is zero too
	text   string  // in place of cells, for a string
	within pointer // the cell that holds it, if it is part of another block

	isVariable, fromString bool
	stack                  *frame // that has it as a stack buffer
	reached                int64  // no header in memory has had its len past this
	address                int64  // once the program has asked for it
	number                 int    // among the arrays that have been shown, from 1
}

var byteType = types.Universe.Lookup("byte").Type()

func (p pointer) typ() types.Type {
	if p.block.fields != nil {
		return p.block.fields.Field(int(p.index)).Type()
	}
	return p.block.elem
}

// peek returns what a cell holds, with no copy.
func (p pointer) peek() value {
	switch b := p.block; {
	case p.index < int64(len(b.cells)) && b.cells[p.index] != nil:
		return b.cells[p.index]
	case b.text != "":
		return uint64(b.text[p.index])
	}
	return zero(p.typ())
}

func (h header) pointer(i int64) pointer { return pointer{h.array, h.offset + i} }

func (h header) at(i int64) value { return h.pointer(i).peek() }

func (h header) cut(low, high, limit int64) header {
	return header{h.array, h.offset + low, high - low, limit - low}
}

// written is the number of elements after which all are zero. A large make costs nothing until it is written.
func (h header) written() int64 {
	if h.len == 0 {
		return 0
	}
	return min(max(int64(len(h.array.cells)+len(h.array.text))-h.offset, 0), h.len)
}

func (t text) String() string {
	if t.len == 0 {
		return ""
	}
	return t.array.text[t.offset : t.offset+t.len]
}

func allocate(elem types.Type, length, capacity int64) header {
	return header{&block{elem: elem, len: capacity}, 0, length, capacity}
}

func newVariable(t types.Type) pointer { return pointer{&block{elem: t, len: 1, isVariable: true}, 0} }

func newText(s string) text {
	h := allocate(byteType, int64(len(s)), int64(len(s)))
	h.array.text = s
	return text(h)
}

// bytesPerWork is how many bytes of a string cost as much as one instruction.
const bytesPerWork = 16

func (m *machine) newString(s string) text {
	m.spend(int64(len(s)) / bytesPerWork)
	return newText(s)
}

func (m *machine) read(v value) string {
	m.spend(v.(text).len / bytesPerWork)
	return v.(text).String()
}

func zero(t types.Type) value {
	switch u := t.Underlying().(type) {
	case *types.Slice:
		return header{}
	case *types.Pointer:
		return pointer{}
	case *types.Interface:
		return boxed{}
	case *types.Map:
		return nilMap
	case *types.Signature:
		return (*closure)(nil)
	case *types.Array:
		return aggregate(allocate(u.Elem(), u.Len(), u.Len()))
	case *types.Struct:
		h := allocate(nil, int64(u.NumFields()), int64(u.NumFields()))
		h.array.fields = u
		return aggregate(h)
	}
	switch {
	case is(t, types.IsString):
		return text{}
	case is(t, types.IsBoolean):
		return false
	}
	return number(int64(0), t)
}

func is(t types.Type, kind types.BasicInfo) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0
}

func elemOf(t types.Type) types.Type { return t.Underlying().(interface{ Elem() types.Type }).Elem() }

// cell makes room for what p points at.
func (m *machine) cell(p pointer) *value {
	m.notNil(p.block != nil)
	if missing := p.index + 1 - int64(len(p.block.cells)); missing > 0 {
		m.spend(missing)
		p.block.cells = append(p.block.cells, make([]value, missing)...)
	}
	return &p.block.cells[p.index]
}

// inside returns the fields or the elements of what p points at.
func (m *machine) inside(p pointer) header {
	cell := m.cell(p)
	if *cell == nil {
		*cell = zero(p.typ())
		whole := (*cell).(aggregate).array
		whole.within, whole.reached = p, whole.len
	}
	return header((*cell).(aggregate))
}

// load returns a copy, which later stores leave alone.
func (m *machine) load(p pointer) value {
	m.notNil(p.block != nil)
	v := p.peek()
	if whole, ok := v.(aggregate); ok {
		v = zero(p.typ())
		m.copy(header(v.(aggregate)), header(whole))
	}
	return v
}

// store writes an aggregate part by part, since pointers and slices may look into the old one.
func (m *machine) store(p pointer, v value) {
	m.notNil(p.block != nil)
	if m.recording {
		m.noteStore(p, v)
	}
	if whole, ok := v.(aggregate); ok {
		m.copy(m.inside(p), header(whole))
	} else {
		*m.cell(p) = v
	}
}

// copy copies as many elements as both have, and returns that number.
func (m *machine) copy(to, from header) int64 {
	n := min(to.len, from.len)
	to.len, from.len = n, n
	from.len = max(to.written(), from.written())
	for i, v := range m.elements(from) {
		m.store(to.pointer(int64(i)), v)
	}
	return n
}

// elements returns a copy of those within len.
func (m *machine) elements(h header) []value {
	m.spend(h.len)
	values := make([]value, h.len)
	for i := range h.len {
		values[i] = m.load(h.pointer(i))
	}
	return values
}

// The made-up addresses of the heap and of elements that take no memory.
const (
	heapStart = 0xc000010000
	zeroBase  = 0x58f380
)

// address is made up when it is first asked for.
func (m *machine) address(p pointer) int64 {
	b := p.block
	switch {
	case b == nil:
		return 0
	case b.fields != nil:
		return m.address(b.within) + m.sizes.Offsetsof(slices.Collect(b.fields.Fields()))[p.index]
	}
	size := m.elem(b.elem).Size
	switch {
	case b.within.block != nil:
		return m.address(b.within) + p.index*size
	case size*b.len == 0:
		return zeroBase
	case b.address == 0:
		b.address = heapStart + m.heapUsed
		m.heapUsed += (size*b.len + 31) / 16 * 16
	}
	return b.address + p.index*size
}
