package sandbox

import (
	"fmt"
	"go/ast"
	"strings"
)

// index checks an index or a size.
func (m *machine) index(n ast.Expr) operand {
	o := m.expr(n)
	if o.typ.untyped > 0 {
		o = m.assignable(n, o, intType)
	}
	m.require(o.typ.kind == intKind, "%s must be an integer", m.text(n))
	m.require(!o.constant || o.int() >= 0, "%s must not be negative", m.text(n))
	return o
}

// ascending refuses constants among the operands that are out of order.
func (m *machine) ascending(n ast.Node, operands ...operand) {
	least := int64(0)
	for _, o := range operands {
		if o.constant {
			m.require(o.int() >= least, "%s is out of range or out of order", m.text(n))
			least = o.int()
		}
	}
}

// container checks what is indexed or sliced, and returns its length if that is a constant.
func (m *machine) container(n ast.Expr) (o, length operand) {
	o = m.expr(n)
	m.require(o.typ.elem != nil, "%s is not a slice, an array or a string", m.text(n))
	switch {
	case o.typ.kind == arrayKind:
		length = constant(o.typ.len, intType)
	case o.constant:
		length = constant(o.header().len, intType)
	}
	return o, length
}

// bound is the value of an index.
type bound struct {
	n        int64
	unsigned bool
}

func (o operand) bound() bound { return bound{o.int(), o.typ.unsigned} }

// within panics as the runtime does if b is not from 0 to most. In the message's
// shape, X stands for b and Y for the limit, which a negative b leaves out.
func (m *machine) within(b bound, most, limit int64, what, shape string) {
	if b.n >= 0 && b.n <= most {
		return
	}
	x, y := fmt.Sprint(uint64(b.n)), fmt.Sprint(limit)
	if b.n < 0 && !b.unsigned {
		shape, _, _ = strings.Cut(shape, " ")
		x, y = fmt.Sprint(b.n), ""
	}
	if m.Target.Go < 13 {
		shape = ""
	}
	panic(crash(strings.TrimSpace("runtime error: " + what + " out of range " + strings.NewReplacer("X", x, "Y", y).Replace(shape))))
}

func (m *machine) element(n *ast.IndexExpr) target {
	o, length := m.container(n.X)
	i := m.index(n.Index)
	m.require(!i.constant || !length.constant || i.int() < length.int(), "%s is out of range", m.text(n))
	return target{typ: o.typ.elem, of: o, index: i}
}

func (m *machine) load(from slot, by ast.Node) value {
	if from.variable != nil {
		return from.variable.value
	}
	m.noteRead(header{from.array, from.index, 1, 1}, by)
	return from.array.at(from.index)
}

func (m *machine) slicing(n *ast.SliceExpr) operand {
	o, length := m.container(n.X)
	var indices [3]operand
	for i, given := range []ast.Expr{n.Low, n.High, n.Max} {
		if given != nil {
			indices[i] = m.index(given)
		}
	}
	m.ascending(n, append(indices[:], length)...)
	t, of := o.typ, "length"
	switch t.kind {
	case sliceKind:
		of = "capacity"
	case arrayKind:
		m.require(isName(n.X), "an array must be in a variable to be sliced")
		t = sliceOf(t.elem)
	default:
		m.require(!n.Slice3, "a string cannot be sliced with three indices")
	}
	return computed(t, func() header {
		h := o.header()
		bounds := []bound{{}, {n: h.len}, {}}
		for i, given := range indices {
			if given.eval != nil {
				bounds[i] = given.bound()
			}
		}
		if !n.Slice3 {
			bounds = bounds[:2]
		}
		if h = m.cut(h, of, bounds...); t == stringType {
			h.cap = h.len
		}
		return h
	})
}

// cut is h[low:high] or h[low:high:max].
func (m *machine) cut(h header, of string, b ...bound) header {
	shapes, end := []string{"[X:Y]", "[:X] with " + of + " Y"}, h.cap
	if len(b) == 3 {
		shapes, end = []string{"[X:Y:]", "[:X:Y]", "[::X] with " + of + " Y"}, b[2].n
	}
	for i, limit := len(b)-1, h.cap; i >= 0; i-- {
		m.within(b[i], limit, limit, "slice bounds", shapes[i])
		limit = b[i].n
	}
	return h.cut(b[0].n, b[1].n, end)
}
