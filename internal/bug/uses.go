package bug

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file says what one use does with a slice.

// fills reports whether a use gives elements new values: s[i] = x, s[i].n++ or copy(s, t).
func (p *Pass) fills(e ast.Expr) bool {
	switch user := p.Parent(e).(type) {
	case *ast.IndexExpr:
		element := ast.Expr(user)
		for p.isPartOf(element) {
			element = p.Parent(element).(ast.Expr)
		}
		return user.X == e && (p.IsWritten(element) || p.Addressed(p.Parent(element)) == element)
	case *ast.CallExpr:
		return p.Calls(user, "copy", "clear") && user.Args[0] == e || p.Does(user, syntax.Fills)
	}
	return false
}

// isPartOf reports whether a field or an element is taken from e's own memory.
func (p *Pass) isPartOf(e ast.Expr) bool {
	switch user := p.Parent(e).(type) {
	case *ast.SelectorExpr:
		sel := p.Info.Selections[user]
		return sel != nil && sel.Kind() == types.FieldVal && !sel.Indirect()
	case *ast.IndexExpr:
		return user.X == e && syntax.Is[*types.Array](p.Underlying(e))
	}
	return false
}

// sorts reports whether a use is the argument of a library's call that reorders it.
func (p *Pass) sorts(e ast.Expr) bool {
	call, ok := p.user(e).(*ast.CallExpr)
	if ok && (p.Calls(call, syntax.Conversion, "sort.Reverse") ||
		p.Calls(call, "len") && p.Calls(p.Parent(call), "rand.Shuffle")) {
		return p.sorts(call)
	}
	return ok && p.Does(call, syntax.Reorders) && call.Args[0] == p.used(e)
}

// reorders reports whether a use sorts a slice, or hands it to a function that returns nothing and moves its elements.
func (p *Pass) reorders(e ast.Expr) bool {
	moves := func(use ast.Expr) bool {
		element, _ := p.Parent(use).(ast.Expr)
		from, indexed := p.ValueOf(element).(*ast.IndexExpr)
		return p.sorts(use) || indexed && p.Same(from.X, use)
	}
	param := p.Declaration(p.Receives(e))
	return p.sorts(e) || param != nil && !p.answers(p.FuncOf(param)) && p.reaches(param, moves)
}

// writes reports whether a use changes elements.
func (p *Pass) writes(e ast.Expr) bool { return p.fills(e) || p.sorts(e) }

// changes reports whether a use writes, or hands the slice to a function that does.
func (p *Pass) changes(e ast.Expr) bool {
	param := p.Declaration(p.Receives(e))
	return p.writes(e) || param != nil && p.reaches(param, func(use ast.Expr) bool {
		return p.writes(use) && p.FuncAt(use) != p.FuncAt(e)
	})
}

func (p *Pass) indexes(e ast.Expr) bool {
	element, ok := p.Parent(e).(*ast.IndexExpr)
	return ok && element.X == e && !p.Prints(p.Parent(element))
}

// reads reports whether a use depends on the elements: x := s[i], a range with a value, or [Pass.readsWhole].
func (p *Pass) reads(e ast.Expr) bool {
	switch user := p.Parent(e).(type) {
	case *ast.RangeStmt:
		return user.Value != nil && !p.holdsSlices(user.Value)
	case *ast.IndexExpr:
		return !p.fills(e) && !p.IsSlice(user)
	}
	return p.readsWhole(e)
}

// readsWhole reports whether a use hands the value to a library, or out of its function.
func (p *Pass) readsWhole(e ast.Expr) bool {
	switch user := p.Parent(e).(type) {
	case *ast.CallExpr:
		return !p.Calls(user, "", "len", "cap") && !p.writes(e) && !p.isReassigned(e)
	case *ast.ReturnStmt, *ast.UnaryExpr:
		return true
	}
	return false
}

func (p *Pass) isReturned(e ast.Expr) bool { return syntax.Is[*ast.ReturnStmt](p.user(e)) }

// isReassigned reports whether e is cut or appended to only to be assigned to itself, or is only the bound in
// s[:len(s)].
func (p *Pass) isReassigned(e ast.Expr) bool {
	return p.Enclosing(e, func(n ast.Node) bool {
		value, ok := n.(ast.Expr)
		return ok && (p.FeedsItself(value, e) && p.Same(p.Origin(value), e) ||
			p.operandOf(value) != nil && !syntax.Within(p.operandOf(value), e.Pos()))
	}) != nil
}

// isStored reports whether e goes into an element, a field, a global, a channel or another goroutine.
func (p *Pass) isStored(e ast.Expr) bool {
	if target := p.AssignedTo(e); target != nil {
		v := p.Named(target)
		return !syntax.IsBlank(target) && (v == nil || v.IsField() || v.Kind() == types.PackageVar) &&
			!p.Same(target, p.Origin(e))
	}
	switch user := p.user(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.KeyValueExpr:
		return user.Value == p.used(e)
	case *ast.SendStmt:
		return user.Value == p.used(e)
	case *ast.CallExpr:
		handsOver := syntax.Is[*ast.GoStmt](p.Parent(user)) || p.isYield(user) ||
			p.Calls(user, "sync.Store", "atomic.Store", "list.PushBack", "list.PushFront")
		return user.Fun != e && (handsOver || p.containerOf(e) != nil)
	}
	return false
}

// containerOf returns the slice or map of which e becomes an element, here or in a helper that does only that.
// It may be nil.
func (p *Pass) containerOf(e ast.Expr) ast.Expr {
	uses := p.Mentions(p.Receives(e))
	if call, ok := p.user(e).(*ast.CallExpr); ok && len(uses) == 1 {
		if param := p.Named(p.containerHere(uses[0])); syntax.IsParam(param) {
			return p.passed(call, p.FuncOf(uses[0]), param)
		}
	}
	return p.containerHere(e)
}

func (p *Pass) containerHere(e ast.Expr) ast.Expr {
	if element, ok := p.AssignedTo(e).(*ast.IndexExpr); ok {
		return element.X
	}
	if call, ok := p.user(e).(*ast.CallExpr); ok && p.Calls(call, "append") && !call.Ellipsis.IsValid() &&
		slices.Index(call.Args, p.used(e)) > 0 {
		return call.Args[0]
	}
	return nil
}

// isYield reports whether a call is to the kind of parameter that an iterator hands its values to.
func (p *Pass) isYield(call *ast.CallExpr) bool {
	fn := p.FuncOf(call)
	return syntax.IsParam(p.Named(call.Fun)) && types.Identical(p.Info.TypeOf(call), types.Typ[types.Bool]) &&
		fn.Signature != nil && fn.Signature.Results() == nil
}

// answers reports whether a function returns more than an error.
func (p *Pass) answers(fn syntax.Func) bool {
	return fn.Signature != nil && fn.Signature.Results() != nil &&
		fn.Signature.Results().At(0).Type().String() != "error"
}
