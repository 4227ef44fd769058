package sandbox

import (
	"go/ast"
	"go/token"
	"math"
	"strconv"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// operand is an expression that has been checked.
type operand struct {
	typ      *typ
	eval     func() value
	constant bool
}

func constant(v value, t *typ) operand { return operand{t, func() value { return v }, true} }

func computed[V any](t *typ, eval func() V) operand {
	return operand{typ: t, eval: func() value { return eval() }}
}

func (o operand) header() header { return o.eval().(header) }

func (o operand) int() int64 { return o.eval().(int64) }

func evalAll(operands []operand) []value {
	return xslices.Map(operands, func(o operand) value { return o.eval() })
}

func isName(n ast.Expr) bool {
	_, ok := ast.Unparen(n).(*ast.Ident)
	return ok
}

func (m *machine) expr(n ast.Expr) operand {
	o := m.form(n)
	*m.parts = append(*m.parts, o)
	return o
}

func (m *machine) form(n ast.Expr) (o operand) {
	switch n := ast.Unparen(n).(type) {
	case *ast.BasicLit:
		return m.literal(n)
	case *ast.Ident:
		return m.name(n)
	case *ast.CompositeLit:
		return m.composite(n, nil)
	case *ast.UnaryExpr:
		return m.unary(n)
	case *ast.BinaryExpr:
		x := m.expr(n.X)
		if n.Op == token.LAND || n.Op == token.LOR { // the right side may never be evaluated
			defer func(parts *[]operand) { m.parts = parts }(m.parts)
			m.parts = new([]operand)
		}
		return m.binary(n, x, n.Op, m.expr(n.Y))
	case *ast.IndexExpr:
		from := m.element(n)
		return computed(from.typ, func() value { return m.load(m.locate(from.evaluate()), n) })
	case *ast.SliceExpr:
		return m.slicing(n)
	case *ast.CallExpr:
		o = m.call(n)
		m.require(o.typ != nothing, "%s has no value", m.text(n))
		return o
	}
	m.outside(n)
	return o
}

// as checks an expression that is assigned to a type, or to its own if that is nil. It copies an array.
func (m *machine) as(n ast.Expr, t *typ) operand {
	var o operand
	if lit, ok := n.(*ast.CompositeLit); ok && lit.Type == nil {
		o = m.composite(lit, t)
	} else {
		o = m.assignable(n, m.expr(n), t)
	}
	if o.typ.kind != arrayKind {
		return o
	}
	return computed(o.typ, func() header {
		h := o.header()
		m.noteRead(h, n)
		return allocate(o.typ.elem, h.len, h.len, m.elements(h))
	})
}

func (m *machine) allAs(list []ast.Expr, t *typ) []operand {
	return xslices.Map(list, func(n ast.Expr) operand { return m.as(n, t) })
}

func (m *machine) assignable(n ast.Node, o operand, t *typ) operand {
	if t == nil {
		m.require(o.typ != nilType, "nil has no type here")
		if t = o.typ; t.untyped > 0 {
			t = basics[t.name]
		}
	}
	switch {
	case o.typ.untyped > 0 && t.isNumber():
		return m.constantAs(o.eval(), t)
	case o.typ == nilType && t.kind == sliceKind:
		return operand{typ: t, eval: o.eval}
	}
	m.require(o.typ.is(t), "cannot use %s (%s) as %s", m.text(n), o.typ.name, t.name)
	return o
}

func (m *machine) name(n *ast.Ident) operand {
	switch v := m.lookUp(n.Name); {
	case v != nil:
		return operand{typ: v.typ, eval: func() value { return v.value }}
	case n.Name == "nil":
		return computed(nilType, func() header { return header{} })
	}
	m.require(n.Name == "true" || n.Name == "false", "undefined: %s", n.Name)
	return constant(n.Name == "true", boolType)
}

func (m *machine) literal(n *ast.BasicLit) operand {
	switch n.Kind {
	case token.INT:
		if i, err := strconv.ParseInt(n.Value, 0, 64); err == nil {
			return constant(i, untypedInt)
		}
	case token.FLOAT:
		if f, err := strconv.ParseFloat(n.Value, 64); err == nil && !math.IsInf(f, 0) {
			return constant(f, untypedFloat)
		}
	case token.CHAR:
		r, _, _, _ := strconv.UnquoteChar(n.Value[1:], '\'') // it has been parsed
		return constant(int64(r), untypedRune)
	case token.STRING:
		text, _ := strconv.Unquote(n.Value)
		if _, known := m.literals[text]; !known { // the linker keeps one copy
			m.literals[text] = m.newString(text)
		}
		return constant(m.literals[text], stringType)
	}
	m.outside(n)
	return operand{}
}

// composite takes the type that is implied, for a literal that leaves it out.
func (m *machine) composite(n *ast.CompositeLit, t *typ) operand {
	count := int64(len(n.Elts))
	if written, ok := n.Type.(*ast.ArrayType); ok && written.Len != nil && m.text(written.Len) == "..." {
		t = arrayOf(count, m.elemType(written))
	} else if n.Type != nil {
		t = m.mustType(n.Type)
	}
	m.require(t != nil && (t.kind == sliceKind || t.kind == arrayKind), "%s is not a literal of a slice or an array", m.text(n))
	elements := m.allAs(n.Elts, t.elem)
	m.require(t.kind == sliceKind || count <= t.len, "too many elements for %s", t.name)
	count = max(count, t.len)
	return computed(t, func() header {
		m.spend(count)
		return allocate(t.elem, count, count, evalAll(elements))
	})
}

func (m *machine) conversion(n *ast.CallExpr, t *typ) operand {
	m.arity(n, 1, 1)
	o := m.expr(n.Args[0])
	isText := func(t *typ) bool { return t.kind == sliceKind && (t.elem.is(byteType) || t.elem.is(runeType)) }
	switch {
	case o.constant && o.typ.isNumber() && t.isNumber():
		return m.constantAs(o.eval(), t)
	case o.typ.kind == intKind && t.isNumber() && (t.kind == intKind || m.elem(o.typ).Size < 8 || !o.typ.unsigned), o.typ.kind == floatKind && t.kind == floatKind:
		return computed(t, func() value { return m.fit(o.eval(), t) })
	case o.typ == stringType && isText(t):
		return computed(t, func() header { return m.fromString(o.header(), t, o.constant) })
	case isText(o.typ) && t == stringType:
		return computed(t, func() header {
			h := o.header()
			m.noteRead(h, n)
			values := m.elements(h)
			if o.typ.elem.is(byteType) {
				return m.newString(h.String())
			}
			return m.newString(string(xslices.Map(values, func(v value) rune { return rune(v.(int64)) })))
		})
	case !o.typ.is(t) && o.typ != nilType:
		m.outside(n)
	}
	return m.assignable(n.Args[0], o, t)
}
