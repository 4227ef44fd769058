package sandbox

import (
	"go/ast"
	"go/token"
	"math"
)

func (m *machine) unary(n *ast.UnaryExpr) operand {
	if n.Op != token.NOT && n.Op != token.SUB {
		m.outside(n)
	}
	o := m.expr(n.X)
	if n.Op == token.NOT {
		return m.binary(n, m.assignable(n.X, o, boolType), token.EQL, constant(false, boolType))
	}
	m.require(o.typ.isNumber(), "%s is not a number", m.text(n.X))
	if o.typ.kind == intKind {
		return m.binary(n, constant(int64(0), untypedInt), token.SUB, o)
	}
	if o.constant {
		return m.constantAs(-o.eval().(float64), o.typ)
	}
	return computed(o.typ, func() float64 { return -o.eval().(float64) })
}

// comparisons says whether each holds when the left side is less, equal and greater.
var comparisons = map[token.Token][3]bool{
	token.EQL: {false, true, false}, token.NEQ: {true, false, true}, token.LSS: {true, false, false},
	token.LEQ: {true, true, false}, token.GTR: {false, false, true}, token.GEQ: {false, true, true},
}

func (m *machine) binary(n ast.Node, x operand, op token.Token, y operand) operand {
	if op == token.SHL && x.typ == untypedInt && y.typ == untypedInt && uint64(y.int()) < 62 {
		op, y = token.MUL, constant(int64(1)<<y.int(), untypedInt)
	}
	withNil := x.typ == nilType || y.typ == nilType
	t := x.typ
	if t == nilType || t.untyped > 0 && (y.typ.untyped == 0 || y.typ.untyped > t.untyped) {
		t = y.typ
	}
	x, y = m.assignable(n, x, t), m.assignable(n, y, t)
	o := operand{typ: t, constant: x.constant && y.constant}
	switch holds, compares := comparisons[op]; {
	case compares && t.kind == arrayKind:
		m.outside(n)
	case compares:
		m.require(t.isOrdered() || holds[0] == holds[2] && (t.kind == boolKind || t.kind == sliceKind && withNil), "%s cannot compare two of %s", op, t.name)
		o.typ, o.eval = boolType, func() value { return holds[1+m.compare(x.eval(), y.eval(), t)] }
	case op == token.LAND || op == token.LOR:
		m.require(t == boolType, "%s is not defined on %s", op, t.name)
		o.eval = func() value {
			if left := x.eval(); left == (op == token.LOR) {
				return left
			}
			return y.eval()
		}
	case op == token.ADD && t == stringType:
		o.eval = func() value { return m.join(x.header(), y.header()) }
	default:
		return m.arithmetic(n, x, op, y)
	}
	if o.constant {
		return constant(o.eval(), o.typ)
	}
	return o
}

func (m *machine) join(x, y header) header {
	switch {
	case x.len == 0:
		return y
	case y.len == 0:
		return x
	}
	return m.newString(x.String() + y.String())
}

func (m *machine) arithmetic(n ast.Node, x operand, op token.Token, y operand) operand {
	t, both := x.typ, x.constant && y.constant
	if op < token.ADD || op > token.REM || both && t.kind == floatKind { // a compiler works that out exactly
		m.outside(n)
	}
	m.require(t.kind == intKind || t.kind == floatKind && op != token.REM, "%s is not defined on %s", op, t.name)
	if t.kind == floatKind {
		return computed(t, func() value {
			f := calculate(x.eval().(float64), op, y.eval().(float64))
			if math.IsNaN(f) { // it would not equal itself
				m.outside(n)
			}
			return m.fit(f, t)
		})
	}
	divides := op == token.QUO || op == token.REM
	m.require(!divides || !y.constant || y.int() != 0, "division by zero")
	eval := func() int64 {
		switch a, b := x.int(), y.int(); {
		case divides && b == 0:
			panic(crash("runtime error: integer divide by zero"))
		case t.unsigned:
			return int64(calculate(uint64(a), op, uint64(b)))
		default:
			return calculate(a, op, b)
		}
	}
	if !both {
		return computed(t, func() value { return m.fit(eval(), t) })
	}
	if !divides && math.Abs(calculate(float64(x.int()), op, float64(y.int()))) >= 1<<63 {
		m.outside(n)
	}
	return m.constantAs(eval(), t)
}

func calculate[N int64 | uint64 | float64](a N, op token.Token, b N) N {
	switch op {
	case token.ADD:
		return a + b
	case token.SUB:
		return a - b
	case token.MUL:
		return a * b
	case token.QUO:
		return a / b
	}
	return a - a/b*b
}
