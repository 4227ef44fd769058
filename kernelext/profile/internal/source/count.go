package source

import (
	"go/ast"
	"go/token"
	"slices"
)

// counter works out the [Amount] that statements add to a variable.
type counter struct {
	*File
	v      *Variable
	failed bool
	// shared is set if the variable can be seen after its function returns.
	shared bool
	// guarded is set past a condition, an exit or a call, any of which may be
	// what makes an expression safe to read.
	guarded bool
}

func (c *counter) fail() Amount {
	c.failed = true
	return Amount{}
}

func (c *counter) list(stmts []ast.Stmt) Amount {
	sum, skippable := constantAmount(0), false
	for _, s := range stmts {
		a := c.statement(s)
		if skippable {
			a = a.maybe()
		}
		if sum.Loop != nil && a.Loop != nil {
			return c.fail()
		}
		sum, skippable = sum.plus(a), skippable || c.exits(s, true)
	}
	return sum
}

func (c *counter) statement(s ast.Stmt) Amount {
	writes := c.v.within(c.File, s)
	if len(writes) == 0 {
		c.guarded = c.guarded || c.exits(s, false) || contains(s, func(n ast.Node) bool { _, ok := n.(*ast.CallExpr); return ok })
		return constantAmount(0)
	}
	switch s := s.(type) {
	case *ast.AssignStmt, *ast.ExprStmt, *ast.ReturnStmt:
		sum := constantAmount(0)
		for _, w := range writes {
			if contains(s, func(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok && holds(n, w.Call.Pos()) }) {
				return c.fail()
			}
			sum = sum.plus(c.write(w))
		}
		return sum
	case *ast.BlockStmt:
		return c.list(s.List)
	case *ast.LabeledStmt:
		return c.statement(s.Stmt)
	case *ast.IfStmt:
		first := c.statement(s.Init)
		c.guarded = true
		return first.plus(c.statement(s.Body).or(c.statement(s.Else)))
	case *ast.SwitchStmt:
		return c.cases(s.Body)
	case *ast.TypeSwitchStmt:
		return c.cases(s.Body)
	case *ast.RangeStmt:
		return c.loop(s, s.Body, c.rounds(s.X))
	case *ast.ForStmt:
		return c.loop(s, s.Body, c.counted(s))
	}
	return c.fail()
}

func (c *counter) write(w *Write) Amount {
	switch {
	case w.Unsized:
		return c.fail()
	case w.Spread != nil:
		return c.length(w.Spread)
	}
	return constantAmount(w.Count)
}

func (c *counter) cases(body *ast.BlockStmt) Amount {
	c.guarded = true
	var either Amount
	complete := false
	for i, s := range body.List {
		clause := s.(*ast.CaseClause)
		if a := c.list(clause.Body); i == 0 {
			either = a
		} else {
			either = either.or(a)
		}
		complete = complete || clause.List == nil
	}
	if !complete {
		return either.maybe()
	}
	return either
}

func (c *counter) loop(s ast.Stmt, body *ast.BlockStmt, rounds Amount) Amount {
	each := c.list(body.List)
	if c.failed || each.Loop != nil {
		return c.fail()
	}
	if c.exits(body, true) {
		each.Exact, each.Certain = false, each.always
	}
	if len(rounds.Signed) > 0 && c.exits(body, false) {
		return c.fail() // the count may come from input that the loop is about to reject
	}
	ranged, _ := s.(*ast.RangeStmt)
	if slices.ContainsFunc(each.factors(), func(f factor) bool { return c.declaredIn(f.expr, s) }) {
		return c.summed(ranged, rounds, each)
	}
	if slices.ContainsFunc(each.factors(), func(f factor) bool { return f.risky }) {
		return c.fail() // with no rounds it would not have been read
	}
	return each.times(rounds)
}

// summed is the amount of a loop whose rounds differ, so that it must be run twice.
func (c *counter) summed(s *ast.RangeStmt, rounds, each Amount) Amount {
	if s == nil || s.Tok != token.DEFINE || len(rounds.Signed)+len(each.Signed) > 0 ||
		slices.ContainsFunc(each.factors(), func(f factor) bool { return c.declaredIn(f.expr, s.Body) }) {
		return c.fail()
	}
	return Amount{Loop: s, Each: &each, Exact: each.Exact, Certain: each.Certain}
}

// exits reports whether s may skip what follows it. With seen, a return after
// which nobody sees the variable does not count.
func (c *counter) exits(s ast.Stmt, seen bool) bool {
	return contains(s, func(n ast.Node) bool {
		if ret, ok := n.(*ast.ReturnStmt); ok {
			return !seen || c.shared || c.mentions(ret, c.v.Local)
		}
		_, branches := n.(*ast.BranchStmt)
		return branches
	})
}
