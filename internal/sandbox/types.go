package sandbox

import (
	"fmt"
	"go/ast"
	"math"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/sim"
)

type kind int

const (
	boolKind kind = iota
	intKind
	floatKind
	stringKind
	sliceKind
	arrayKind
	nilKind
	noValue
)

// typ is a type, or the kind of an untyped constant, which is then named for its default.
type typ struct {
	name     string
	kind     kind
	bytes    int64 // of a number or a bool; 0 is a word
	unsigned bool
	untyped  int // its rank: of two constants, the higher decides
	elem     *typ
	len      int64
}

var (
	byteType, runeType = &typ{name: "byte", kind: intKind, bytes: 1, unsigned: true}, &typ{name: "rune", kind: intKind, bytes: 4}
	intType, boolType  = &typ{name: "int", kind: intKind}, &typ{name: "bool", bytes: 1}
	stringType         = &typ{name: "string", kind: stringKind, elem: byteType}
	nilType, nothing   = &typ{name: "nil", kind: nilKind}, &typ{name: "no value", kind: noValue}
	untypedInt         = &typ{name: "int", kind: intKind, bytes: 8, untyped: 1}
	untypedRune        = &typ{name: "rune", kind: intKind, bytes: 8, untyped: 2}
	untypedFloat       = &typ{name: "float64", kind: floatKind, bytes: 8, untyped: 3}
)

var basics = func() map[string]*typ {
	all := []*typ{byteType, runeType, intType, boolType, stringType, {name: "uint", kind: intKind, unsigned: true},
		{name: "float32", kind: floatKind, bytes: 4}, {name: "float64", kind: floatKind, bytes: 8}}
	for bytes := int64(1); bytes <= 8; bytes *= 2 {
		all = append(all, &typ{name: fmt.Sprint("int", 8*bytes), kind: intKind, bytes: bytes}, &typ{name: fmt.Sprint("uint", 8*bytes), kind: intKind, bytes: bytes, unsigned: true})
	}
	byName := map[string]*typ{}
	for _, t := range all {
		byName[t.name] = t
	}
	return byName
}()

func sliceOf(elem *typ) *typ { return &typ{name: "[]" + elem.name, kind: sliceKind, elem: elem} }

func arrayOf(n int64, elem *typ) *typ {
	return &typ{name: fmt.Sprintf("[%d]%s", n, elem.name), kind: arrayKind, elem: elem, len: n}
}

var aliases = strings.NewReplacer("byte", "uint8", "rune", "int32")

func (t *typ) is(other *typ) bool { return aliases.Replace(t.name) == aliases.Replace(other.name) }

func (t *typ) isNumber() bool { return t.kind == intKind || t.kind == floatKind }

func (t *typ) isOrdered() bool { return t.isNumber() || t.kind == stringKind }

func (t *typ) zero() value {
	switch t.kind {
	case boolKind:
		return false
	case intKind:
		return int64(0)
	case floatKind:
		return 0.0
	case arrayKind:
		return allocate(t.elem, t.len, t.len, nil)
	}
	return header{}
}

func (t *typ) zeros(n int64) []value { return slices.Repeat([]value{t.zero()}, int(n)) }

func (m *machine) elem(t *typ) sim.Elem {
	size := t.bytes
	if word := m.Target.WordSize(); size == 0 {
		size = word * [...]int64{intKind: 1, stringKind: 2, sliceKind: 3}[t.kind]
	}
	return sim.Elem{Name: t.name, Size: size, Pointers: t.elem != nil}
}

// fit wraps or rounds a number as its type does.
func (m *machine) fit(v value, t *typ) value {
	n, whole := v.(int64)
	switch spare := 64 - 8*m.elem(t).Size; {
	case t.kind == floatKind && whole:
		return m.fit(float64(n), t)
	case t.kind == floatKind && t.bytes == 4:
		return float64(float32(v.(float64)))
	case t.kind == floatKind:
		return v
	case t.unsigned:
		return int64(uint64(n) << spare >> spare)
	default:
		return n << spare >> spare
	}
}

// constantAs refuses a constant that the type cannot hold.
func (m *machine) constantAs(v value, t *typ) operand {
	if f, ok := v.(float64); ok && t.kind == intKind {
		m.require(f == math.Trunc(f) && math.Abs(f) < 1<<63, "cannot use %v as %s", f, t.name)
		v = int64(f)
	}
	fitted := m.fit(v, t)
	if f, ok := fitted.(float64); ok {
		m.require(!math.IsInf(f, 0), "the constant %v overflows %s", v, t.name)
		return constant(f+0, t) // a constant is never -0
	}
	m.require(fitted == v && (!t.unsigned || v.(int64) >= 0), "the constant %v overflows %s", v, t.name)
	return constant(v, t)
}

// typeOf returns nil for an expression that is not written as a type.
func (m *machine) typeOf(n ast.Expr) *typ {
	switch n := ast.Unparen(n).(type) {
	case *ast.Ident:
		if m.lookUp(n.Name) == nil {
			return basics[n.Name]
		}
	case *ast.ArrayType:
		if n.Len == nil {
			return sliceOf(m.elemType(n))
		}
		length := m.index(n.Len)
		m.require(length.constant, "the length of an array must be a constant")
		if length.int() > MaxWork {
			m.stop(TooMuchWork, "")
		}
		return arrayOf(length.int(), m.elemType(n))
	}
	return nil
}

func (m *machine) elemType(n *ast.ArrayType) *typ {
	t := m.typeOf(n.Elt)
	if t == nil || t.kind == arrayKind {
		m.outside(n)
	}
	return t
}

func (m *machine) mustType(n ast.Expr) *typ {
	t := m.typeOf(n)
	if t == nil {
		m.outside(n)
	}
	return t
}
