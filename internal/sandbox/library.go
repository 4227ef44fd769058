package sandbox

import (
	"go/ast"
	"slices"

	"github.com/slicelab/slicelab/sim"
)

// signatures has the release that brought each function of package slices, and how many arguments it takes.
var signatures = map[string]struct {
	since       sim.Release
	least, most int
}{
	"Clip": {21, 1, 1}, "Clone": {21, 1, 1}, "Compact": {21, 1, 1}, "Concat": {22, 1, variadic}, "Contains": {21, 2, 2},
	"Delete": {21, 3, 3}, "Equal": {21, 2, 2}, "Grow": {21, 2, 2}, "Index": {21, 2, 2}, "Insert": {21, 2, variadic},
	"Repeat": {23, 2, 2}, "Replace": {21, 3, variadic}, "Reverse": {21, 1, 1}, "Sort": {21, 1, 1},
}

// library checks a call of a function of package slices.
func (m *machine) library(n *ast.CallExpr, name string) operand {
	sig, known := signatures[name]
	if !known || name == "Concat" && n.Ellipsis.IsValid() {
		m.outside(n.Fun)
	}
	m.since(sig.since, "slices."+name)
	m.arity(n, sig.least, sig.most)
	s := m.slice(n.Args[0])
	switch name {
	case "Clip":
		return computed(s.typ, func() header { h := s.header(); return h.cut(0, h.len, h.len) })
	case "Insert", "Delete", "Replace":
		return m.edit(n, name, s, m.allAs(n.Args[1:sig.least], intType))
	case "Clone", "Concat", "Grow", "Repeat":
		return m.build(n, name, s)
	case "Reverse":
		return m.reorder(n, s, slices.Reverse)
	}
	elem := s.typ.elem
	m.require(elem.isOrdered() || elem == boolType && name != "Sort", "slices.%s cannot compare two of %s", name, elem.name)
	compare := func(a, b value) int { return m.compare(a, b, elem) }
	equal := func(a, b value) bool { return compare(a, b) == 0 }
	switch name {
	case "Sort":
		return m.reorder(n, s, func(values []value) { slices.SortFunc(values, compare) })
	case "Compact":
		return computed(s.typ, func() header {
			h := s.header()
			values := m.elements(h)
			first := 0 // that moves
			for first < len(values) && (first == 0 || !equal(values[first-1], values[first])) {
				first++
			}
			return m.splice(n, elem, h, int64(first), h.len, slices.CompactFunc(values, equal)[first:])
		})
	case "Equal":
		other := m.as(n.Args[1], s.typ)
		return computed(boolType, func() bool {
			a, b := s.header(), other.header()
			return slices.EqualFunc(m.elements(a), m.elements(b), equal)
		})
	}
	sought := m.as(n.Args[1], elem)
	index := computed(intType, func() int64 {
		h, v := s.header(), sought.eval()
		return int64(slices.IndexFunc(m.elements(h), func(e value) bool { return equal(e, v) }))
	})
	if name == "Index" {
		return index
	}
	return computed(boolType, func() bool { return index.int() >= 0 })
}

func (m *machine) reorder(n *ast.CallExpr, s operand, reorder func([]value)) operand {
	return computed(nothing, func() value {
		h := s.header()
		values := m.elements(h)
		reorder(values)
		m.store(h, 0, values, n)
		return nil
	})
}

// edit is the functions that put values in place of s[i:j].
func (m *machine) edit(n *ast.CallExpr, name string, s operand, indices []operand) operand {
	added := m.rest(n, 1+len(indices), s.typ, m.as)
	return computed(s.typ, func() header {
		h, at := s.header(), evalAll(indices)
		i, j, end, values := bound{n: at[0].(int64)}, bound{n: at[len(at)-1].(int64)}, bound{n: h.len}, added()
		switch {
		case m.Target.Go < 22 && name != "Delete" && i == j && uint64(i.n) > uint64(h.len): // it had no check of its own
			m.outside(n)
		case m.Target.Go >= 22 && name == "Delete":
			m.cut(h, "capacity", i, j, end)
		case name != "Insert":
			m.cut(h, "capacity", i, j)
		}
		if m.cut(h, "capacity", j, end); i == j && len(values) == 0 {
			return h
		}
		return m.splice(n, s.typ.elem, h, i.n, j.n, values)
	})
}

// build is the functions that may allocate, and change no element.
func (m *machine) build(n *ast.CallExpr, name string, s operand) operand {
	elem, second := s.typ.elem, intType
	if name == "Concat" {
		second = s.typ
	}
	others := m.allAs(n.Args[1:], second)
	return computed(s.typ, func() header {
		h, args := s.header(), evalAll(others)
		switch {
		case name == "Clone" && h.len == 0 && h.array != nil:
			return allocate(elem, 0, 0, nil)
		case name == "Clone" || name == "Concat":
			values := m.elements(h)
			for _, part := range args {
				values = append(values, m.elements(part.(header))...)
			}
			return m.splice(n, elem, header{}, 0, 0, values)
		case args[0].(int64) < 0:
			panic(crash("cannot be negative"))
		case name == "Repeat":
			m.spend(args[0].(int64))
			m.spend(h.len * args[0].(int64))
			values := slices.Repeat(m.elements(h), int(args[0].(int64)))
			return allocate(elem, int64(len(values)), int64(len(values)), values)
		}
		grown := m.extend(n, elem, h.cut(0, h.cap, h.cap), max(args[0].(int64)-(h.cap-h.len), 0))
		grown.len, m.calls[len(m.calls)-1].Len = h.len, h.len
		return grown
	})
}
