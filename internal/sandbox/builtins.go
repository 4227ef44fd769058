package sandbox

import (
	"go/ast"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

func (m *machine) call(n *ast.CallExpr) operand {
	if t := m.typeOf(n.Fun); t != nil {
		return m.conversion(n, t)
	}
	name := m.text(n.Fun)
	qualifier, function, _ := strings.Cut(name, ".")
	m.require(m.lookUp(qualifier) == nil, "%s is a variable here, so %s cannot be called", qualifier, name)
	switch {
	case name == "len" || name == "cap":
		return m.length(n, name)
	case name == "make":
		return m.make(n)
	case name == "append":
		return m.append(n)
	case name == "copy":
		return m.copy(n)
	case name == "clear":
		return m.clear(n)
	case name == "fmt.Println" && !n.Ellipsis.IsValid():
		return m.println(n)
	case qualifier == "slices":
		return m.library(n, function)
	}
	m.outside(n.Fun)
	return operand{}
}

const variadic = 1 << 30

func (m *machine) arity(n *ast.CallExpr, least, most int) {
	m.require(len(n.Args) >= least, "not enough arguments for %s", m.text(n.Fun))
	m.require(len(n.Args) <= most, "too many arguments for %s", m.text(n.Fun))
	m.require(!n.Ellipsis.IsValid() || most == variadic, "%s takes no ...", m.text(n.Fun))
}

func (m *machine) slice(n ast.Expr) operand {
	o := m.expr(n)
	m.require(o.typ.kind == sliceKind, "%s is not a slice", m.text(n))
	return o
}

// sliceLike checks a slice of the same type or, for bytes, a string.
func (m *machine) sliceLike(n ast.Expr, t *typ) operand {
	o := m.expr(n)
	if o.typ == stringType && t.elem.is(byteType) {
		return o
	}
	return m.assignable(n, o, t)
}

// rest checks the arguments of a variadic call from the first on.
func (m *machine) rest(n *ast.CallExpr, first int, t *typ, spread func(ast.Expr, *typ) operand) func() []value {
	if !n.Ellipsis.IsValid() {
		listed := m.allAs(n.Args[first:], t.elem)
		return func() []value { return evalAll(listed) }
	}
	m.require(len(n.Args) == first+1, "%s takes either elements or one slice with ...", m.text(n.Fun))
	o := spread(n.Args[first], t)
	return func() []value { return m.elements(o.header()) }
}

func (m *machine) length(n *ast.CallExpr, name string) operand {
	m.arity(n, 1, 1)
	o, known := m.container(n.Args[0])
	m.require(name == "len" || o.typ != stringType, "a string has no cap")
	if known.constant && (isName(n.Args[0]) || o.constant) {
		return known
	}
	if name == "len" {
		return computed(intType, func() int64 { return o.header().len })
	}
	return computed(intType, func() int64 { return o.header().cap })
}

func (m *machine) make(n *ast.CallExpr) operand {
	m.arity(n, 1, 3)
	t := m.mustType(n.Args[0])
	m.require(t.kind == sliceKind, "cannot make %s", t.name)
	m.arity(n, 2, 3)
	sizes := xslices.Map(n.Args[1:], m.index)
	m.ascending(n, sizes...)
	return computed(t, func() header {
		given := xslices.Map(sizes, operand.int)
		length, capacity := given[0], given[len(given)-1]
		_, err := m.Target.Make(m.elem(t.elem), length, capacity)
		m.modelled(err)
		h := allocate(t.elem, length, capacity, nil)
		h.array.fromMake = true
		return h
	})
}

func (m *machine) append(n *ast.CallExpr) operand {
	m.arity(n, 1, variadic)
	s := m.slice(n.Args[0])
	added := m.rest(n, 1, s.typ, m.sliceLike)
	return computed(s.typ, func() header {
		h := s.header()
		return m.splice(n, s.typ.elem, h, h.len, h.len, added())
	})
}

func (m *machine) copy(n *ast.CallExpr) operand {
	m.arity(n, 2, 2)
	to := m.slice(n.Args[0])
	m.require(m.text(n.Args[1]) != "nil", "nil has no type here")
	from := m.sliceLike(n.Args[1], to.typ)
	return computed(intType, func() int64 {
		dst, src := to.header(), from.header()
		src.len = min(src.len, dst.len)
		m.store(dst, 0, m.elements(src), n)
		return src.len
	})
}

func (m *machine) clear(n *ast.CallExpr) operand {
	m.since(21, "clear")
	m.arity(n, 1, 1)
	s := m.slice(n.Args[0])
	return computed(nothing, func() value {
		h := s.header()
		m.spend(h.len)
		m.store(h, 0, s.typ.elem.zeros(h.len), n)
		return nil
	})
}

func (m *machine) println(n *ast.CallExpr) operand {
	args := m.allAs(n.Args, nil)
	return computed(nothing, func() value {
		values, line := evalAll(args), []byte(nil)
		m.checkOrder()
		for i, v := range values {
			if i > 0 {
				line = append(line, ' ')
			}
			line = printer{limit: MaxOutput}.value(line, v, args[i].typ)
		}
		if m.out.Len()+len(line) >= MaxOutput {
			m.stop(TooMuchOutput, "")
		}
		m.out.Write(append(line, '\n'))
		return nil
	})
}
