package sandbox

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/slicelab/slicelab/sim"
)

func (m *machine) builtin(b *ssa.Builtin, site ssa.Instruction, args []value) value {
	switch b.Name() {
	case "len":
		if t, isMap := args[0].(*table); isMap {
			return int64(len(t.entries))
		}
		return m.container(args[0]).len
	case "cap":
		return m.container(args[0]).cap
	case "append":
		return m.append(site.(*ssa.Call), args[0].(header), m.container(args[1]))
	case "copy":
		return m.copy(args[0].(header), m.container(args[1]))
	case "delete":
		args[0].(*table).delete(m.idOf(args[1]))
	case "clear":
		m.clear(args[0])
	case "min":
		return slices.MinFunc(args, m.compare)
	case "max":
		if i := slices.IndexFunc(args, isNaN); i >= 0 {
			return args[i]
		}
		return slices.MaxFunc(args, m.compare)
	case "print", "println":
		m.printToStderr(b, args)
	case "panic": // deferred
		panic(&crash{args[0].(boxed), m.frame})
	case "recover":
		if f := m.frame.caller; f != nil && f.crash != nil {
			defer func() { f.crash = nil }()
			return f.crash.boxed
		}
		return boxed{}
	case "ssa:deferstack":
		return m.frame
	case "ssa:wrapnilchk":
		m.notNil(args[0] != pointer{})
		return args[0]
	}
	return nil
}

func (m *machine) clear(v value) {
	if t, isMap := v.(*table); isMap {
		for _, e := range t.entries {
			e.deleted = true
		}
		clear(t.entries)
	} else if h := v.(header); h.len > 0 {
		m.copy(h, allocate(h.array.elem, h.len, h.len))
	}
}

// printToStderr takes only what the runtime prints as fmt does, and slices.
func (m *machine) printToStderr(b *ssa.Builtin, args []value) {
	var words []string
	for i, v := range args {
		t := b.Type().(*types.Signature).Params().At(i).Type()
		switch h, isSlice := v.(header); {
		case isSlice:
			words = append(words, fmt.Sprintf("[%d/%d]%#x", h.len, h.cap, m.address(h.pointer(0))))
		case is(t, types.IsInteger|types.IsString|types.IsBoolean):
			words = append(words, m.sprint(boxed{t.Underlying(), v}))
		default:
			m.stop(Outside, b.Name()+" of "+typeName(t))
		}
	}
	if b.Name() == "print" {
		m.write(&m.Stderr, strings.Join(words, ""))
	} else {
		m.write(&m.Stderr, strings.Join(words, " ")+"\n")
	}
}

func (m *machine) elem(t types.Type) sim.Elem {
	e, known := m.elems[t]
	if !known {
		e = sim.Elem{Size: m.sizes.Sizeof(t), Pointers: m.hasPointers(t)}
		m.elems[t] = e
	}
	return e
}

func (m *machine) hasPointers(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return u.Len() > 0 && m.hasPointers(u.Elem())
	case *types.Struct:
		return anyField(u, m.hasPointers)
	}
	return !is(t, types.IsNumeric|types.IsBoolean)
}

func anyField(s *types.Struct, holds func(types.Type) bool) bool {
	return slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return holds(f.Type()) })
}

func (m *machine) make(elem types.Type, length, capacity value) header {
	made, err := m.target.Make(m.elem(elem), as[int64](length), as[int64](capacity))
	m.modelled(err)
	return allocate(elem, made.Len, made.Cap)
}

func (m *machine) append(site *ssa.Call, h, added header) header {
	oldLen := h.len
	if added.len > h.cap-h.len {
		h = m.grow(site, h, added.len)
	}
	h.len += added.len
	m.copy(h.cut(oldLen, h.len, h.cap), added)
	return h
}

// grow returns h with room for more elements.
func (m *machine) grow(site *ssa.Call, h header, add int64) header {
	elem := elemOf(site.Type())
	place := sim.Heap
	if size := m.elem(elem).Size; size > 0 && add <= sim.StackBuffer/size-h.len {
		place = m.placeOf(site, h.len)
	}
	grown, err := m.target.AppendAt(place, m.elem(elem), h.len, h.cap, add)
	m.modelled(err)
	onStack := grown.Rule == sim.RuleBuffer || grown.Rule == sim.RuleInBuffer
	if c := m.watched; c != nil {
		c.Grown, c.OnStack = &grown.Step, onStack
		if h.cap > 0 {
			c.from = h.array
		}
	}
	if grown.Rule == sim.RuleInBuffer && h.cap > 0 && h.array.stack == m.stackFrame() && h.offset == 0 {
		h.cap, h.array.len = grown.Cap, grown.Cap // it takes more of the same buffer
		return h
	}
	h = m.relocate(h, elem, grown.Cap)
	if onStack {
		h.array.stack = m.stackFrame()
	}
	return h
}

func (m *machine) relocate(h header, elem types.Type, capacity int64) header {
	moved := allocate(elem, h.len, capacity)
	moved.array.fromString = h.array != nil && h.array.fromString
	m.copy(moved, h)
	return moved
}

// fromString is []byte(s) or []rune(s).
func (m *machine) fromString(v *ssa.Convert, s text) header {
	elem, convert, values := elemOf(v.Type()), m.target.Bytes, header(s)
	if !is(elem, types.IsUnsigned) {
		convert, values = m.target.Runes, allocate(elem, s.len, s.len)
		for _, r := range m.read(s) {
			values.array.cells = append(values.array.cells, int64(r))
		}
	}
	converted, err := convert(s.String(), m.useOf(v))
	m.modelled(err)
	h := allocate(elem, converted.Len, converted.Cap)
	h.array.fromString = true
	if converted.Array == sim.FromBuffer {
		h.array.stack = m.stackFrame()
	}
	m.copy(h, values)
	m.record(&Call{Func: types.TypeString(v.Type(), noMain), Converted: &converted, OnStack: h.array.stack != nil}, h)
	return h
}
