package bug

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/intent"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// changedArgument is somebody else's slice that is sorted or rewritten on the way
// to an answer. A function whose whole job is to change it is left alone.
var changedArgument = &Kind{
	Name:    "changed-argument",
	Summary: "a caller's slice sorted or rewritten",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"sorted":    {"{func} reorders {name} in place, and that array is its caller's too.", cloneFirst},
		"rewritten": {"{func} treats {name} as its own, but this write is to its caller's array.", cloneFirst},
		"alias":     {"On {other}, {name} became another name for a slice, not a copy, so this reorders the original too.", cloneFirst},
	},
	Sites: map[string]string{
		"in-place":        "This rearranges the array of %s in place, and another slice still reads it.",
		"written-through": "%s is not a copy: a write through one slice changes what the other holds.",
		"passed-slice":    "This passes %s without copying it, to code that keeps it or writes to it.",
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		e, ok := n.(ast.Expr)
		return sensorIf(ok && p.IsSlice(e) && (p.sortsForItself(e) || p.rewriteOf(e) != nil), Keep)
	},
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Changed) {
			e, fn := s.Node.(ast.Expr), p.FuncOf(s.Node)
			suspect := Suspect{Form: "sorted", Name: p.Text(e), Func: fn.Name}
			before := p.StatementOf(e)
			if write := p.rewriteOf(e); write != nil {
				suspect.Form, suspect.Node, suspect.Deletes, before = "rewritten", write, true, p.outermost(write)
			} else if !p.sortsForItself(e) {
				continue
			} else if p.StorageOf(e) != nil && !syntax.IsParam(p.StorageOf(e)) {
				suspect.Form, suspect.Other = "alias", p.Declaration(p.StorageOf(e))
			}
			suspect.Cure = p.edited(before, p.lineBefore(before, cloning, p.Text(e))).importing("slices")
			if root := p.RootVar(e).Name(); p.StorageOf(e) == nil { // the struct has to be copied too
				suspect.Cure.Edits = slices.Insert(suspect.Cure.Edits, 0, p.lineBefore(before, "%sCopy := *%[1]s", root), p.lineBefore(before, "%s = &%[1]sCopy", root))
			}
			if p.saysInPlace(e, suspect.Form != "rewritten") {
				suspect.Evidence = MayBeMeant
			}
			p.report(s, suspect)
		}
	},
}

// saysInPlace reports whether the names around a changed slice, or its function's comment, say that the change is meant.
func (p *Pass) saysInPlace(e ast.Expr, sorted bool) bool {
	fn, v := p.FuncOf(e), p.RootVar(e)
	givesSlice := slices.ContainsFunc(p.Returned(fn), p.IsSlice)
	// "reverse" and "normalize" are just as often the names of functions that return a new slice.
	named := intent.InPlace.In(fn.Name) || !givesSlice && !sorted && intent.Changing.In(fn.Name) ||
		intent.Reordering.In(fn.Name) && (!givesSlice || v.Kind() == types.RecvVar || slices.ContainsFunc(p.CallsTo(fn), p.isDropped))
	return named || intent.ChangesArgument.In(fn.Doc) || syntax.IsParam(v) && intent.Output.In(v.Name())
}

func (p *Pass) isDropped(call *ast.CallExpr) bool { return syntax.Is[*ast.ExprStmt](p.Parent(call)) }

// sortsForItself reports whether e is sorted, is not the function's own, and is then used for something.
func (p *Pass) sortsForItself(e ast.Expr) bool {
	sort, v := p.sortOf(e), p.StorageOf(e)
	if sort != nil && v == nil && p.isFieldOfQueried(e) {
		v = p.RootVar(e)
	}
	if sort == nil || v == nil || !p.InList(p.Parent(sort)) || !p.Repeatable(e) || !syntax.IsParam(v) && !p.isAlias(v) {
		return false
	}
	if slices.ContainsFunc(p.Values(v), func(value ast.Expr) bool {
		return value.Pos() < sort.Pos() && p.IsFresh(value) && p.Parent(p.Parent(value)) == p.Parent(p.Parent(sort))
	}) {
		return false
	}
	fn := p.FuncOf(e)
	givesSlice := slices.ContainsFunc(p.Returned(fn), p.IsSlice)
	if givesSlice && p.isCalledForEffect(fn) {
		return false
	}
	later := slices.DeleteFunc(slices.Clone(p.Mentions(v)), func(use ast.Expr) bool {
		return use.Pos() < sort.End() || p.Calls(p.Parent(use), "len") || p.sortOf(use) != nil
	})
	return len(later) > 0 && (givesSlice || !slices.ContainsFunc(later, p.fills))
}

// isFieldOfQueried reports whether e is a field behind a pointer parameter, in a function that answers and assigns nothing through that.
func (p *Pass) isFieldOfQueried(e ast.Expr) bool {
	field, ok := e.(*ast.SelectorExpr)
	if !ok || !syntax.IsParam(p.Named(field.X)) || !p.answers(p.FuncOf(e)) || slices.ContainsFunc(p.Returned(p.FuncOf(e)), func(r ast.Expr) bool { return p.Same(r, field.X) }) {
		return false
	}
	return !slices.ContainsFunc(p.Mentions(p.Named(field.X)), func(use ast.Expr) bool {
		part, _ := p.Selected(use)
		return p.IsWritten(part)
	})
}

// isAlias reports whether a local variable is only another name for a slice that lives elsewhere.
func (p *Pass) isAlias(v *types.Var) bool {
	values := p.Values(v)
	if v.Kind() != types.LocalVar || len(values) == 0 {
		return false
	}
	switch value := values[0].(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.StarExpr:
		return len(values) == 1
	case *ast.SliceExpr:
		return len(values) == 1 && (value.Low == nil && value.High == nil && p.IsSlice(value.X) || p.answers(p.FuncOf(value)))
	case *ast.IndexExpr:
		return len(values) == 1 && p.answers(p.FuncOf(value))
	case *ast.CallExpr:
		fn, own := p.Called(value)
		return own && slices.ContainsFunc(p.Returned(fn), func(e ast.Expr) bool {
			root := p.RootVar(e)
			return p.IsSlice(e) && root != nil && (root.Kind() != types.LocalVar || syntax.Is[*ast.IndexExpr](p.ValueOf(p.Declaration(root))))
		})
	}
	return false
}

// answers reports whether a function returns more than an error.
func (p *Pass) answers(fn syntax.Func) bool {
	return fn.Signature != nil && fn.Signature.Results() != nil && fn.Signature.Results().At(0).Type().String() != "error"
}

// isCalledForEffect reports whether a function's result is only a convenience: it drops that itself, or all its callers do.
func (p *Pass) isCalledForEffect(fn syntax.Func) bool {
	calls := p.CallsTo(fn)
	dropped := slices.DeleteFunc(slices.Clone(calls), func(call *ast.CallExpr) bool { return !p.isDropped(call) })
	recursive := slices.ContainsFunc(dropped, func(call *ast.CallExpr) bool { return syntax.Within(fn.Body, call.Pos()) })
	return p.answers(fn) && len(dropped) > 0 && (recursive || len(dropped) == len(calls))
}

// rewriteOf returns the first write to the parameter that e declares, if its
// function returns the slice as though it were a new one, or is only there to tell about it.
func (p *Pass) rewriteOf(e ast.Expr) ast.Expr {
	v := p.Named(e)
	if !syntax.IsParam(v) || p.Declaration(v) != e {
		return nil
	}
	fn := p.FuncOf(e)
	if fn.Body == nil || fn.Signature == nil || p.isCalledForEffect(fn) || p.isAlwaysAssignedBack(fn, v) {
		return nil
	}
	inside := func(wanted func(ast.Expr) bool) func(ast.Expr) bool {
		return func(use ast.Expr) bool { return syntax.Within(fn.Body, use.Pos()) && wanted(use) }
	}
	isReturned := inside(func(use ast.Expr) bool { return syntax.Is[*ast.ReturnStmt](p.Parent(use)) })
	seemsPure := p.onlyTells(fn, v) || slices.ContainsFunc(p.Mentions(v), func(use ast.Expr) bool { return p.reaches(use, isReturned) })
	for _, use := range p.Mentions(v) {
		if (p.fills(use) || !p.isReassigned(use) && p.reaches(use, inside(p.fills))) && (seemsPure || p.isScribble(use)) {
			return use
		}
	}
	return nil
}

// isScribble reports whether a loop writes to a parameter only as a step towards its function's answer.
// That is read from the slice afterwards, says nothing of the write, and is asked for once.
func (p *Pass) isScribble(write ast.Expr) bool {
	fn, v, stmt := p.FuncOf(write), p.RootVar(write), p.StatementOf(write)
	reports := syntax.Contains(p.Parent(stmt), func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		return syntax.Is[*ast.ReturnStmt](n) || p.IsWritten(e) && p.StorageOf(e) != nil && !syntax.Within(p.LoopAround(write), p.StorageOf(e).Pos())
	})
	readsBack := slices.ContainsFunc(p.Mentions(v), func(e ast.Expr) bool { return e.Pos() > p.outermost(write).End() && p.readsElements(e) })
	return p.fills(write) && p.LoopAround(write) != nil && p.answers(fn) && !reports && readsBack && !slices.ContainsFunc(p.CallsTo(fn), func(call *ast.CallExpr) bool {
		loop, arg := p.LoopAround(call), p.RootVar(syntax.Passed(call, fn, v))
		return syntax.Within(fn.Body, call.Pos()) || loop != nil && arg != nil && !syntax.Within(loop, arg.Pos()) && !p.InElement(syntax.Passed(call, fn, v))
	})
}

// onlyTells reports whether all that a function makes of a parameter is text: it returns a
// string, or it ends by printing the parameter, some of whose strings it has replaced.
func (p *Pass) onlyTells(fn syntax.Func, v *types.Var) bool {
	if results := fn.Signature.Results(); results != nil {
		return results.At(0).Type().String() == "string"
	}
	uses := p.Mentions(v)
	if len(uses) == 0 {
		return false
	}
	last := uses[len(uses)-1]
	masks := slices.ContainsFunc(uses, func(e ast.Expr) bool {
		element, _ := p.Parent(e).(*ast.IndexExpr)
		return p.fills(e) && element != nil && p.IsString(element) && syntax.Is[*ast.IfStmt](p.Parent(p.Parent(p.StatementOf(e))))
	})
	return masks && p.Parent(p.StatementOf(last)) == fn.Body && p.Enclosing(last, p.Prints) != nil && p.readsWhole(last)
}

func (p *Pass) isAlwaysAssignedBack(fn syntax.Func, v *types.Var) bool {
	return fn.Object != nil && !slices.ContainsFunc(p.CallsTo(fn), func(call *ast.CallExpr) bool {
		arg := syntax.Passed(call, fn, v)
		return arg != nil && !p.IsFresh(arg) && (!p.FeedsItself(call, arg) || syntax.IsParam(p.StorageOf(arg)))
	})
}

// outermost returns the statement that holds n, directly in the body of the function that declares n's variable.
func (p *Pass) outermost(e ast.Expr) ast.Node {
	body := p.FuncOf(p.Declaration(p.RootVar(e))).Body
	return p.Enclosing(e, func(n ast.Node) bool { return p.Parent(n) == body })
}
