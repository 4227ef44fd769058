package cure

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file finds the sites whose fix is a statement of its own.

// reorderSite is for the argument of a call like sort.Ints(s), which has no result:
// cloning the argument would only undo the call.
func (f *finder) reorderSite(argument ast.Expr) {
	if syntax.Is[*ast.CallExpr](argument) {
		return
	}
	statement, e := f.StatementOf(argument).(ast.Stmt), f.Origin(argument)
	if f.InList(statement) && f.Repeatable(e) && f.IsSlice(e) && f.Info.Types[e].Assignable() && !f.isOwn(e) {
		f.add(statement, InPlace, e).before = statement
	}
}

// borrowedAmongResults finds record in "record, err := r.Read()".
func (f *finder) borrowedAmongResults(call *ast.CallExpr) {
	assign, ok := f.Parent(call).(*ast.AssignStmt)
	if !ok || len(assign.Lhs) < 2 || len(assign.Rhs) > 1 || !f.InList(assign) || !f.lends(call) {
		return
	}
	for _, target := range assign.Lhs {
		if !syntax.IsBlank(target) && f.Repeatable(target) && f.IsSlice(target) {
			f.add(assign, Borrowed, target).after = assign
		}
	}
}

// lookedUp finds s in "s, ok := m[key]" and "s, ok := v.([]byte)", also at the head of an if.
func (f *finder) lookedUp(assign *ast.AssignStmt) {
	target := assign.Lhs[0]
	if len(assign.Lhs) != 2 || len(assign.Rhs) != 1 || syntax.Is[*ast.CallExpr](assign.Rhs[0]) ||
		f.local(target) == nil || !f.IsSlice(target) {
		return
	}
	if branch, ok := f.Parent(assign).(*ast.IfStmt); ok && len(branch.Body.List) > 0 {
		f.add(assign, Stored, target).before = branch.Body.List[0]
	} else if f.InList(assign) {
		f.add(assign, Stored, target).after = assign
	}
}

// writtenParameter adds a site ahead of the first write to a parameter that is
// also read. One that is only written is there to be filled.
func (f *finder) writtenParameter(v *types.Var) {
	statement := f.statementAround(v, f.firstUse(v, f.writes))
	isThere := func(s *Site) bool { return s.before == statement && s.Slice() == v.Name() }
	if statement != nil && syntax.SliceOf(v.Type()) != nil && f.hasUse(v, f.reads) &&
		!slices.ContainsFunc(f.sites, isThere) {
		f.add(statement, Written, f.Declaration(v)).before = statement
	}
}

// statementAround returns the outermost statement around a use of a parameter. It is
// nil if there is no use, or if the name means something else ahead of that statement.
func (f *finder) statementAround(v *types.Var, use ast.Expr) ast.Stmt {
	for _, statement := range f.scopeOf(v).List {
		if use != nil && syntax.Within(statement, use.Pos()) && f.LookUp(v.Name(), statement.Pos()) == v {
			return statement
		}
	}
	return nil
}
