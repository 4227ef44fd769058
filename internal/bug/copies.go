package bug

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/intent"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file is what lostAppend and lostWrite share. A change to a copy is lost if the
// changed value never leaves the copy. It is a finding if nothing reads it at all,
// or if it is read only to report on it.

// copyForm says of what a variable is a copy: "parameter", "receiver", "range", "element", or "" for none.
func (p *Pass) copyForm(v *types.Var) string {
	switch name := p.Declaration(v); {
	case name == nil:
		return ""
	case v.Kind() == types.ParamVar:
		return "parameter"
	case v.Kind() == types.RecvVar:
		return "receiver"
	case p.rangeOf(v) != nil:
		return "range"
	case v.Kind() == types.LocalVar && p.isLookUp(p.ValueOf(name)):
		return "element"
	}
	return ""
}

// rangeOf returns the loop whose value v is, or nil.
func (p *Pass) rangeOf(v *types.Var) *ast.RangeStmt {
	if loop, ok := p.Parent(p.Declaration(v)).(*ast.RangeStmt); ok && loop.Value == p.Declaration(v) &&
		!p.IsString(loop.X) {
		return loop
	}
	return nil
}

// collectionOf returns the slice or map of which v copies an element, by a range or an index, or nil.
func (p *Pass) collectionOf(v *types.Var) ast.Expr {
	if loop := p.rangeOf(v); loop != nil {
		return p.ranged(loop)
	}
	if element, ok := p.ValueOf(p.Declaration(v)).(*ast.IndexExpr); ok {
		return element.X
	}
	return nil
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
		return own && slices.ContainsFunc(p.Returned(fn), func(e ast.Expr) bool {
			return !syntax.Is[*ast.CallExpr](e) && p.isLookUp(e)
		})
	}
	return false
}

// change is a statement that assigns to a copy, or to a part of one.
type change struct {
	*Pass
	stmt   ast.Node
	target ast.Expr
	copy   *types.Var
	reads  []ast.Expr // that can see the change
}

func (p *Pass) changeOf(target ast.Expr, stmt ast.Node) *change {
	c := &change{Pass: p, stmt: stmt, target: target, copy: p.StorageOf(target)}
	_, changed := p.Selected(syntax.Root(target))
	last := p.Enclosing(stmt, func(n ast.Node) bool { return syntax.IsFunc(n) || endsItsFunction(n) })
	for _, mention := range p.Mentions(c.copy) {
		e, path := p.Selected(mention)
		e = p.wrapped(e)
		mayFollow := p.Follows(e, stmt, c.copy) && (p.FuncAt(e) != p.FuncAt(stmt) || syntax.Within(last, e.Pos()))
		isAddressed := p.Addressed(p.Parent(e)) == e && p.Receives(e) == nil && !syntax.Within(stmt, e.Pos())
		needsCut := p.writes(e) && syntax.Is[*ast.SliceExpr](p.ValueOf(target)) // as in s = s[:n]; s[i] = x
		if isAddressed || mayFollow && probe.Overlap(path, changed) && (needsCut || !p.onlyChanges(e)) {
			c.reads = append(c.reads, e)
		}
	}
	return c
}

// endsItsFunction reports whether n is a block that can be left only by a return.
func endsItsFunction(n ast.Node) bool {
	block, ok := n.(*ast.BlockStmt)
	if !ok || len(block.List) == 0 || !syntax.Is[*ast.ReturnStmt](block.List[len(block.List)-1]) {
		return false
	}
	return !syntax.Contains(block, func(n ast.Node) bool { return syntax.Is[*ast.BranchStmt](n) })
}

// onlyChanges reports whether a use does no more than change the copy further, or spell it.
func (p *Pass) onlyChanges(e ast.Expr) bool {
	inSort := p.Enclosing(e, func(n ast.Node) bool { return p.Does(n, syntax.Reorders) }) != nil
	return p.IsWritten(e) || p.fills(e) && !p.Does(p.Parent(e), syntax.Fills) || p.isReassigned(e) || inSort ||
		syntax.IsPadding(p.Parent(e))
}

// allUses reports whether all that the program does with the changed value is wanted, wherever that is passed.
func (c *change) allUses(wanted func(ast.Expr) bool) bool {
	return !slices.ContainsFunc(c.reads, func(read ast.Expr) bool {
		return c.reaches(read, func(use ast.Expr) bool {
			isPassedOn := c.Receives(use) != nil || c.AssignedTo(use) != nil && !c.isStored(use)
			return !isPassedOn && !c.onlyChanges(use) && !wanted(use)
		})
	})
}

func (p *Pass) measures(use ast.Expr) bool { return p.Calls(p.Parent(use), "len", "cap") }

// looks reports whether a use measures or prints a value, or tests it in a function that gives no answer.
func (p *Pass) looks(use ast.Expr) bool {
	stmt := p.StatementOf(use)
	if loop, ok := stmt.(*ast.RangeStmt); ok && len(loop.Body.List) == 1 {
		stmt = loop.Body.List[0]
	}
	call, _ := stmt.(*ast.ExprStmt)
	return p.measures(use) || call != nil && p.Prints(call.X) ||
		syntax.Is[*ast.IfStmt](stmt) && !p.answers(p.FuncOf(use))
}

// staysHere reports whether a use only works something out from the copy, and hands it on to nothing.
func (c *change) staysHere(use ast.Expr) bool {
	user := c.Parent(use)
	isCaptured := c.Named(use) == c.copy && c.FuncAt(use) != c.FuncAt(c.stmt)
	isOutput := c.Does(user, syntax.Streams) ||
		syntax.Discards(c.Parent(user)) && syntax.Is[*ast.CallExpr](user) && !c.Prints(user)
	return !c.isStored(use) && !c.isReturned(use) && c.Addressed(user) != use && !isCaptured && !isOutput
}

// report makes the change a suspect: a finding if it was meant for the original, and else a note.
func (c *change) report(cause Observation, wasForTheOriginal bool) {
	fn := c.FuncOf(c.target)
	s := Suspect{Form: c.copyForm(c.copy), Evidence: Seen, Name: c.Text(c.target),
		Func: fn.Name, Other: c.Declaration(c.copy), Cure: c.writtenBack()}
	if !wasForTheOriginal || intent.Showing.In(fn.Name) && !c.allUses(c.measures) {
		s.Evidence = MayBeMeant
	}
	c.Pass.report(cause, s)
}

// isUpdate reports whether a change to a copy of an element was for the slice: it is only
// looked at, and the new value is never shown or the function has nothing else to give its caller.
func (c *change) isUpdate() bool {
	slice := c.collectionOf(c.copy)
	isShown := !c.allUses(func(use ast.Expr) bool { return c.measures(use) || c.Enclosing(use, c.Prints) == nil })
	isForCaller := syntax.IsParam(c.RootVar(slice)) && !c.answers(c.FuncOf(slice))
	return slice != nil && c.allUses(c.looks) && (!isShown || isForCaller)
}

// originals returns the variables that the callers pass for the copy, and go on to read.
func (c *change) originals() (read []*types.Var) {
	fn := c.FuncOf(c.Declaration(c.copy))
	for _, call := range c.CallsTo(fn) {
		arg := c.passed(call, fn, c.copy)
		if element, ok := arg.(*ast.IndexExpr); ok {
			arg = element.X
		}
		original := c.Named(arg)
		isReadLater := slices.ContainsFunc(c.Mentions(original), func(e ast.Expr) bool {
			return c.Follows(e, call, original) && !syntax.Within(call, e.Pos()) && c.Receives(e) != c.copy &&
				!c.IsTarget(e)
		})
		if isReadLater && original != c.copy &&
			(call.Ellipsis.IsValid() || c.IsSlice(arg) || !c.IsSlice(c.Declaration(c.copy))) {
			read = append(read, original)
		}
	}
	return read
}

// writtenBack makes the change reach the original, where that takes a line or two.
func (c *change) writtenBack() *Cure {
	if field, ok := c.Parent(c.Declaration(c.copy)).(*ast.Field); ok {
		if c.copy.Kind() == types.RecvVar && syntax.Is[*types.Struct](c.Underlying(field.Type)) {
			return c.edited(field, c.wrap(field.Type, "*", ""))
		}
		return nil
	}
	return c.reachingOriginal(c.copy, c.stmt, func(original string) edit.Edit {
		return c.lineAfter(c.stmt, "%s = %s", original, c.copy.Name())
	})
}

// reachingOriginal returns a cure at a node that needs to name what v is a copy of, such as s[i].
// It is nil if that has no name.
func (p *Pass) reachingOriginal(v *types.Var, at ast.Node, write func(original string) edit.Edit) *Cure {
	if source := p.ValueOf(p.Declaration(v)); p.assignable(source) {
		return p.edited(at, write(p.Text(source)))
	}
	loop := p.rangeOf(v)
	if loop == nil || !p.Repeatable(p.ranged(loop)) || loop.Tok != token.DEFINE {
		return nil
	}
	key := p.Text(loop.Key)
	if key == "_" {
		key, at = p.freeIndex(at.Pos()), loop
	}
	return p.edited(at, p.replace(loop.Key.Pos(), loop.Key.End(), key), write(p.operand(p.ranged(loop))+"["+key+"]"))
}
