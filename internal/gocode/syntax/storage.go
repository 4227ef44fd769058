package syntax

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
)

// StorageOf returns the variable whose own memory e is a part of, or nil if e
// lies behind a pointer, a slice or a map.
func (f *File) StorageOf(e ast.Expr) *types.Var {
	switch n := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.RootVar(n)
	case *ast.SelectorExpr:
		if sel := f.Info.Selections[n]; sel != nil && !sel.Indirect() {
			return f.StorageOf(n.X)
		}
	case *ast.IndexExpr:
		if Is[*types.Array](f.Underlying(n.X)) {
			return f.StorageOf(n.X)
		}
	}
	return nil
}

// Addressed returns the expression whose address n takes, or nil.
func (f *File) Addressed(n ast.Node) ast.Expr {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return n.X
		}
	case *ast.SliceExpr:
		if Is[*types.Array](f.Underlying(n.X)) {
			return n.X
		}
	case *ast.SelectorExpr:
		sel := f.Info.Selections[n]
		if sel != nil && sel.Kind() == types.MethodVal && !sel.Indirect() && !Is[*types.Pointer](f.Underlying(n.X)) {
			if receiver := sel.Obj().(*types.Func).Signature().
				Recv(); receiver != nil &&
				Is[*types.Pointer](receiver.Type()) {
				return n.X
			}
		}
	}
	return nil
}

// InElement reports whether e is an element of a slice, or a field of one.
func (f *File) InElement(e ast.Expr) bool {
	switch n := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return f.InElement(n.X)
	case *ast.IndexExpr:
		return f.IsSlice(n.X)
	}
	return false
}

// Selected climbs from a variable through the fields selected from it. The path is such as "t.rows".
func (f *File) Selected(e ast.Expr) (_ ast.Expr, path string) {
	path = f.Text(e)
	for {
		switch parent := f.Parent(e).(type) {
		case *ast.ParenExpr, *ast.StarExpr:
			e = parent.(ast.Expr)
		case *ast.SelectorExpr:
			sel := f.Info.Selections[parent]
			if sel == nil || sel.Kind() != types.FieldVal {
				return e, path
			}
			e, path = parent, path+fieldPath(sel)
		default:
			return e, path
		}
	}
}

// fieldPath names the embedded fields on the way too.
func fieldPath(sel *types.Selection) (path string) {
	owner := sel.Recv()
	for _, i := range sel.Index() {
		field := Pointee(owner).Underlying().(*types.Struct).Field(i)
		owner, path = field.Type(), path+"."+field.Name()
	}
	return path
}

// SliceFields returns the slices that this package can reach in a struct, or in
// the structs inside it, as ".name" or ".inner.name". t may be nil.
func (f *File) SliceFields(t types.Type) (paths []string) {
	if t == nil || !Is[*types.Struct](t.Underlying()) {
		return nil
	}
	for field := range t.Underlying().(*types.Struct).Fields() {
		if field.Name() == "_" || !field.Exported() && field.Pkg() != f.Types {
			continue
		}
		if SliceOf(field.Type()) != nil {
			paths = append(paths, "."+field.Name())
		}
		for _, inner := range f.SliceFields(field.Type()) {
			paths = append(paths, "."+field.Name()+inner)
		}
	}
	return paths
}

// Pointee returns the type that a pointer points at, and any other type as it is.
func Pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// IsParam reports whether v is a parameter or a receiver.
func IsParam(v *types.Var) bool {
	return v != nil && (v.Kind() == types.ParamVar || v.Kind() == types.RecvVar)
}

// Follows reports whether a mention of v can run after a node: it comes later, or
// in a loop around the node that v outlives, or in another function.
func (f *File) Follows(mention, n ast.Node, v *types.Var) bool {
	if mention.Pos() >= n.End() || f.FuncAt(mention) != f.FuncAt(n) {
		return true
	}
	for loop := f.LoopAround(n); loop != nil && !Within(loop, v.Pos()); loop = f.LoopAround(loop) {
		if Within(loop, mention.Pos()) {
			return true
		}
	}
	return false
}

// LookUp returns what a name means at a position, or nil.
func (f *File) LookUp(name string, pos token.Pos) types.Object {
	_, found := f.Info.Scopes[f.At(pos).Syntax].Innermost(pos).LookupParent(name, pos)
	return found
}

// IsStored reports whether a value goes into a field, an element or a channel, where it may outlive its function.
func (f *File) IsStored(e ast.Expr) bool {
	switch role, index := f.Cursor(e).ParentEdge(); role {
	case edge.CompositeLit_Elts, edge.KeyValueExpr_Value, edge.SendStmt_Value:
		return true
	case edge.CallExpr_Args:
		call := f.Parent(e).(*ast.CallExpr)
		return f.Calls(call, "append") && index > 0 && !call.Ellipsis.IsValid()
	}
	return f.AssignedTo(e) != nil && !Is[*ast.Ident](f.AssignedTo(e))
}
