package cure

import (
	"go/ast"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file finds the sites whose cure is a statement of its own.

// reorderSite is for the argument of a call like sort.Ints(s), which has no result:
// cloning the argument would only undo the call.
func (f *finder) reorderSite(argument ast.Expr) {
	if syntax.Is[*ast.CallExpr](argument) {
		return
	}
	statement, e := f.StatementOf(argument).(ast.Stmt), f.origin(argument)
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
	if len(assign.Lhs) != 2 || len(assign.Rhs) != 1 || syntax.Is[*ast.CallExpr](assign.Rhs[0]) || f.local(target) == nil || !f.IsSlice(target) {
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
func (f *finder) writtenParameter(v *local) {
	if v.body == nil || !v.read || !f.IsSlice(v.name) {
		return
	}
	if statement := f.statementAround(v, v.firstWrite); statement != nil && !f.hasSiteBefore(statement, v.name) {
		f.add(statement, Written, v.name).before = statement
	}
}

// statementAround returns the outermost statement around a use of a parameter. It is
// nil if there is no use, or if the name means something else ahead of that statement.
func (f *finder) statementAround(v *local, use *ast.Ident) ast.Stmt {
	for _, statement := range v.body.List {
		if use != nil && syntax.Within(statement, use.Pos()) && f.LookUp(v.name.Name, statement.Pos()) == f.Info.Defs[v.name] {
			return statement
		}
	}
	return nil
}

func (f *finder) hasSiteBefore(statement ast.Stmt, name *ast.Ident) bool {
	return slices.ContainsFunc(f.sites, func(s *Site) bool { return s.before == statement && s.Slice() == name.Name })
}
