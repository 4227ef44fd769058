package cure

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file finds the sites whose cure is a statement of its own.

// reordersInPlace reports whether c is the argument of a call like sort.Ints(s),
// which has no result: cloning the argument would only undo the call.
func (f *finder) reordersInPlace(c inspector.Cursor) bool {
	_, isStatement := f.outermost(c).Parent().Parent().Node().(*ast.ExprStmt)
	return isStatement
}

func (f *finder) reorderSite(c inspector.Cursor, e ast.Expr) {
	statement := f.outermost(c).Parent().Parent()
	if _, isCall := e.(*ast.CallExpr); isCall {
		return
	}
	if e = f.origin(e); f.InList(statement.Node()) && f.Repeatable(e) && f.IsSlice(e) && f.Info.Types[e].Assignable() && !f.isOwn(e) {
		f.add(statement, InPlace, e).before = statement.Node().(ast.Stmt)
	}
}

// borrowedAmongResults finds record in "record, err := r.Read()".
func (f *finder) borrowedAmongResults(c inspector.Cursor, call *ast.CallExpr) {
	assign, ok := c.Parent().Node().(*ast.AssignStmt)
	if !ok || len(assign.Lhs) < 2 || len(assign.Rhs) > 1 || !f.InList(c.Parent().Node()) || !f.lends(call) {
		return
	}
	for _, target := range assign.Lhs {
		if !syntax.IsBlank(target) && f.Repeatable(target) && syntax.SliceOf(f.Info.TypeOf(target)) != nil {
			f.add(c.Parent(), Borrowed, target).after = assign
		}
	}
}

// lookedUp finds s in "s, ok := m[key]" and "s, ok := v.([]byte)", also at the head of an if.
func (f *finder) lookedUp(c inspector.Cursor, assign *ast.AssignStmt) {
	target := assign.Lhs[0]
	if len(assign.Lhs) != 2 || len(assign.Rhs) != 1 || syntax.Is[*ast.CallExpr](assign.Rhs[0]) || f.local(target) == nil || !f.IsSlice(target) {
		return
	}
	if branch, ok := f.Parent(assign).(*ast.IfStmt); ok && len(branch.Body.List) > 0 {
		f.add(c, Stored, target).before = branch.Body.List[0]
	} else if f.InList(assign) {
		f.add(c, Stored, target).after = assign
	}
}

// writtenParameter adds a site ahead of the first write to a parameter that is
// also read. One that is only written is there to be filled.
func (f *finder) writtenParameter(v *local) {
	if v.body == nil || !v.read || syntax.SliceOf(f.Info.TypeOf(v.name)) == nil {
		return
	}
	if c, ok := f.statementOf(v, v.firstWrite); ok && !f.hasSiteBefore(c.Node().(ast.Stmt), v.name) {
		f.add(c, Written, v.name).before = c.Node().(ast.Stmt)
	}
}

// statementOf returns the outermost statement around a use of a parameter.
func (f *finder) statementOf(v *local, use *inspector.Cursor) (inspector.Cursor, bool) {
	if use != nil {
		for c := range use.Enclosing() {
			if c.Parent().Node() == v.body {
				return c, f.LookUp(v.name.Name, c.Node().Pos()) == f.Info.Defs[v.name]
			}
		}
	}
	return inspector.Cursor{}, false
}

func (f *finder) hasSiteBefore(statement ast.Stmt, name *ast.Ident) bool {
	return slices.ContainsFunc(f.sites, func(s *Site) bool { return s.before == statement && s.Slice() == name.Name })
}
