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
	firstUse, firstWrite *inspector.Cursor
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
		v, ok := f.Info.Defs[name].(*types.Var)
		if owner := f.Enclosing(c.Node(), syntax.IsFunc); ok && owner != nil && !v.IsField() && !syntax.IsBlank(name) {
			f.locals[v] = f.declared(c, v, owner)
		}
		if l := f.local(name); l != nil {
			l.captured = l.captured || f.Enclosing(c.Node(), syntax.IsFunc) != l.owner
			if f.readUse(c, l); name != l.name {
				l.firstUse = cmp.Or(l.firstUse, &c)
			}
		}
	}
}

func (f *finder) declared(c inspector.Cursor, v *types.Var, owner ast.Node) *local {
	l := &local{name: c.Node().(*ast.Ident), owner: owner, result: v.Kind() == types.ResultVar}
	l.foreign = v.Kind() == types.ParamVar || v.Kind() == types.RecvVar
	if l.foreign {
		l.body = f.FuncOf(owner).Body
	}
	return l
}

func (f *finder) readUse(c inspector.Cursor, l *local) {
	switch role, index := c.ParentEdge(); role {
	case edge.AssignStmt_Lhs:
		f.readAssignment(l, c.Parent().Node().(*ast.AssignStmt).Rhs, len(c.Parent().Node().(*ast.AssignStmt).Lhs), index)
	case edge.ValueSpec_Names:
		spec := c.Parent().Node().(*ast.ValueSpec)
		f.readAssignment(l, spec.Values, len(spec.Names), index)
	case edge.RangeStmt_Key, edge.RangeStmt_Value:
		loop := c.Parent().Node().(*ast.RangeStmt)
		if l.foreign = true; c.Node() == l.name {
			l.body, l.source = loop.Body, loop.X
		}
	case edge.UnaryExpr_X: // whoever has its address can do anything
		l.foreign, l.read, l.firstWrite = true, true, cmp.Or(l.firstWrite, &c)
	case edge.Field_Names:
	default:
		writes, reads := f.access(c)
		if writes && l.firstWrite == nil {
			l.firstWrite = &c
		}
		l.read = l.read || reads
		l.handedOn = l.handedOn || f.handsOn(c)
		l.kept = l.kept || f.keeps(c)
	}
}

func (f *finder) readAssignment(l *local, values []ast.Expr, targets, index int) {
	if len(values) > 0 && l.source == nil {
		l.source = values[min(index, len(values)-1)]
	}
	switch {
	case len(values) == 0:
	case len(values) != targets:
		l.foreign = true
	default:
		origin := f.origin(values[index])
		l.emptied = l.emptied || f.Emptied(values[index])
		l.foreign = l.foreign || !f.isNew(origin) && f.local(origin) != l
	}
}

// access reports whether a use of a slice writes its elements, and whether it reads them.
func (f *finder) access(c inspector.Cursor) (writes, reads bool) {
	for c = f.outermost(c); c.ParentEdgeKind() == edge.SliceExpr_X; {
		c = f.outermost(c.Parent())
	}
	switch role, index := c.ParentEdge(); role {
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

func (f *finder) handsOn(c inspector.Cursor) bool {
	switch c = f.outermost(c); c.ParentEdgeKind() {
	case edge.CallExpr_Args:
		call := c.Parent().Node().(*ast.CallExpr)
		return f.Calls(call, "append") || f.mayKeep(call) || f.worksInPlace(call)
	case edge.AssignStmt_Rhs, edge.ValueSpec_Values, edge.CompositeLit_Elts, edge.KeyValueExpr_Value, edge.SendStmt_Value, edge.ReturnStmt_Results:
		return true
	}
	return false
}

func (f *finder) keeps(c inspector.Cursor) bool {
	if target := f.assignedTo(c); target != nil {
		return f.local(target) == nil
	}
	role := c.ParentEdgeKind()
	return role != edge.ReturnStmt_Results && f.handsOn(c) && (role != edge.CallExpr_Args || c.ParentEdgeIndex() > 0 || f.mayKeep(c.Parent().Node().(*ast.CallExpr)))
}

// isOwn reports whether e is, or is cut from, a variable that only ever holds
// arrays that its own function made.
func (f *finder) isOwn(e ast.Expr) bool {
	l := f.local(f.origin(e))
	return l != nil && !l.foreign && !l.captured && syntax.SliceOf(f.Info.TypeOf(l.name)) != nil
}
