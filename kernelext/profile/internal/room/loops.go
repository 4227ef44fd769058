package room

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
)

// rounds is how often a loop runs at most.
type rounds struct {
	constant int64
	of       ast.Expr // what the loop reads as it begins, or nil for a constant
	text     string
	signed   bool // it is a number, and not a length
	fewer    bool // the loop may run somewhat less often, as over the runes of a string
	// mayBeNone is set if there may be no round though the count is above 0, and unsure if far fewer.
	mayBeNone, unsure bool
}

func bodyOf(loop ast.Stmt) *ast.BlockStmt {
	if s, ok := loop.(*ast.RangeStmt); ok {
		return s.Body
	}
	return loop.(*ast.ForStmt).Body
}

func roundsOf(f *sliceindex.File, loop ast.Stmt) (rounds, bool) {
	s, ok := loop.(*ast.RangeStmt)
	if !ok {
		return counted(f, loop.(*ast.ForStmt))
	}
	length := rounds{of: s.X, text: "len(" + f.Text(s.X) + ")"}
	switch t := f.Underlying(s.X).(type) {
	case *types.Array:
		return rounds{constant: t.Len()}, true
	case *types.Slice, *types.Map:
		return length, true
	case *types.Basic:
		if length.fewer = true; t.Info()&types.IsString != 0 {
			return length, true
		}
		return number(f, s.X)
	}
	return rounds{}, false
}

// counted knows `for i := 0; i < n; i++`, the same from 1, and the same backwards.
func counted(f *sliceindex.File, s *ast.ForStmt) (rounds, bool) {
	init, _ := s.Init.(*ast.AssignStmt)
	cond, _ := s.Cond.(*ast.BinaryExpr)
	post, _ := s.Post.(*ast.IncDecStmt)
	if init == nil || cond == nil || post == nil || init.Tok != token.DEFINE || len(init.Lhs) != 1 || !f.Same(init.Lhs[0], cond.X) || !f.Same(cond.X, post.X) {
		return rounds{}, false
	}
	i, limit := f.Named(cond.X), cond.Y
	shape := f.Text(init.Rhs[0]) + " " + cond.Op.String() + " " + post.Tok.String()
	if last, ok := init.Rhs[0].(*ast.BinaryExpr); ok && last.Op == token.SUB && f.Text(last.Y) == "1" && f.IsZero(cond.Y) {
		limit, shape = last.X, "n-1 "+cond.Op.String()+" "+post.Tok.String()
	}
	n, ok := number(f, limit)
	switch shape {
	case "0 < ++", "1 <= ++", "n-1 >= --":
	case "1 < ++":
		n.fewer, n.mayBeNone = true, true
	default:
		return n, false
	}
	// The condition is evaluated anew in each round.
	changes := func(v *types.Var) bool { return v != nil && assignedIn(f, v, s.Body) }
	n.unsure = !isPrivate(f, i) || changes(i) || n.of != nil && changes(f.RootVar(n.of))
	return n, ok && !f.UsesObject(limit, func(o types.Object) bool { return o == i })
}

func number(f *sliceindex.File, e ast.Expr) (rounds, bool) {
	if n, ok := f.Constant(e); ok {
		return rounds{constant: max(n, 0)}, n <= math.MaxInt32
	}
	if f.Calls(e, "len") {
		of := e.(*ast.CallExpr).Args[0]
		return rounds{of: of, text: f.Text(e)}, !syntax.Is[*types.Chan](f.Underlying(of))
	}
	return rounds{of: e, text: f.Text(e), signed: true}, types.Identical(f.Info.TypeOf(e), types.Typ[types.Int])
}

// jumpsOut reports whether a statement may pass over what follows it, and stay in its function.
func jumpsOut(f *sliceindex.File, s ast.Stmt) bool {
	return hasJump(f, s, func(_ *ast.BranchStmt, target ast.Node) bool {
		return target == nil || !syntax.Within(s, target.Pos())
	})
}

// breaksOff reports whether a loop may end before its last round, and stay in its function.
func breaksOff(f *sliceindex.File, loop ast.Stmt) bool {
	return hasJump(f, loop, func(jump *ast.BranchStmt, target ast.Node) bool {
		return target == nil || !syntax.Within(loop, target.Pos()) || target == loop && jump.Tok == token.BREAK
	})
}

// hasJump passes each jump with the statement that it ends or continues: nil for a goto or a fallthrough.
func hasJump(f *sliceindex.File, s ast.Stmt, wanted func(*ast.BranchStmt, ast.Node) bool) bool {
	return syntax.Contains(s, func(n ast.Node) bool {
		jump, ok := n.(*ast.BranchStmt)
		return ok && wanted(jump, f.Enclosing(jump, func(outer ast.Node) bool {
			label, _ := f.Parent(outer).(*ast.LabeledStmt)
			switch {
			case jump.Tok == token.GOTO || jump.Tok == token.FALLTHROUGH:
				return false
			case jump.Label != nil:
				return label != nil && label.Label.Name == jump.Label.Name
			}
			choice := syntax.Is[*ast.SwitchStmt](outer) || syntax.Is[*ast.TypeSwitchStmt](outer) || syntax.Is[*ast.SelectStmt](outer)
			return syntax.IsLoop(outer) || choice && jump.Tok == token.BREAK
		}))
	})
}

func givesUp(f *sliceindex.File, body ast.Node) bool {
	return syntax.Contains(body, func(n ast.Node) bool { return syntax.Is[*ast.ReturnStmt](n) || f.Calls(n, "panic") })
}
