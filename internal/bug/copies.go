package bug

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file is what lostAppend and lostWrite share: which variables are copies,
// and what becomes of a change to one.

// copyForm says of what a variable is a copy: "parameter", "receiver", "range", "element", or "" for none.
func (p *Pass) copyForm(v *types.Var) string {
	if v == nil {
		return ""
	}
	name := p.Declaration(v)
	loop, ranges := p.Parent(name).(*ast.RangeStmt)
	switch value := p.ValueOf(name); {
	case v.Kind() == types.ParamVar:
		return "parameter"
	case v.Kind() == types.RecvVar:
		return "receiver"
	case ranges && loop.Value == name && !p.IsString(loop.X):
		return "range"
	case v.Kind() == types.LocalVar && value != nil && p.isLookUp(value):
		return "element"
	}
	return ""
}

// isLookUp reports whether e fetches a value that lives on somewhere else.
func (p *Pass) isLookUp(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.IndexExpr, *ast.SelectorExpr, *ast.StarExpr, *ast.Ident:
		return !p.Info.Types[e].IsNil()
	case *ast.TypeAssertExpr:
		return p.isLookUp(e.X)
	case *ast.CallExpr:
		fn, own := p.Called(e)
		return own && slices.ContainsFunc(p.Returned(fn), func(e ast.Expr) bool { return !syntax.Is[*ast.CallExpr](e) && p.isLookUp(e) })
	}
	return false
}

// fate is the most that becomes of a change to a variable.
type fate int

const (
	unused   fate = iota
	lookedAt      // printed, measured or tested
	used
)

// fateOf follows a change that a statement makes to target.
func (p *Pass) fateOf(target ast.Expr, stmt ast.Node) (most fate) {
	v, reads, recurses := p.StorageOf(target), p.readsAfter(target, stmt), false
	for _, mention := range p.Mentions(v) {
		e, _ := p.Selected(mention)
		switch {
		case p.Addressed(p.Parent(e)) == e && !syntax.Within(stmt, e.Pos()) && p.Receives(e) == nil, p.FuncAt(e) != p.FuncAt(stmt) && p.sortAround(e) == nil:
			return used
		case !slices.Contains(reads, e):
		case p.Receives(e) == v && syntax.Discards(p.StatementOf(e)):
			recurses = true
		case p.onlyLooks(e, 0):
			most = lookedAt
		default:
			return used
		}
	}
	if recurses && slices.ContainsFunc(p.Mentions(v), func(e ast.Expr) bool { return e.Pos() < stmt.Pos() && p.Receives(e) != v || p.onlyLooks(e, 0) }) {
		return used // a path that is passed down to be read, as in backtracking
	}
	return most
}

func (p *Pass) sortAround(e ast.Expr) ast.Node {
	return p.Enclosing(e, func(n ast.Node) bool { return p.Does(n, syntax.Reorders) })
}

// onlyChanges reports whether a use does no more than change the copy further.
func (p *Pass) onlyChanges(e ast.Expr) bool {
	if element, ok := p.Parent(e).(*ast.IndexExpr); ok && element.X == e {
		return p.IsWritten(element)
	}
	stmt, assigns := p.StatementOf(e).(*ast.AssignStmt)
	ownLength := assigns && p.Calls(p.Parent(e), "len") && len(stmt.Lhs) == 1 && p.Same(stmt.Lhs[0], e)
	return p.IsWritten(e) || p.isReassigned(e) || ownLength || p.sortAround(e) != nil || p.Calls(p.Parent(e), "copy") && p.fills(e)
}

// onlyLooks reports whether a use prints or measures a value, or tests it in a function that gives no answer.
func (p *Pass) onlyLooks(e ast.Expr, depth int) bool {
	if param := p.Receives(e); param != nil && depth < 2 && len(p.Mentions(param)) > 0 {
		return !slices.ContainsFunc(p.Mentions(param), func(inner ast.Expr) bool { return !p.onlyLooks(inner, depth+1) })
	}
	switch user := p.Parent(e).(type) {
	case *ast.IndexExpr, *ast.SliceExpr, *ast.SelectorExpr, *ast.BinaryExpr, *ast.UnaryExpr, *ast.ParenExpr:
		return p.onlyLooks(user.(ast.Expr), depth)
	case *ast.IfStmt:
		return !p.answers(p.FuncOf(e))
	case *ast.RangeStmt:
		return !slices.ContainsFunc(user.Body.List, func(stmt ast.Stmt) bool {
			call, ok := stmt.(*ast.ExprStmt)
			return !ok || !p.Prints(call.X)
		})
	case *ast.CallExpr:
		name := p.Callee(user)
		formats := strings.HasPrefix(name, "fmt.Sprint") || p.Calls(user, "strings.Join", "slices.Contains", syntax.Conversion)
		return p.Calls(user, "len", "cap") || p.Prints(user) && !user.Ellipsis.IsValid() && !strings.HasPrefix(name, "fmt.F") || formats && p.onlyLooks(user, depth)
	}
	return false
}

// readsAfter returns the uses that can see what a statement did to target.
func (p *Pass) readsAfter(target ast.Expr, stmt ast.Node) (reads []ast.Expr) {
	v := p.StorageOf(target)
	_, changed := p.Selected(syntax.Root(target))
	last := p.Enclosing(stmt, func(n ast.Node) bool { return syntax.IsFunc(n) || endsItsFunction(n) })
	for _, mention := range p.Mentions(v) {
		if p.FuncAt(mention) == p.FuncAt(stmt) && !syntax.Within(last, mention.Pos()) {
			continue
		}
		if e, path := p.Selected(mention); p.Follows(mention, stmt, v) && probe.Overlap(path, changed) && !p.onlyChanges(e) && !syntax.IsPadding(p.Parent(e)) {
			reads = append(reads, e)
		}
	}
	return reads
}

// endsItsFunction reports whether n is a block that can be left only by a return.
func endsItsFunction(n ast.Node) bool {
	block, ok := n.(*ast.BlockStmt)
	return ok && len(block.List) > 0 && syntax.Is[*ast.ReturnStmt](block.List[len(block.List)-1]) && !syntax.Contains(block, func(n ast.Node) bool { return syntax.Is[*ast.BranchStmt](n) })
}

// writtenBack cures a change to a copy by making it reach the original, where that takes a line or two.
func (p *Pass) writtenBack(v *types.Var, stmt ast.Node) *Cure {
	name := p.Declaration(v)
	switch p.copyForm(v) {
	case "receiver":
		if receiver := p.Parent(name).(*ast.Field).Type; syntax.Is[*types.Struct](p.Underlying(receiver)) {
			return p.edited(receiver, p.wrap(receiver, "*", ""))
		}
	case "element":
		if source := p.ValueOf(name); p.assignable(source) {
			return p.edited(stmt, p.lineAfter(stmt, "%s = %s", p.Text(source), v.Name()))
		}
	case "range":
		return p.writtenToElement(p.Parent(name).(*ast.RangeStmt), stmt)
	}
	return nil
}

func (p *Pass) writtenToElement(loop *ast.RangeStmt, stmt ast.Node) *Cure {
	if !p.Repeatable(loop.X) || loop.Tok != token.DEFINE {
		return nil
	}
	c, element := p.byIndex(loop, stmt)
	c.Edits = append(c.Edits, p.lineAfter(stmt, "%s = %s", element, p.Text(loop.Value)))
	return c
}

// byIndex starts a cure that needs the element of a loop, as s[i], at a node.
func (p *Pass) byIndex(loop *ast.RangeStmt, at ast.Node) (c *Cure, element string) {
	c, key := p.edited(at), p.Text(loop.Key)
	if key == "_" {
		key = p.freeIndex(at.Pos())
		c = p.edited(loop, p.replace(loop.Key.Pos(), loop.Key.End(), key))
	}
	return c, p.operand(loop.X) + "[" + key + "]"
}
