package cure

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// kindAt returns the kind of site that a slice's place in the code makes it, if any.
func (f *finder) kindAt(e ast.Expr) Kind {
	e = f.outermost(e)
	if f.IsStored(e) {
		return Stored
	}
	if target := f.AssignedTo(e); target != nil && !syntax.IsBlank(target) {
		return f.kindInVariable(f.local(target), e)
	}
	switch user := f.Parent(e).(type) {
	case *ast.ReturnStmt:
		return Returned
	case *ast.RangeStmt:
		if user.X == e && user.Value != nil && f.changesItsSlice(user) {
			return Ranged
		}
	case *ast.CallExpr:
		switch i := slices.Index(user.Args, e); {
		case i == 0 && f.worksInPlace(user):
			return InPlace
		case i == 0 && f.isLibrary(user) && f.Appends(user): // the likes of strconv.AppendInt
			return Append
		case i >= 0 && f.mayKeep(user):
			return Passed
		}
	}
	return ""
}

func (f *finder) kindInVariable(v *types.Var, value ast.Expr) Kind {
	switch {
	case f.hasUse(v, f.writes):
		return Written
	case v == nil || f.isCaptured(v):
		return Stored
	case v.Kind() == types.ResultVar:
		return Returned
	case f.Repeatable(value) || f.hasUse(f.source(value), f.writes): // it may change under its new name
		return Stored
	}
	return ""
}

// outlivesCut reports whether a piece may be appended to somewhere else.
func (f *finder) outlivesCut(cut *ast.SliceExpr, kind Kind) bool {
	if target := f.AssignedTo(cut); target != nil {
		shortens := f.FeedsItself(cut, cut.X) && f.Text(cut.High) != "len("+f.Text(cut.X)+")"
		return !shortens && (kind != "" || f.hasUse(f.local(target), f.handsOn))
	}
	return kind == Stored || kind == Returned || kind == Passed
}

// changesItsSlice reports whether a loop assigns to the slice that it ranges over,
// or calls code that can reach that slice.
func (f *finder) changesItsSlice(loop *ast.RangeStmt) bool {
	return syntax.Contains(loop.Body, func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		return f.IsTarget(e) && f.Same(e, loop.X) || f.source(loop.X) == nil && f.mayKeep(n)
	})
}
