package cure

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// fate returns the kind of site that a slice's place in the code makes it, if any.
func (f *finder) fate(e ast.Expr) Kind {
	e = f.outermost(e)
	if target := f.AssignedTo(e); target != nil {
		return f.fateInVariable(target, e)
	}
	switch role, index := f.Cursor(e).ParentEdge(); role {
	case edge.CompositeLit_Elts, edge.KeyValueExpr_Value, edge.SendStmt_Value:
		return Stored
	case edge.ReturnStmt_Results:
		return Returned
	case edge.RangeStmt_X:
		if loop := f.Parent(e).(*ast.RangeStmt); loop.Value != nil && f.changesItsSlice(loop) {
			return Ranged
		}
	case edge.CallExpr_Args:
		return f.fateAsArgument(f.Parent(e).(*ast.CallExpr), index)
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
	case index == 0 && f.isLibrary(call) && f.Appends(call): // the likes of strconv.AppendInt
		return Append
	case f.mayKeep(call):
		return Passed
	}
	return ""
}

// outlivesCut reports whether a piece may be appended to somewhere else.
func (f *finder) outlivesCut(cut *ast.SliceExpr, fate Kind) bool {
	if target := f.AssignedTo(cut); target != nil {
		shortens := f.goesTo(cut, cut.X) && f.Text(cut.High) != "len("+f.Text(cut.X)+")"
		return !syntax.IsBlank(target) && !shortens && (fate != "" || f.local(target).handedOn)
	}
	return fate == Stored || fate == Returned || fate == Passed
}

// putsBack reports whether e is part of the variable that it is assigned to, as in s = s[1:].
func (f *finder) putsBack(e ast.Expr) bool { return e != f.origin(e) && f.goesTo(e, f.origin(e)) }

// changesItsSlice reports whether a loop assigns to the slice that it ranges over,
// or calls code that can reach that slice.
func (f *finder) changesItsSlice(loop *ast.RangeStmt) bool {
	return syntax.Contains(loop.Body, func(n ast.Node) bool {
		if assign, ok := n.(*ast.AssignStmt); ok {
			return slices.ContainsFunc(assign.Lhs, func(target ast.Expr) bool { return f.Text(target) == f.Text(loop.X) })
		}
		call, ok := n.(*ast.CallExpr)
		return ok && f.local(f.origin(loop.X)) == nil && f.mayKeep(call)
	})
}
