// Package portable lays out a type expression with neither the go command nor
// go/types, so that it is small enough for a browser. It refuses whatever it
// cannot be sure of; package typeexpr knows the whole language.
package portable

import (
	"context"
	"fmt"
	"go/ast"
	"strings"

	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
	"github.com/slicelab/slicelab/sim/typeexpr/internal/syntax"
)

// Parse is typeexpr.Parse for a place with no go command. Of the named types,
// it knows the predeclared ones and those that [Known] lists.
func Parse(_ context.Context, expr string, t sim.Target) (layout.Type, error) {
	return ParseAmong(nil, expr, t)
}

// ParseAmong is [Parse] that also knows some types by how they are written. A name
// that is only a part of those, as T is of *T, is known where its layout plays no part.
func ParseAmong(known map[string]layout.Shape, expr string, t sim.Target) (layout.Type, error) {
	return syntax.LayOut(expr, t, func(e syntax.Expr, t sim.Target) (shape layout.Shape, err error) {
		shape = evaluator{Expr: e, target: t, fault: &err, known: known}.typeOf(e.Node).Shape
		return shape, err
	})
}

// typ is a shape, with what decides where the type may be used.
type typ struct {
	layout.Shape
	incomparable bool
	members      int
}

// evaluator keeps its first error and carries on, with zero values.
type evaluator struct {
	syntax.Expr
	target sim.Target
	fault  *error
	known  map[string]layout.Shape
	behind bool // a pointer, or the like
	// Within an outline: its package, and the argument of its type parameter T.
	outline  string
	argument typ
}

func (e evaluator) fail(format string, args ...any) typ {
	if *e.fault == nil {
		*e.fault = fmt.Errorf(format, args...)
	}
	return typ{}
}

func (e evaluator) source(n ast.Node) string {
	return strings.Join(strings.Fields(e.Text[n.Pos()-1:n.End()-1]), " ")
}

func (e evaluator) unsure(n ast.Node) typ {
	return e.fail("%s is not a type, or is more than can be read here: write it more simply, or use the slicelab command", e.source(n))
}

func (e evaluator) typeOf(n ast.Expr) typ {
	t, known := e.given(ast.Unparen(n))
	if !known {
		t = e.unnamed(ast.Unparen(n))
	}
	t.Name = e.source(n)
	if t.members++; t.members > syntax.MaxMembers {
		return e.fail("%w", syntax.ErrMembers)
	}
	return t
}

func of(kind layout.Kind, incomparable bool) typ {
	return typ{Shape: layout.Shape{Kind: kind}, incomparable: incomparable}
}

func (e evaluator) unnamed(n ast.Expr) typ {
	switch n := n.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return e.named(n, nil)
	case *ast.IndexExpr:
		return e.named(n.X, new(e.typeOf(n.Index)))
	case *ast.StarExpr:
		e.pointedAt(n.X)
		return of(layout.Pointer, false)
	case *ast.ChanType:
		e.pointedAt(n.Value)
		return of(layout.Pointer, false)
	case *ast.MapType:
		if e.pointedAt(n.Value); e.pointedAt(n.Key).incomparable {
			return e.fail("invalid map key type %s", e.source(n.Key))
		}
		return of(layout.Pointer, true)
	case *ast.FuncType:
		return e.signature(n)
	case *ast.InterfaceType:
		return e.methods(n)
	case *ast.ArrayType:
		return e.array(n)
	case *ast.StructType:
		return e.structure(n)
	}
	return e.unsure(n)
}

// pointedAt checks a type that plays no part in the layout.
func (e evaluator) pointedAt(n ast.Expr) typ {
	if e.outline != "" {
		return typ{}
	}
	e.behind = true
	return e.typeOf(n)
}

func (e evaluator) array(n *ast.ArrayType) typ {
	if n.Len == nil {
		e.pointedAt(n.Elt)
		return of(layout.Slice, true)
	}
	t := e.typeOf(n.Elt)
	t.Shape = layout.Shape{Kind: layout.Array, Len: e.length(n.Len), Members: []layout.Member{{Shape: t.Shape}}}
	return t
}
