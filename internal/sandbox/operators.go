package sandbox

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"
)

type numeric interface{ int64 | uint64 | float64 }

// as converts a number.
func as[T numeric](v value) T {
	switch v := v.(type) {
	case int64:
		return T(v)
	case uint64:
		return T(v)
	}
	return T(v.(float64))
}

// number converts to the form that a type's values have, but does not cut an integer to size.
func number(v value, t types.Type) value {
	switch basic := t.Underlying().(*types.Basic); {
	case basic.Kind() == types.Float32:
		return float64(float32(as[float64](v)))
	case basic.Info()&types.IsFloat != 0:
		return as[float64](v)
	case basic.Info()&types.IsUnsigned != 0:
		return as[uint64](v)
	}
	return as[int64](v)
}

// fit makes the result of an operation overflow or round as its type does.
func (m *machine) fit(v value, t types.Type) value {
	spare := 64 - 8*m.sizes.Sizeof(types.Default(t))
	switch v := v.(type) {
	case int64:
		return v << spare >> spare
	case uint64:
		return v << spare >> spare
	}
	return number(v, t)
}

func (m *machine) unary(v *ssa.UnOp, x value) value {
	if v.Op == token.NOT {
		return !x.(bool)
	}
	op := v.Op // ^x is x ^ -1
	if op == token.SUB {
		op = token.MUL
	}
	return m.binary(op, x, number(int64(-1), v.Type()), v.Type())
}

// binary returns a value of type t.
func (m *machine) binary(op token.Token, x, y value, t types.Type) value {
	const uncomparable = "comparing uncomparable"
	switch op {
	case token.EQL, token.NEQ:
		if a, ok := x.(boxed); ok && !types.Identical(a.typ, y.(boxed).typ) {
			return op == token.NEQ
		}
		return (m.identity(x, uncomparable) == m.identity(y, uncomparable)) == (op == token.EQL)
	case token.LSS:
		return !isNaN(x) && m.compare(x, y) < 0 // compare puts a NaN first
	case token.LEQ:
		return !isNaN(x) && m.compare(x, y) <= 0
	case token.GTR:
		return m.binary(token.LSS, y, x, t)
	case token.GEQ:
		return m.binary(token.LEQ, y, x, t)
	}
	switch x := x.(type) {
	case text:
		return m.newString(x.String() + y.(text).String())
	case int64:
		return m.fit(integer(m, op, x, y), t)
	case uint64:
		return m.fit(integer(m, op, x, y), t)
	}
	return m.fit(arithmetic(op, x.(float64), y.(float64)), t)
}

func isNaN(v value) bool {
	f, _ := v.(float64)
	return math.IsNaN(f)
}

// compare returns -1, 0 or 1. It also orders the keys of a map, for printing.
func (m *machine) compare(x, y value) int {
	switch x := x.(type) {
	case int64:
		return cmp.Compare(x, y.(int64))
	case uint64:
		return cmp.Compare(x, y.(uint64))
	case float64:
		return cmp.Compare(x, y.(float64))
	case text:
		return cmp.Compare(m.read(x), m.read(y))
	case aggregate:
		for i := range x.len {
			if order := m.compare(header(x).at(i), header(y.(aggregate)).at(i)); order != 0 {
				return order
			}
		}
	case bool:
		return cmp.Compare(fmt.Sprint(x), fmt.Sprint(y))
	case boxed:
		if types.Identical(x.typ, y.(boxed).typ) {
			return m.compare(x.value, y.(boxed).value)
		}
	}
	return 0
}

func integer[T int64 | uint64](m *machine, op token.Token, x T, operand value) T {
	y := as[T](operand)
	if count, signed := operand.(int64); signed && count < 0 && (op == token.SHL || op == token.SHR) {
		m.fail("runtime error: negative shift amount")
	}
	if y == 0 && (op == token.QUO || op == token.REM) {
		m.fail("runtime error: integer divide by zero")
	}
	switch op {
	case token.REM:
		return x % y
	case token.AND:
		return x & y
	case token.OR:
		return x | y
	case token.XOR:
		return x ^ y
	case token.AND_NOT:
		return x &^ y
	case token.SHL:
		return x << uint64(y)
	case token.SHR:
		return x >> uint64(y)
	}
	return arithmetic(op, x, y)
}

func arithmetic[T numeric](op token.Token, x, y T) T {
	switch op {
	case token.ADD:
		return x + y
	case token.SUB:
		return x - y
	case token.MUL:
		return x * y
	}
	return x / y
}

func (m *machine) convert(v *ssa.Convert, x value) value {
	switch x := x.(type) {
	case text:
		if is(v.Type(), types.IsString) {
			return x
		}
		return m.fromString(v, x)
	case header:
		return m.newString(m.asString(x))
	}
	if !is(v.Type(), types.IsString) {
		return m.fit(number(x, v.Type()), v.Type())
	}
	if r := as[int64](x); r == int64(rune(r)) {
		return newText(string(rune(r)))
	}
	return newText("\uFFFD")
}

// asString converts bytes or runes.
func (m *machine) asString(h header) string {
	var encoded []byte
	for _, v := range m.elements(h) {
		if b, isByte := v.(uint64); isByte {
			encoded = append(encoded, byte(b))
		} else {
			encoded = append(encoded, string(rune(v.(int64)))...)
		}
	}
	return string(encoded)
}
