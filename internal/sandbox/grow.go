package sandbox

import (
	"errors"
	"go/ast"
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/sim"
)

// modelled passes on the model's error.
func (m *machine) modelled(err error) {
	if errors.As(err, new(sim.Panic)) {
		panic(crash(err.Error()))
	} else if err != nil {
		m.stop(TooMuchWork, "")
	}
}

// extend makes h longer, in a new array if it must, and records the call.
func (m *machine) extend(n *ast.CallExpr, elem *typ, h header, add int64) header {
	call := Call{Func: m.text(n.Fun)}
	if h.cap > 0 {
		call.from = h.array
	}
	if add > h.cap-h.len {
		heap, err := m.Target.Append(m.elem(elem), h.len, h.cap, add)
		m.modelled(err)
		call.Grown = &heap.Step
		for _, place := range m.otherPlaces(n, h) {
			if other, err := m.Target.AppendAt(place, heap.Elem, h.len, h.cap, add); err == nil {
				call.couldHave(other.Cap, heap.Cap)
			}
		}
		written := h
		if h.array != nil { // the zeros of a large make are not worth copying
			written.len = min(h.len, max(int64(len(h.array.cells))-h.offset, 0))
		}
		h = allocate(elem, h.len, heap.Cap, m.elements(written))
		if old := written.array; old != nil {
			h.array.fromMake, h.array.fromString = old.fromMake, old.fromString
		}
	}
	h.len += add
	m.record(call, h)
	return h
}

// otherPlaces returns those in which the compiler could give the call a stack buffer. A slice
// grows as a returned one does until it is first assigned to another, so it must be alone in its array.
func (m *machine) otherPlaces(n *ast.CallExpr, h header) []sim.Place {
	if m.text(n.Fun) != "append" || n.Ellipsis.IsValid() {
		return nil
	}
	_, alone := n.Args[0].(*ast.Ident)
	for other := range m.holders(0) {
		alone = alone && (h.cap == 0 || other.array != h.array || other.name == m.text(n.Args[0]))
	}
	if !alone || h.array != nil && h.array.fromMake {
		return []sim.Place{sim.Stack}
	}
	return []sim.Place{sim.Stack, sim.Returned}
}

func (c *Call) couldHave(capacity, onHeap int64) {
	if capacity != onHeap && !slices.Contains(c.OffHeap, capacity) {
		c.OffHeap = append(c.OffHeap, capacity)
	}
}

func (m *machine) record(c Call, result header) {
	if c.Line, c.Len, c.Cap = m.line, result.len, result.cap; result.cap > 0 {
		c.to = result.array
	}
	m.calls = append(m.calls, c)
}

// splice puts values in place of h[i:j]. An append does so at the end.
func (m *machine) splice(n *ast.CallExpr, elem *typ, h header, i, j int64, values []value) header {
	values = append(values, m.elements(h.cut(j, h.len, h.cap))...)
	result := m.extend(n, elem, h.cut(0, i, h.cap), int64(len(values)))
	if result.array == h.array && m.Target.Go >= 22 { // what is vacated is zeroed
		values = append(values, elem.zeros(max(h.len-result.len, 0))...)
	}
	if len(values) > 0 && result.offset+i < result.array.reached {
		m.findOverwrites(result.cut(i, i+int64(len(values)), result.cap), values)
	}
	m.store(result, i, values, n)
	return result
}

// findOverwrites tells the latest call whose elements the values are about to replace.
func (m *machine) findOverwrites(target header, values []value) {
	call := &m.calls[len(m.calls)-1]
	for h := range m.holders(MaxWork) {
		if m.spend(1); h.array != target.array {
			continue
		}
		for at := max(h.offset, target.offset); at < min(h.offset+h.len, target.offset+target.len); at++ {
			m.spend(1)
			call.Overwrites = append(call.Overwrites, Overwrite{h.name, at - h.offset, h.array.spell(h.array.at(at)), h.array.spell(values[at-target.offset]), h.slot})
		}
	}
}

// fromString is []byte(s) or []rune(s).
func (m *machine) fromString(s header, t *typ, isConstant bool) header {
	text, convert, values := s.String(), m.Target.Bytes, m.elements(s)
	if !t.elem.is(byteType) {
		convert, values = m.Target.Runes, xslices.Map([]rune(text), func(r rune) value { return int64(r) })
	}
	uses := []sim.Use{sim.Escapes, sim.Written, sim.ReadOnly}
	if isConstant {
		uses = []sim.Use{sim.Literal}
	}
	heap, err := convert(text, uses[0])
	m.modelled(err)
	call, h := Call{Func: t.name, Converted: &heap}, allocate(t.elem, heap.Len, heap.Cap, values)
	h.array.fromString = true
	for _, use := range uses {
		other, _ := convert(text, use) // it fails only as the first did
		call.couldHave(other.Cap, heap.Cap)
	}
	m.record(call, h)
	return h
}
