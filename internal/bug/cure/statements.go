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

// amongResults finds s in "s, err := r.Read()", "s, ok := m[key]" and "s, ok := v.([]byte)", also at the head of an if.
func (f *finder) amongResults(assign *ast.AssignStmt) {
	kind, value := Stored, assign.Rhs[0]
	if syntax.Is[*ast.CallExpr](value) {
		kind = Borrowed
	}
	if len(assign.Lhs) == len(assign.Rhs) || kind == Borrowed && !f.lends(value) {
		return
	}
	for _, target := range assign.Lhs {
		branch, _ := f.Parent(assign).(*ast.IfStmt)
		switch {
		case syntax.IsBlank(target) || !f.Repeatable(target) || !f.IsSlice(target):
		case f.InList(assign):
			f.add(assign, kind, target).after = assign
		case branch != nil && len(branch.Body.List) > 0:
			f.add(assign, kind, target).before = branch.Body.List[0]
		}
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
