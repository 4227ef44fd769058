package sandbox

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// statement has been checked. It returns token.BREAK or token.CONTINUE, or else proceed.
type statement func() token.Token

const proceed = token.ILLEGAL

func sequence(list []statement) statement {
	return func() token.Token {
		for _, s := range list {
			if next := s(); next != proceed {
				return next
			}
		}
		return proceed
	}
}

// outermost gives a statement a step at its end, if it did anything after its last one.
func (m *machine) outermost(n ast.Stmt) statement {
	s, line := m.statement(n), m.lineAt(n.End()-1)
	scope := slices.Clone(m.scope)
	return func() token.Token {
		s()
		if m.line, m.visible = line, scope; (m.folded > 0 || len(m.assigned)+len(m.calls) > 0) && len(m.Steps) < maxSteps {
			m.settle()
			m.step()
		}
		return proceed
	}
}

// open starts a block, and returns what ends it.
func (m *machine) open() (end func()) {
	outer, n := m.block, len(m.scope)
	m.block = n
	return func() { m.block, m.scope = outer, m.scope[:n] }
}

func (m *machine) statement(n ast.Stmt) statement {
	m.line = m.lineAt(n.Pos())
	switch n := n.(type) {
	case *ast.BlockStmt:
		defer m.open()()
		return sequence(xslices.Map(n.List, m.statement))
	case *ast.IfStmt:
		return m.branch(n)
	case *ast.ForStmt:
		return m.loop(n)
	case *ast.RangeStmt:
		return m.ranging(n)
	case *ast.BranchStmt:
		if n.Label == nil && n.Tok != token.FALLTHROUGH {
			m.require(m.loops > 0, "%s is not in a loop", n.Tok)
			return func() token.Token { return n.Tok }
		}
	}
	enter, act, times := m.here(), m.simple(n), 0
	leave := m.here()
	return func() token.Token {
		enter()
		act()
		leave()
		times++
		m.done(times)
		return proceed
	}
}

// here starts a statement, and returns what makes it the running one.
func (m *machine) here() func() {
	line, scope, parts := m.line, slices.Clone(m.scope), new([]operand)
	m.parts = parts
	return func() { m.line, m.visible, m.parts = line, scope, parts }
}

func (m *machine) simple(n ast.Stmt) (act func()) {
	switch n := n.(type) {
	case nil, *ast.EmptyStmt:
		return func() {}
	case *ast.ExprStmt:
		return m.discard(n.X)
	case *ast.IncDecStmt:
		return m.update(n, n.X, map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[n.Tok], constant(int64(1), untypedInt))
	case *ast.AssignStmt:
		if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
			return m.assignment(n.Lhs, n.Rhs, n.Tok, nil)
		}
		m.require(len(n.Lhs) == 1 && len(n.Rhs) == 1, "%s takes one value", n.Tok)
		return m.update(n, n.Lhs[0], n.Tok-token.ADD_ASSIGN+token.ADD, m.expr(n.Rhs[0]))
	case *ast.DeclStmt:
		if d := n.Decl.(*ast.GenDecl); d.Tok == token.VAR {
			declarations := xslices.Map(d.Specs, m.declaration)
			return func() {
				for _, declare := range declarations {
					declare()
				}
			}
		}
	}
	m.outside(n)
	return nil
}

func (m *machine) discard(n ast.Expr) func() {
	call, isCall := ast.Unparen(n).(*ast.CallExpr)
	if !isCall {
		m.expr(n)
		m.stop(Invalid, "%s is not used", m.text(n))
	}
	o, name := m.call(call), m.text(call.Fun)
	m.require(o.typ == nothing || name == "copy" || strings.HasPrefix(name, "slices."), "%s is not used: assign it", m.text(n))
	return func() {
		o.eval()
		m.checkOrder()
	}
}

func (m *machine) declaration(spec ast.Spec) func() {
	d := spec.(*ast.ValueSpec)
	var t *typ
	if d.Type != nil {
		t = m.mustType(d.Type)
	}
	m.require(t != nil || d.Values != nil, "a variable needs a type or a value")
	return m.assignment(xslices.Map(d.Names, func(name *ast.Ident) ast.Expr { return name }), d.Values, token.VAR, t)
}

// assignment is =, := or var. With no values, it gives zeros of the declared type.
func (m *machine) assignment(lhs, rhs []ast.Expr, tok token.Token, declared *typ) func() {
	m.require(len(lhs) == len(rhs) || rhs == nil, "%d on the left and %d on the right", len(lhs), len(rhs))
	targets, values := m.targets(lhs, tok), make([]operand, len(lhs))
	for i, to := range targets {
		if rhs == nil {
			values[i] = computed(declared, declared.zero)
		} else {
			values[i] = m.as(rhs[i], cmp.Or(declared, to.typ))
		}
	}
	return m.bind(targets, values)
}

// update is x op= y.
func (m *machine) update(n ast.Node, x ast.Expr, op token.Token, y operand) func() {
	to := m.target(x)
	m.require(to.typ != nil, "_ has no value")
	var at slot
	result := m.binary(n, computed(to.typ, func() value { return m.load(at, x) }), op, y)
	return func() {
		at = m.locate(to.evaluate())
		v := result.eval()
		m.checkOrder()
		m.assign(at, v)
	}
}
