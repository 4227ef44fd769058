package sandbox

import (
	"go/ast"
	"go/token"
	"slices"
	"unicode/utf8"
)

// head checks the clauses of an if or a for. A missing condition holds.
func (m *machine) head(init ast.Stmt, cond ast.Expr) (start func(), holds func() bool) {
	before, act := m.here(), m.simple(init)
	after, test := m.here(), constant(true, boolType)
	if cond != nil {
		test = m.as(cond, boolType)
	}
	start = func() {
		before()
		act()
	}
	return start, func() bool {
		after()
		result := test.eval().(bool)
		m.checkOrder()
		return result
	}
}

func (m *machine) branch(n *ast.IfStmt) statement {
	defer m.open()()
	start, holds := m.head(n.Init, n.Cond)
	then, otherwise := m.statement(n.Body), sequence(nil)
	if n.Else != nil {
		otherwise = m.statement(n.Else)
	}
	return func() token.Token {
		if start(); holds() {
			return then()
		}
		return otherwise()
	}
}

// round checks a loop's body, and returns what runs it and reports whether to go on.
func (m *machine) round(body *ast.BlockStmt) func() bool {
	m.loops++
	defer func() { m.loops-- }()
	enter, run := m.here(), m.statement(body)
	return func() bool {
		enter()
		if m.rounds++; m.rounds > MaxRounds {
			m.stop(TooManyRounds, "")
		}
		next := run()
		enter()
		return next != token.BREAK
	}
}

func (m *machine) loop(n *ast.ForStmt) statement {
	defer m.open()()
	start, holds := m.head(n.Init, n.Cond)
	for _, v := range m.scope[m.block:] {
		if v.typ.kind == arrayKind { // from Go 1.22, each round has its own
			m.outside(n)
		}
	}
	enter, post, round := m.here(), m.simple(n.Post), m.round(n.Body)
	return func() token.Token {
		for start(); holds() && round(); {
			enter()
			post()
		}
		return proceed
	}
}

func (m *machine) ranging(n *ast.RangeStmt) statement {
	defer m.open()()
	enter, over := m.here(), m.as(n.X, nil)
	m.require(over.typ.elem != nil || over.typ.kind == intKind && n.Value == nil, "cannot range over %s in this way", m.text(n.X))
	// The loop has a header of its own, which is shown beside the variables.
	own := &variable{name: "(range " + m.text(n.X) + ")", typ: over.typ}
	var key int64
	var element value
	values := []operand{computed(intType, func() int64 { return key }), computed(over.typ.elem, func() value { return element })}
	switch over.typ.kind {
	case intKind:
		m.since(22, "a range over a number")
		values[0].typ = over.typ
	case stringKind:
		values[1].typ = runeType
	case sliceKind:
		m.scope = append(m.scope, own)
	}
	assign := func() {}
	if names := slices.DeleteFunc([]ast.Expr{n.Key, n.Value}, func(name ast.Expr) bool { return name == nil }); len(names) > 0 {
		if n.Tok != token.DEFINE {
			m.outside(n)
		}
		assign = m.bind(m.targets(names, n.Tok), values[:len(names)])
	}
	round := m.round(n.Body)
	return func() token.Token {
		enter()
		own.value = over.eval()
		m.checkOrder()
		keep(own.value)
		h, isHeader := own.value.(header)
		if !isHeader {
			h.len = own.value.(int64)
		}
		for next, more := int64(0), true; more && next < h.len; more = round() {
			if key, next = next, next+1; over.typ == stringType {
				r, size := utf8.DecodeRuneInString(h.cut(key, min(key+utf8.UTFMax, h.len), h.len).String())
				element, next = int64(r), key+int64(size)
			} else if isHeader {
				element = h.at(key)
			}
			assign()
		}
		return proceed
	}
}
