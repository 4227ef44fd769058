package sandbox

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// target is the left side of an assignment. Its type is nil for _ and for a new variable.
type target struct {
	typ *typ
	// operands evaluates what it is made of, and returns what checks its index.
	operands func() func() slot
	declares *variable
}

func targetOf(v *variable) target {
	return target{typ: v.typ, operands: func() func() slot { return func() slot { return slot{variable: v} } }}
}

func (m *machine) target(n ast.Expr) target {
	switch n := ast.Unparen(n).(type) {
	case *ast.Ident:
		if n.Name == "_" {
			return target{}
		}
		v := m.lookUp(n.Name)
		m.require(v != nil, "undefined: %s", n.Name)
		return targetOf(v)
	case *ast.IndexExpr:
		of, operands := m.locate(n)
		_, named := ast.Unparen(n.X).(*ast.Ident)
		m.require(of != stringType, "cannot assign to %s: a string never changes", m.text(n))
		m.require(of.kind == sliceKind || named, "cannot assign to %s", m.text(n))
		return target{typ: of.elem, operands: operands}
	}
	m.expr(n)
	m.stop(Invalid, "cannot assign to %s", m.text(n))
	return target{}
}

// targets checks the left of =, := or var. New variables are not yet in scope.
func (m *machine) targets(lhs []ast.Expr, tok token.Token) []target {
	if tok == token.ASSIGN {
		return xslices.Map(lhs, m.target)
	}
	var names []string
	all := xslices.Map(lhs, func(n ast.Expr) target {
		id, isName := n.(*ast.Ident)
		m.require(isName, "%s is not a name: use = and not :=", m.text(n))
		if id.Name == "_" {
			return target{}
		}
		old := m.lookUp(id.Name)
		again := slices.Contains(m.scope[m.block:], old)
		m.require(!slices.Contains(names, id.Name) && (!again || tok == token.DEFINE), "%s is declared twice", id.Name)
		if names = append(names, id.Name); again {
			return targetOf(old)
		}
		to := &variable{name: id.Name}
		return target{operands: targetOf(to).operands, declares: to}
	})
	m.require(tok == token.VAR || slices.ContainsFunc(all, func(to target) bool { return to.declares != nil }), "no new variables on the left of :=")
	return all
}

// bind brings the new variables into scope, and returns what assigns the values.
func (m *machine) bind(targets []target, values []operand) func() {
	for i, to := range targets {
		if to.declares != nil {
			to.declares.typ, m.scope = values[i].typ, append(m.scope, to.declares)
		}
	}
	return func() {
		slots := make([]func() slot, len(targets))
		for i, to := range targets {
			if to.operands != nil {
				slots[i] = to.operands()
			}
		}
		results := evalAll(values)
		m.checkOrder()
		for i, to := range targets {
			if to.declares != nil {
				to.declares.value = nil // an array of the last round stays apart
			}
			if slots[i] != nil {
				m.assign(slots[i](), results[i])
			}
		}
	}
}
