package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
)

// rounds returns how often a range over e runs.
func (c *counter) rounds(e ast.Expr) Amount {
	switch t := underlying(c.Info.TypeOf(e)).(type) {
	case *types.Array:
		return constantAmount(t.Len())
	case *types.Slice, *types.Map:
		return c.length(e)
	case *types.Basic:
		if !load.IsString(t) {
			return c.number(e)
		}
		bytes := c.length(e)
		bytes.Exact = false
		return bytes
	}
	if elemOf(c.Info.TypeOf(e)) != nil {
		return c.length(e)
	}
	return c.fail()
}

// counted returns the n of `for i := 0; i < n; i++` and its close kin.
func (c *counter) counted(s *ast.ForStmt) Amount {
	init, _ := s.Init.(*ast.AssignStmt)
	cond, _ := s.Cond.(*ast.BinaryExpr)
	post, _ := s.Post.(*ast.IncDecStmt)
	if init == nil || cond == nil || post == nil || len(init.Lhs) != 1 || c.key(init.Lhs[0]) == "" ||
		c.key(init.Lhs[0]) != c.key(cond.X) || c.key(cond.X) != c.key(post.X) {
		return c.fail()
	}
	limit := cond.Y
	from, known := c.constant(init.Rhs[0])
	exact := from == 0 && cond.Op == token.LSS || from == 1 && cond.Op == token.LEQ
	ok := known && post.Tok == token.INC && (exact || from == 1 && cond.Op == token.LSS)
	if last, minus := init.Rhs[0].(*ast.BinaryExpr); minus && last.Op == token.SUB && post.Tok == token.DEC {
		exact, limit, ok = true, last.X, c.Text(last.Y) == "1" && cond.Op == token.GEQ && c.Text(cond.Y) == "0"
	}
	if !ok {
		return c.fail()
	}
	rounds := c.number(limit)
	if !exact {
		rounds = rounds.maybe()
	}
	rounds.Exact = rounds.Exact && !c.assignedIn(cond.X, s.Body)
	return rounds
}

func (c *counter) number(e ast.Expr) Amount {
	if n, ok := c.constant(e); ok {
		if _, literal := e.(*ast.BasicLit); literal || n <= 0 {
			return constantAmount(max(n, 0))
		}
	}
	call, _ := e.(*ast.CallExpr)
	if call != nil && c.calleeName(call) == "len" && c.Info.Types[call.Fun].IsBuiltin() {
		return c.length(call.Args[0])
	}
	if !types.AssignableTo(c.Info.TypeOf(e), types.Typ[types.Int]) {
		return c.fail()
	}
	read := e
	if call != nil && len(call.Args) == 0 && isCountMethod(c.calleeName(call)) {
		read = call.Fun
	}
	a := c.factor(c.Text(e), read, call != nil)
	if c.Info.Types[e].Value == nil {
		a.Signed = []string{c.Text(e)}
	}
	return a
}

func isCountMethod(name string) bool { return name == "Len" || strings.HasPrefix(name, "Num") }

func (c *counter) length(e ast.Expr) Amount {
	if conversion, ok := e.(*ast.CallExpr); ok && c.Info.Types[conversion.Fun].IsType() && load.IsString(c.Info.TypeOf(conversion.Args[0])) &&
		c.Text(conversion.Fun) == "[]byte" {
		e = conversion.Args[0]
	}
	return c.factor("len("+c.Text(e)+")", e, false)
}

func (c *counter) factor(text string, e ast.Expr, calls bool) Amount {
	f := factor{text, e, calls || !c.harmless(e)}
	if !c.Pure(e) || f.risky && c.guarded {
		return c.fail()
	}
	return Amount{terms: []term{{1, []factor{f}}}, Exact: true, Certain: true}
}
