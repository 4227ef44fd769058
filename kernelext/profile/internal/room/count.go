package room

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
)

// A round may add this many bytes, or eight elements, and still count as adding a small constant.
const smallRound = 256

// counter adds one statement of a run to an [Amount].
type counter struct {
	*Room
	elemSize  int64
	amount    *Amount
	first     bool // nothing that matters comes before the statement
	skippable bool // a jump may pass over it
}

func (c *counter) statement(s ast.Stmt) bool {
	for syntax.Is[*ast.LabeledStmt](s) {
		s = s.(*ast.LabeledStmt).Stmt
	}
	a := c.amount
	if syntax.IsLoop(s) && len(within(c.Write, s)) > 0 {
		return c.loop(s)
	}
	if w := c.spread(s); w != nil {
		a.certain = a.certain && !c.skippable
		return c.add(term{times: 1, length: "len(" + c.File.Text(w.Spread) + ")", from: w.Call}, w.Spread)
	}
	n, ok := c.listed(s)
	c.Always = c.Always || ok && n.least > 0 && !c.skippable
	a.constant, a.Exact = a.constant+n.most, a.Exact && n.least == n.most
	return ok
}

// add takes a term if what it reads can be read before the run.
func (c *counter) add(t term, reads ast.Expr) bool {
	a := c.amount
	t.steady = c.isSteady(reads)
	if t.signed && !syntax.Within(c.Before, t.from.Pos()) {
		a.inside = false
	}
	if t.limit > 0 && (a.Limit == 0 || t.limit*t.times < a.Limit) {
		a.Limit = t.limit * t.times
	}
	a.terms = append(a.terms, t)
	usesSlice := c.File.UsesObject(reads, func(o types.Object) bool { return o == c.File.Named(c.Target) })
	isLoop := syntax.IsLoop(t.from) // a write may evaluate other things before what it spreads
	return !usesSlice && (t.steady && !t.signed || c.first && isLoop && c.File.Repeatable(reads))
}

func (c *counter) loop(s ast.Stmt) bool {
	a, body := c.amount, bodyOf(s)
	n, known := roundsOf(c.File, s)
	if !known || len(within(c.Write, s)) != len(within(c.Write, body)) {
		return false
	}
	each, ok := c.listed(body)
	if !ok {
		return c.sum(s)
	}
	if each.most == 0 || each.most > max(8, smallRound/c.elemSize) {
		return false
	}
	sure := each.least > 0 && !n.unsure && !breaksOff(c.File, s)
	var limit int64
	switch {
	case !sure || n.signed:
		limit = limitUnsure
	case givesUp(c.File, body):
		limit = limitUnlessReturning
	}
	if limit > 0 {
		limit = 1 << (bits.Len64(uint64(max(limit/c.elemSize/each.most, 1))) - 1)
	}
	starts := each.least > 0 && !n.mayBeNone && !c.skippable
	a.Exact = a.Exact && sure && each.least == each.most && !n.fewer
	if n.of != nil {
		a.certain = a.certain && starts
		return c.add(term{times: each.most, length: n.text, from: s, signed: n.signed, limit: limit}, n.of)
	}
	if limit > 0 && n.constant > limit {
		n.constant, a.Limit = limit, limit*each.most
	}
	a.constant, c.Always = a.constant+n.constant*each.most, c.Always || starts && n.constant > 0
	return true
}

// sum is for a loop that adds a part of each element, and does nothing else. Nothing
// in it waits or writes, so a loop before it reads what it will read.
func (c *counter) sum(s ast.Stmt) bool {
	f := c.File
	loop, ok := s.(*ast.RangeStmt)
	if !ok || loop.Tok != token.DEFINE || !f.IsSlice(loop.X) && !syntax.Is[*types.Map](f.Underlying(loop.X)) {
		return false
	}
	var parts []string
	var each span
	key, value := "_", ""
	for _, s := range loop.Body.List {
		n, ok := c.listed(s)
		w := c.spread(s)
		if !c.onlyWrites(s) || !ok && w == nil {
			return false
		}
		if ok {
			each = span{each.least + n.least, each.most + n.most}
			continue
		}
		switch element := f.Text(owner(f, w.Spread)); {
		case loop.Value != nil && element == f.Text(loop.Value):
			value = ", " + element
		case element == f.Text(loop.X)+"["+f.Text(loop.Key)+"]":
			key = f.Text(loop.Key)
		case !c.isSteady(w.Spread):
			return false
		}
		parts = append(parts, "len("+f.Text(w.Spread)+")")
	}
	if each.most > 0 {
		parts = append(parts, fmt.Sprint(each.most))
	}
	a := c.amount
	a.Exact, a.certain = a.Exact && each.least == each.most, a.certain && !c.skippable && (each.least > 0 || each.most == 0)
	head := strings.TrimPrefix(key+value+" := ", "_ := ") + "range " + f.Text(loop.X)
	return c.first && c.add(term{times: 1, from: s, sum: func(name string) []string {
		return []string{name + " := 0", "for " + head + " {", "\t" + name + " += " + strings.Join(parts, " + "), "}"}
	}}, loop.X)
}

// onlyWrites reports whether a statement has nothing but conditions and writes that call nothing.
func (c *counter) onlyWrites(s ast.Stmt) bool {
	f := c.File
	switch s := s.(type) {
	case nil:
		return true
	case *ast.BlockStmt:
		return !slices.ContainsFunc(s.List, func(s ast.Stmt) bool { return !c.onlyWrites(s) })
	case *ast.IfStmt:
		return s.Init == nil && f.Repeatable(s.Cond) && c.onlyWrites(s.Body) && c.onlyWrites(s.Else)
	}
	w := c.sole(s)
	return w != nil && !slices.ContainsFunc(w.Call.Args, func(e ast.Expr) bool { return !f.Repeatable(e) })
}

// sole returns the write that is all of a statement, or nil.
func (c *counter) sole(s ast.Stmt) *sliceindex.Write {
	writes := within(c.Write, s)
	if len(writes) != 1 || c.File.Parent(writes[0].Call) != s || writes[0].Unsized {
		return nil
	}
	assign, _ := s.(*ast.AssignStmt)
	ret, _ := s.(*ast.ReturnStmt)
	if syntax.Is[*ast.ExprStmt](s) || assign != nil && len(assign.Rhs) == 1 || ret != nil {
		return writes[0]
	}
	return nil
}

func (c *counter) spread(s ast.Stmt) *sliceindex.Write {
	if w := c.sole(s); w != nil && w.Spread != nil {
		return w
	}
	return nil
}

// span is the fewest and the most elements that a statement adds, unless it returns.
type span struct{ least, most int64 }

// listed returns what a statement adds, if that is a constant on every path.
func (c *counter) listed(s ast.Stmt) (n span, ok bool) {
	if s == nil || len(within(c.Write, s)) == 0 {
		return n, true
	}
	switch s := s.(type) {
	case *ast.BlockStmt:
		return c.inTurn(s.List)
	case *ast.IfStmt:
		return c.oneOf(s, []ast.Stmt{s.Body}, []ast.Stmt{s.Else})
	case *ast.SwitchStmt:
		return c.cases(s, s.Body)
	case *ast.TypeSwitchStmt:
		return c.cases(s, s.Body)
	case *ast.ForStmt, *ast.RangeStmt:
		rounds, known := roundsOf(c.File, s)
		each, ok := c.listed(bodyOf(s))
		if rounds.unsure || rounds.fewer || breaksOff(c.File, s) {
			each.least = 0
		}
		return span{each.least * rounds.constant, each.most * rounds.constant}, ok && known && rounds.of == nil && rounds.constant <= smallRound
	}
	w := c.sole(s)
	if w == nil || w.Spread != nil {
		return n, false
	}
	return span{w.Count, w.Count}, true
}

func (c *counter) inTurn(list []ast.Stmt) (sum span, ok bool) {
	skippable := false
	for _, s := range list {
		n, ok := c.listed(s)
		if !ok {
			return sum, false
		}
		if sum.most += n.most; !skippable {
			sum.least += n.least
		}
		skippable = skippable || jumpsOut(c.File, s)
	}
	return sum, true
}

func (c *counter) cases(s ast.Stmt, body *ast.BlockStmt) (span, bool) {
	var branches [][]ast.Stmt
	for _, clause := range body.List {
		branches = append(branches, clause.(*ast.CaseClause).Body)
	}
	if !slices.ContainsFunc(body.List, func(clause ast.Stmt) bool { return clause.(*ast.CaseClause).List == nil }) {
		branches = append(branches, nil)
	}
	return c.oneOf(s, branches...)
}

func (c *counter) oneOf(s ast.Stmt, branches ...[]ast.Stmt) (either span, ok bool) {
	either.least = math.MaxInt64
	for _, branch := range branches {
		n, ok := c.inTurn(branch)
		if !ok {
			return n, false
		}
		either = span{min(either.least, n.least), max(either.most, n.most)}
	}
	inHead := func(w *sliceindex.Write) bool {
		return c.File.Parent(c.File.StatementOf(w.Call)) == s || c.File.StatementOf(w.Call) == s
	}
	return either, !slices.ContainsFunc(within(c.Write, s), inHead)
}
