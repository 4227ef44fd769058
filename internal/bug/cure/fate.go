package cure

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// fate returns the kind of site that a slice's place in the code makes it, if any.
func (f *finder) fate(c inspector.Cursor) Kind {
	c = f.outermost(c)
	if target := f.assignedTo(c); target != nil {
		return f.fateInVariable(target, c.Node().(ast.Expr))
	}
	switch role, index := c.ParentEdge(); role {
	case edge.CompositeLit_Elts, edge.KeyValueExpr_Value, edge.SendStmt_Value:
		return Stored
	case edge.ReturnStmt_Results:
		return Returned
	case edge.RangeStmt_X:
		if f.changesWhileRanging(c) {
			return Ranged
		}
	case edge.CallExpr_Args:
		return f.fateAsArgument(c.Parent().Node().(*ast.CallExpr), index)
	}
	return ""
}

func (f *finder) fateInVariable(target, value ast.Expr) Kind {
	switch v := f.local(target); {
	case syntax.IsBlank(target):
		return ""
	case v == nil:
		return Stored
	case v.firstWrite != nil:
		return Written
	case v.captured:
		return Stored
	case v.result:
		return Returned
	case f.isSnapshot(value):
		return Stored
	}
	return ""
}

// isSnapshot reports whether a value, once put in a local variable, may change under it.
func (f *finder) isSnapshot(value ast.Expr) bool {
	source := f.local(f.origin(value))
	return f.Repeatable(value) || source != nil && source.firstWrite != nil
}

func (f *finder) fateAsArgument(call *ast.CallExpr, index int) Kind {
	switch {
	case f.Calls(call, "append") && index > 0 && !call.Ellipsis.IsValid():
		return Stored
	case index == 0 && f.worksInPlace(call):
		return InPlace
	case index == 0 && f.appendsForCaller(call):
		return Append
	case f.mayKeep(call):
		return Passed
	}
	return ""
}

// outlivesCut reports whether a piece may be appended to somewhere else.
func (f *finder) outlivesCut(c inspector.Cursor, cut *ast.SliceExpr, fate Kind) bool {
	if target := f.assignedTo(c); target != nil {
		shortens := f.Text(target) == f.Text(cut.X) && f.Text(cut.High) != "len("+f.Text(cut.X)+")"
		return !syntax.IsBlank(target) && !shortens && (fate != "" || f.local(target).handedOn)
	}
	return fate == Stored || fate == Returned || fate == Passed
}

// putsBack reports whether e is part of the variable that it is assigned to, as in s = s[1:].
func (f *finder) putsBack(c inspector.Cursor, e ast.Expr) bool {
	target := f.assignedTo(c)
	return target != nil && f.Text(target) == f.Text(f.origin(e)) && e != f.origin(e)
}

// changesWhileRanging reports whether a loop assigns to the slice whose values it
// takes, or calls code that can reach that slice.
func (f *finder) changesWhileRanging(ranged inspector.Cursor) bool {
	loop, e := ranged.Parent().Node().(*ast.RangeStmt), ranged.Node().(ast.Expr)
	for n := range ast.Preorder(loop.Body) {
		assign, isAssign := n.(*ast.AssignStmt)
		call, isCall := n.(*ast.CallExpr)
		if isAssign && slices.ContainsFunc(assign.Lhs, func(target ast.Expr) bool { return f.Text(target) == f.Text(e) }) ||
			isCall && f.local(f.origin(e)) == nil && f.mayKeep(call) {
			return loop.Value != nil
		}
	}
	return false
}
