package cure

import (
	"go/ast"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// isReceived reports whether e, in a test, leads back to a call of code that is
// not the test's, or to the parameter of a callback.
func (f *finder) isReceived(e ast.Expr) bool {
	switch e := f.origin(e).(type) {
	case *ast.SelectorExpr:
		return f.isReceived(e.X)
	case *ast.IndexExpr:
		return f.isReceived(e.X)
	case *ast.StarExpr:
		return f.isReceived(e.X)
	case *ast.CallExpr:
		fn := typeutil.Callee(f.Info, e)
		return !f.isNew(e) && (fn == nil || !load.IsTestFile(f.Fset.Position(fn.Pos()).Filename))
	case *ast.Ident:
		v := f.local(e)
		if v == nil {
			return false
		}
		if v.source != nil {
			return v.source.End() <= e.Pos() && f.isReceived(v.source)
		}
		return syntax.Is[*ast.FuncLit](v.owner) && v.body != nil
	}
	return false
}
