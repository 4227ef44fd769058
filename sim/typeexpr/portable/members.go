package portable

import (
	"go/ast"
	"slices"

	"github.com/slicelab/slicelab/sim/layout"
	"github.com/slicelab/slicelab/sim/typeexpr/internal/syntax"
)

func (e evaluator) structure(n *ast.StructType) typ {
	t, seen := of(layout.Struct, false), map[string]bool{}
	for _, f := range n.Fields.List {
		member, names := e.field(f)
		for _, name := range e.unique(seen, names) {
			t.Members = append(t.Members, layout.Member{Name: name.Name, Shape: member.Shape})
			t.members, t.incomparable = min(t.members+member.members, syntax.MaxMembers), t.incomparable || member.incomparable
		}
	}
	return t
}

func (e evaluator) field(f *ast.Field) (typ, []*ast.Ident) {
	if f.Names != nil {
		return e.typeOf(f.Type), f.Names
	}
	n := f.Type
	star, indirect := n.(*ast.StarExpr)
	if indirect {
		n = star.X
	}
	t := e.typeOf(n)
	if t.Kind == layout.Pointer && !t.incomparable || t.Kind == layout.Interface && indirect {
		e.fail("%s cannot be embedded in this way", e.source(n))
	}
	if indirect {
		t = typ{Shape: layout.Shape{Kind: layout.Pointer, Name: e.source(star)}}
	}
	return t, []*ast.Ident{e.embeddedName(n)}
}

func (e evaluator) embeddedName(n ast.Expr) *ast.Ident {
	switch n := n.(type) {
	case *ast.IndexExpr:
		return e.embeddedName(n.X)
	case *ast.SelectorExpr:
		return n.Sel
	}
	return ast.NewIdent(e.source(n))
}

func (e evaluator) unique(seen map[string]bool, names []*ast.Ident) []*ast.Ident {
	for _, name := range names {
		if seen[name.Name] {
			e.fail("%s redeclared", name.Name)
		}
		seen[name.Name] = name.Name != "_"
	}
	return names
}

func (e evaluator) signature(n *ast.FuncType) typ {
	fields, seen := n.Params.List, map[string]bool{}
	if n.Results != nil {
		fields = slices.Concat(fields, n.Results.List)
	}
	for i, f := range fields {
		e.unique(seen, f.Names)
		if dots, ok := f.Type.(*ast.Ellipsis); ok && i == len(n.Params.List)-1 && len(f.Names) < 2 {
			e.pointedAt(dots.Elt)
		} else {
			e.pointedAt(f.Type)
		}
	}
	return of(layout.Pointer, true)
}

func (e evaluator) methods(n *ast.InterfaceType) typ {
	seen := map[string]bool{"_": true}
	for _, m := range n.Methods.List {
		if e.unique(seen, m.Names) == nil {
			return e.unsure(n) // what it embeds may clash, or make it a constraint
		}
		e.pointedAt(m.Type)
	}
	return of(layout.Interface, false)
}
