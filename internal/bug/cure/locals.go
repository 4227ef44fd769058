package cure

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// local is what a function does with one of its variables. It only prunes
// and names sites: whether one matters is decided by running it.
type local struct {
	name                 *ast.Ident
	owner                ast.Node       // the function that declares it
	body                 *ast.BlockStmt // its scope, if it is a parameter or the value of a range loop
	result               bool           // it is a named result
	foreign              bool           // it may hold an array that the function did not make
	read                 bool           // its elements are read
	handedOn             bool           // it is appended to, kept, passed or returned
	kept                 bool           // it is put in a field, an element or a global
	emptied              bool           // it starts as s[:0]
	captured             bool           // a function literal uses it
	firstUse, firstWrite *ast.Ident
	source               ast.Expr // what it was first assigned, or ranges over
}

func (f *finder) local(e ast.Expr) *local {
	name, _ := ast.Unparen(e).(*ast.Ident)
	v, _ := f.Info.ObjectOf(name).(*types.Var)
	return f.locals[v]
}

func (f *finder) readLocals() {
	f.locals = map[*types.Var]*local{}
	for c := range f.Cursor(f.Syntax).Preorder((*ast.Ident)(nil)) {
		name := c.Node().(*ast.Ident)
		owner := f.FuncAt(name)
		if v, ok := f.Info.Defs[name].(*types.Var); ok && owner != nil && !v.IsField() && !syntax.IsBlank(name) {
			f.locals[v] = &local{name: name, owner: owner, result: v.Kind() == types.ResultVar, foreign: syntax.IsParam(v)}
			if syntax.IsParam(v) {
				f.locals[v].body = f.FuncOf(owner).Body
			}
		}
		if l := f.local(name); l != nil {
			l.captured = l.captured || owner != l.owner
			if f.readUse(name, l); name != l.name {
				l.firstUse = cmp.Or(l.firstUse, name)
			}
		}
	}
}

func (f *finder) readUse(name *ast.Ident, l *local) {
	switch f.Cursor(name).ParentEdgeKind() {
	case edge.AssignStmt_Lhs, edge.ValueSpec_Names:
		f.readAssignment(name, l)
	case edge.RangeStmt_Key, edge.RangeStmt_Value:
		loop := f.Parent(name).(*ast.RangeStmt)
		if l.foreign = true; name == l.name {
			l.body, l.source = loop.Body, loop.X
		}
	case edge.UnaryExpr_X: // whoever has its address can do anything
		l.foreign, l.read, l.firstWrite = true, true, cmp.Or(l.firstWrite, name)
	case edge.Field_Names:
	default:
		writes, reads := f.access(name)
		if writes {
			l.firstWrite = cmp.Or(l.firstWrite, name)
		}
		l.read = l.read || reads
		l.handedOn = l.handedOn || f.handsOn(name)
		l.kept = l.kept || f.keeps(name)
	}
}

func (f *finder) readAssignment(name *ast.Ident, l *local) {
	value := f.ValueOf(name)
	l.source = cmp.Or(l.source, value)
	switch {
	case value == nil:
	case f.AssignedTo(value) == nil: // it has several results
		l.foreign = true
	default:
		origin := f.origin(value)
		l.emptied = l.emptied || f.Emptied(value)
		l.foreign = l.foreign || !f.isNew(origin) && f.local(origin) != l
	}
}

// access reports whether a use of a slice writes its elements, and whether it reads them.
func (f *finder) access(use ast.Expr) (writes, reads bool) {
	c := f.Cursor(f.outermost(use))
	switch role, index := c.ParentEdge(); role {
	case edge.SliceExpr_X:
		return f.access(c.Parent().Node().(ast.Expr))
	case edge.IndexExpr_X:
		return elementAccess(c.Parent())
	case edge.CallExpr_Args:
		call := c.Parent().Node().(*ast.CallExpr)
		switch name := f.Callee(call); {
		case name == "len" || name == "cap":
			return false, false
		case index == 0 && (name == "copy" || name == "clear"):
			return true, false
		}
		return index == 0 && f.worksInPlace(call) || f.writesArgument(call, index), true
	case edge.SelectorExpr_X:
		call, ok := c.Parent().Parent().Node().(*ast.CallExpr)
		return ok && call.Fun == c.Parent().Node() && f.writesArgument(call, receiver), true
	}
	return false, true
}

func elementAccess(c inspector.Cursor) (writes, reads bool) {
	for c.ParentEdgeKind() == edge.SelectorExpr_X {
		c = c.Parent()
	}
	switch c.ParentEdgeKind() {
	case edge.AssignStmt_Lhs:
		return true, c.Parent().Node().(*ast.AssignStmt).Tok != token.ASSIGN
	case edge.IncDecStmt_X:
		return true, true
	}
	return false, true
}

func (f *finder) handsOn(use ast.Expr) bool {
	switch c := f.Cursor(f.outermost(use)); c.ParentEdgeKind() {
	case edge.CallExpr_Args:
		call := c.Parent().Node().(*ast.CallExpr)
		return f.Calls(call, "append") || f.mayKeep(call) || f.worksInPlace(call)
	case edge.AssignStmt_Rhs, edge.ValueSpec_Values, edge.CompositeLit_Elts, edge.KeyValueExpr_Value, edge.SendStmt_Value, edge.ReturnStmt_Results:
		return true
	}
	return false
}

func (f *finder) keeps(use ast.Expr) bool {
	if target := f.AssignedTo(use); target != nil {
		return f.local(target) == nil
	}
	role, index := f.Cursor(use).ParentEdge()
	return role != edge.ReturnStmt_Results && f.handsOn(use) && (role != edge.CallExpr_Args || index > 0 || f.mayKeep(f.Parent(use).(*ast.CallExpr)))
}

// isOwn reports whether e is, or is cut from, a variable that only ever holds
// arrays that its own function made.
func (f *finder) isOwn(e ast.Expr) bool {
	l := f.local(f.origin(e))
	return l != nil && !l.foreign && !l.captured && f.IsSlice(l.name)
}
