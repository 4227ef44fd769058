package sandbox

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// target is a variable or an element. Its type is nil for a new variable, and for _, which is neither.
type target struct {
	typ       *typ
	variable  *variable
	of, index operand
}

func (to target) isNew() bool { return to.variable != nil && to.typ == nil }

// place is a target whose operands have been evaluated. Its index is yet to be checked.
type place struct {
	variable *variable
	of       header
	index    bound
}

func (to target) evaluate() place {
	if to.of.typ == nil {
		return place{variable: to.variable}
	}
	return place{of: to.of.header(), index: to.index.bound()}
}

func (m *machine) locate(p place) slot {
	if p.variable != nil {
		return slot{variable: p.variable}
	}
	m.within(p.index, p.of.len-1, p.of.len, "index", "[X] with length Y")
	return slot{array: p.of.array, index: p.of.offset + p.index.n}
}

func (m *machine) target(n ast.Expr) target {
	switch n := ast.Unparen(n).(type) {
	case *ast.Ident:
		if n.Name == "_" {
			return target{}
		}
		v := m.lookUp(n.Name)
		m.require(v != nil, "undefined: %s", n.Name)
		return target{typ: v.typ, variable: v}
	case *ast.IndexExpr:
		to := m.element(n)
		m.require(to.of.typ != stringType, "cannot assign to %s: a string never changes", m.text(n))
		m.require(to.of.typ.kind == sliceKind || isName(n.X), "cannot assign to %s", m.text(n))
		return to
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
		id, ok := n.(*ast.Ident)
		m.require(ok, "%s is not a name: use = and not :=", m.text(n))
		if id.Name == "_" {
			return target{}
		}
		again := slices.Contains(m.scope[m.block:], m.lookUp(id.Name))
		m.require(!slices.Contains(names, id.Name) && (!again || tok == token.DEFINE), "%s is declared twice", id.Name)
		if names = append(names, id.Name); again {
			return m.target(n)
		}
		return target{variable: &variable{name: id.Name}}
	})
	m.require(tok == token.VAR || slices.ContainsFunc(all, target.isNew), "no new variables on the left of :=")
	return all
}

// bind brings the new variables into scope, and returns what assigns the values.
func (m *machine) bind(targets []target, values []operand) func() {
	for i, to := range targets {
		if to.isNew() {
			to.variable.typ, m.scope = values[i].typ, append(m.scope, to.variable)
		}
	}
	return func() {
		places, results := xslices.Map(targets, target.evaluate), evalAll(values)
		m.checkOrder()
		for i, to := range targets {
			if to.isNew() {
				to.variable.value = nil // an array of the last round stays apart
			}
			if to.typ != nil || to.isNew() {
				m.assign(m.locate(places[i]), results[i])
			}
		}
	}
}
