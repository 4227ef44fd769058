package room

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
)

// rounds is how often a loop runs at most. Its text is "" if the code does not tell.
type rounds struct {
	text      string
	of        ast.Expr // what the loop reads as it begins
	signed    bool     // it may be negative
	unbounded bool     // it is a number that may be far more than fits in memory
	fewer     bool     // the loop may run less often
}

// A constant number of rounds up to this one is as harmless as a length.
const fewRounds = 4096

func roundsOf(f *sliceindex.File, loop ast.Stmt) (rounds, *ast.BlockStmt) {
	s, ok := loop.(*ast.RangeStmt)
	if !ok {
		return counted(f, loop.(*ast.ForStmt)), loop.(*ast.ForStmt).Body
	}
	n := rounds{text: "len(" + f.Text(s.X) + ")", of: s.X}
	switch f.Underlying(s.X).(type) {
	case *types.Slice, *types.Array:
	case *types.Map: // entries may be deleted on the way
		n.fewer = f.CallsOwn(s.Body) || syntax.Contains(s.Body, func(n ast.Node) bool {
			argument, ok := n.(ast.Expr)
			return ok && syntax.Is[*types.Map](f.Underlying(argument)) && syntax.Is[*ast.CallExpr](f.Parent(n))
		})
	default:
		if n.fewer = true; !f.IsString(s.X) {
			n = number(f, s.X)
		}
	}
	return n, s.Body
}

// counted knows only for i := 0; i < n; i++.
func counted(f *sliceindex.File, s *ast.ForStmt) rounds {
	init, _ := s.Init.(*ast.AssignStmt)
	cond, _ := s.Cond.(*ast.BinaryExpr)
	post, _ := s.Post.(*ast.IncDecStmt)
	if init == nil || cond == nil || post == nil {
		return rounds{}
	}
	startsAtZero := init.Tok == token.DEFINE && len(init.Lhs) == 1 && f.IsZero(init.Rhs[0])
	countsUp := cond.Op == token.LSS && post.Tok == token.INC && f.Same(init.Lhs[0], cond.X) && f.Same(cond.X, post.X)
	if !startsAtZero || !countsUp || f.UsesOwn(cond.Y, s) {
		return rounds{}
	}
	n := number(f, cond.Y)
	n.fewer = f.UsesObject(cond, func(o types.Object) bool { return mayChange(f, o, s.Body) })
	return n
}

func number(f *sliceindex.File, e ast.Expr) rounds {
	n := rounds{text: f.Text(e), of: e}
	constant, isConstant := f.Constant(e)
	switch {
	case !types.Identical(types.Default(f.Info.TypeOf(e)), types.Typ[types.Int]) || syntax.Is[*ast.BinaryExpr](e):
		return rounds{}
	case isConstant:
		n.signed, n.unbounded = constant < 0, constant > fewRounds
	case !f.Calls(e, "len") || syntax.Is[*types.Chan](f.Underlying(e.(*ast.CallExpr).Args[0])):
		n.signed, n.unbounded = true, true
	}
	return n
}

// mayChange reports whether a loop's body may give a variable or a field another value.
func mayChange(f *sliceindex.File, o types.Object, body ast.Node) bool {
	v, ok := o.(*types.Var)
	if !ok {
		return false
	}
	isShared := v.IsField() || v.Kind() == types.PackageVar || syntax.Is[*types.Map](v.Type().Underlying())
	callsOut := syntax.Contains(body, func(n ast.Node) bool {
		return syntax.IsFuncCall(f.Info, n) || f.Calls(n, "delete", "clear")
	})
	return isShared && callsOut || slices.ContainsFunc(f.Mentions(v), func(use ast.Expr) bool {
		isCaptured := !isShared && f.FuncAt(use) != f.FuncAt(body)
		return isCaptured || f.Addressed(f.Parent(use)) == use || f.IsWritten(use) && syntax.Within(body, use.Pos())
	})
}
