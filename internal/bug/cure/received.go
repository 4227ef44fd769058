package cure

import (
	"cmp"
	"go/ast"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// isReceived reports whether e, in a test, leads back to a call of code that is
// not the test's, or to the parameter of a callback.
func (f *finder) isReceived(e ast.Expr) bool {
	switch e := f.Origin(e).(type) {
	case *ast.SelectorExpr:
		return f.isReceived(e.X)
	case *ast.IndexExpr:
		return f.isReceived(e.X)
	case *ast.StarExpr:
		return f.isReceived(e.X)
	case *ast.CallExpr:
		fn := typeutil.Callee(f.Info, e)
		return !f.isNew(e) && (fn == nil || !load.IsTestFile(f.Fset.Position(fn.Pos()).Filename))
	}
	v := f.source(e)
	first := cmp.Or(f.Values(v)...)
	if loop, ok := f.Parent(f.Declaration(v)).(*ast.RangeStmt); ok {
		first = loop.X
	}
	if first != nil {
		return first.End() <= e.Pos() && f.isReceived(first)
	}
	return syntax.IsParam(v) && syntax.Is[*ast.FuncLit](f.FuncAt(f.Declaration(v)))
}
