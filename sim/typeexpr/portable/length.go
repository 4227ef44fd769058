package portable

import (
	"go/ast"
	"go/token"
	"math"
	"strconv"

	"github.com/slicelab/slicelab/sim/layout"
)

// constant is an integer constant, which is a uintptr once unsafe has had a part in it.
type constant struct {
	value   int64
	uintptr bool
}

// largest keeps every sum of two constants within int64.
const largest = 1 << 61

func (e evaluator) length(n ast.Expr) int64 {
	c := e.constant(n)
	if c.value < 0 || c.value > e.target.MaxInt() {
		e.fail("invalid array length %s", e.source(n))
		return 0
	}
	return c.value
}

func (e evaluator) constant(n ast.Expr) constant {
	c, ok := e.fold(ast.Unparen(n))
	if !ok || c.value > largest || c.value < -largest || c.uintptr && !e.isUintptr(c) {
		e.fail("the array length %s is not a whole number that can be worked out here: write the number", e.source(n))
		return constant{}
	}
	return c
}

func (e evaluator) isUintptr(c constant) bool { return c.value >= 0 && c.value <= e.target.MaxInt() }

func (e evaluator) fold(n ast.Expr) (c constant, ok bool) {
	switch n := n.(type) {
	case *ast.BasicLit:
		value, err := strconv.ParseInt(n.Value, 0, 64)
		return constant{value: value}, err == nil && n.Kind == token.INT
	case *ast.UnaryExpr:
		if n.Op == token.ADD || n.Op == token.SUB {
			return e.apply(constant{}, n.Op, e.constant(n.X))
		}
	case *ast.BinaryExpr:
		return e.apply(e.constant(n.X), n.Op, e.constant(n.Y))
	case *ast.CallExpr:
		return e.measure(n)
	}
	return c, false
}

func (e evaluator) apply(x constant, op token.Token, y constant) (constant, bool) {
	a, b := x.value, y.value
	switch {
	case op == token.SHL && b >= 0 && b < 62:
		return e.apply(x, token.MUL, constant{value: 1 << b})
	case op == token.SHR && b >= 0 && b < 62:
		return constant{a >> b, x.uintptr}, true
	case op == token.MUL && math.Abs(float64(a)*float64(b)) > largest, (op == token.QUO || op == token.REM) && b == 0:
		return x, false
	}
	results := map[token.Token]int64{token.ADD: a + b, token.SUB: a - b, token.MUL: a * b, token.AND: a & b, token.OR: a | b}
	if b != 0 {
		results[token.QUO], results[token.REM] = a/b, a%b
	}
	value, known := results[op]
	typed := x.uintptr || y.uintptr
	return constant{value, typed}, known && (!typed || e.isUintptr(x) && e.isUintptr(y))
}

// measure folds unsafe.Sizeof and unsafe.Alignof.
func (e evaluator) measure(call *ast.CallExpr) (constant, bool) {
	name := e.source(call.Fun)
	if len(call.Args) != 1 || call.Ellipsis.IsValid() || name != "unsafe.Sizeof" && name != "unsafe.Alignof" {
		return constant{}, false
	}
	t, ok := e.typeOfValue(ast.Unparen(call.Args[0]))
	if !ok || *e.fault != nil {
		return constant{}, false
	}
	laid, err := t.On(e.target)
	if name == "unsafe.Alignof" {
		return constant{laid.Align, true}, err == nil
	}
	return constant{laid.Size, true}, err == nil
}

// typeOfValue knows the values that stand for a type: 0, "", int32(0) and struct{…}{}.
func (e evaluator) typeOfValue(n ast.Expr) (t typ, ok bool) {
	switch n := n.(type) {
	case *ast.BasicLit:
		t.Shape, ok = predeclared[map[string]string{"0": "int", `""`: "string"}[n.Value]]
	case *ast.CallExpr:
		t = e.typeOf(n.Fun)
		number := t.Kind == layout.Word || t.Kind == layout.Scalar && e.source(ast.Unparen(n.Fun)) != "bool"
		ok = number && len(n.Args) == 1 && e.source(n.Args[0]) == "0" && !n.Ellipsis.IsValid()
	case *ast.CompositeLit:
		t = e.typeOf(n.Type)
		ok = n.Elts == nil && (t.Kind == layout.Struct || t.Kind == layout.Array || t.Kind == layout.Slice)
	}
	return t, ok
}
