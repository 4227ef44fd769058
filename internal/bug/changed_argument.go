package bug

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/intent"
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
		"rewritten": {"{func} writes to {name} here, and that array is its caller's too.", cloneFirst},
		"alias": {
			"On {other}, {name} became another name for a slice, not a copy, so this reorders the original too.",
			cloneFirst,
		},
	},
	Sites: map[string]string{
		"in-place":        "This rearranges the array of %s in place, and another slice still reads it.",
		"written-through": "%s is not a copy: a write through one slice changes what the other holds.",
		"passed-slice":    "This passes %s without copying it, to code that keeps it or writes to it.",
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		e, _ := n.(ast.Expr)
		return sensorIf(p.isSortedField(e), Keep)
	},
	Judge: func(p *Pass) {
		for _, s := range p.shares() {
			if p.isSortedField(s.e) {
				s.accuseSort(s.e, Suspect{Form: "sorted", Cure: p.copiedStruct(s.e)})
			} else if sort := s.sortForItself(); sort != nil && syntax.IsParam(s.holder) {
				s.accuseSort(sort, Suspect{Form: "sorted"})
			} else if sort != nil {
				s.accuseSort(sort, Suspect{Form: "alias", Other: s.e})
			} else if syntax.IsParam(s.holder) && p.declares(s.e) {
				s.accuseRewrite()
			}
		}
	},
}

func (s *share) accuseSort(sort ast.Expr, suspect Suspect) {
	suspect.Node, suspect.Name, suspect.Func = sort, s.Text(s.bare(sort)), s.FuncOf(sort).Name
	suspect.Evidence = unless(s.saysInPlace(sort, true))
	s.accuse(suspect)
}

// saysInPlace reports whether the names around a changed slice, or its function's comment, say that the change is
// meant.
func (p *Pass) saysInPlace(e ast.Expr, sorted bool) bool {
	fn, v := p.FuncOf(e), p.RootVar(p.Origin(e))
	givesSlice := slices.ContainsFunc(p.Returned(fn), p.IsSlice)
	// "reverse" and "normalize" are just as often the names of functions that return a new slice.
	named := intent.InPlace.In(fn.Name) || !givesSlice && !sorted && intent.Changing.In(fn.Name) ||
		intent.Reordering.In(fn.Name) && (!givesSlice || v != nil && v.Kind() == types.RecvVar ||
			slices.ContainsFunc(p.CallsTo(fn), p.isDropped))
	return named || intent.ChangesArgument.In(fn.Doc) || syntax.IsParam(v) && intent.Output.In(v.Name())
}

func (p *Pass) isDropped(call *ast.CallExpr) bool { return syntax.Is[*ast.ExprStmt](p.Parent(call)) }

// within returns the uses in the function around a node, in the order of the source.
func (s *share) within(n ast.Node) []ast.Expr {
	uses := slices.DeleteFunc(slices.Clone(s.uses), func(use ast.Expr) bool {
		return !syntax.Within(s.FuncAt(n), use.Pos())
	})
	return slices.SortedFunc(slices.Values(uses), func(a, b ast.Expr) int { return int(a.Pos() - b.Pos()) })
}

// sortForItself returns the use that sorts the copy, if its function then reads it, and fills it only to return it.
// A median does that. A function that only sorts is there for its caller's sake.
func (s *share) sortForItself() ast.Expr {
	i := slices.IndexFunc(s.uses, s.reorders)
	if i < 0 || s.isStored(s.e) || s.StorageOf(s.Origin(s.uses[i])) == nil || s.tableOf(s.e) != nil {
		return nil
	}
	sort, fn := s.uses[i], s.FuncOf(s.uses[i])
	// A row or a cut gets a name in order to be sorted, unless there is a question to answer.
	isRow := syntax.Is[*ast.IndexExpr](s.bare(s.e)) || s.rangeOf(s.holder) != nil
	isPart := (isRow || syntax.Is[*ast.SliceExpr](s.bare(s.e))) && !s.answers(fn)
	isElsewhere := fn.Node != s.FuncAt(s.e) && !s.isReturned(s.e)
	later := slices.DeleteFunc(s.within(sort), func(use ast.Expr) bool {
		return use.Pos() < s.StatementOf(sort).End() || s.reorders(use)
	})
	isRead := slices.ContainsFunc(later, func(use ast.Expr) bool {
		return s.reaches(use, s.reads) && !s.reaches(use, s.reorders)
	})
	isResult := slices.ContainsFunc(s.Returned(fn), s.IsSlice)
	if isPart || isElsewhere || !isRead || isResult && s.isCalledForEffect(fn) ||
		!isResult && slices.ContainsFunc(later, s.changes) {
		return nil
	}
	return sort
}

// isSortedField reports whether e is a sorted field behind a pointer parameter, in a function that answers and assigns
// nothing through that.
func (p *Pass) isSortedField(e ast.Expr) bool {
	field, ok := e.(*ast.SelectorExpr)
	if !ok || !syntax.IsParam(p.Named(field.X)) || p.StorageOf(e) != nil || !p.reorders(e) ||
		!p.InList(p.StatementOf(e)) {
		return false
	}
	mentions := p.Mentions(p.Named(field.X))
	isQuery := p.answers(p.FuncOf(e)) && !slices.ContainsFunc(mentions, func(use ast.Expr) bool {
		part, _ := p.Selected(use)
		return p.IsWritten(part) || p.isReturned(use)
	})
	return isQuery && mentions[len(mentions)-1].Pos() > p.StatementOf(e).End()
}

// copiedStruct gives a function its own copy of the struct behind a pointer, and of the slice in a field.
func (p *Pass) copiedStruct(field ast.Expr) *Cure {
	stmt, root := p.StatementOf(field), p.RootVar(field).Name()
	return p.edited(stmt, p.lineBefore(stmt, "%sCopy := *%[1]s", root), p.lineBefore(stmt, "%s = &%[1]sCopy", root),
		p.lineBefore(stmt, "%s = slices.Clone(%[1]s)", p.Text(field))).importing("slices")
}

// accuseRewrite reports a parameter that is written.
// That is a finding if the function seems to be there for its result.
func (s *share) accuseRewrite() {
	own, fn := s.within(s.e), s.FuncOf(s.e)
	i := slices.IndexFunc(own, s.changes)
	if i < 0 {
		return
	}
	write := own[i]
	seemsPure := slices.ContainsFunc(own, s.isReturned) ||
		s.Count == 0 && s.LoopAround(write) != nil && s.onlyTells(write, own)
	isMeant := !seemsPure || s.isCalledForEffect(fn) || s.isAlwaysAssignedBack(fn, s.holder)
	suspect := Suspect{Form: "rewritten", Node: write, Func: fn.Name}
	if suspect.Evidence = unless(s.saysInPlace(write, false)); isMeant {
		suspect.Evidence = LikelyMeant
	}
	s.accuse(suspect)
}

// onlyTells reports whether a loop's write to a parameter is only a step towards telling something about it:
// the function returns text, prints the strings that it has masked, or reads the slice back for one answer.
func (s *share) onlyTells(write ast.Expr, own []ast.Expr) bool {
	fn, loop := s.FuncOf(s.e), s.LoopAround(write)
	readsBack := slices.ContainsFunc(own, func(use ast.Expr) bool {
		return use.Pos() > loop.End() && s.reaches(use, s.reads)
	})
	if !s.answers(fn) {
		isConditional := s.Parent(s.Parent(s.StatementOf(write))) != loop
		return readsBack && isConditional && s.IsSlice(s.e) && isText(syntax.SliceOf(s.holder.Type()).Elem())
	}
	// A loop that also sets a flag or a count reports on its writes, so they are its purpose.
	reports := syntax.Contains(s.Parent(s.StatementOf(write)), func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		return syntax.Is[*ast.ReturnStmt](n) ||
			s.IsWritten(e) && s.StorageOf(e) != nil && !syntax.Within(loop, s.StorageOf(e).Pos())
	})
	isRepeated := slices.ContainsFunc(s.CallsTo(fn), func(call *ast.CallExpr) bool {
		around, arg := s.LoopAround(call), s.Named(s.Origin(s.passed(call, fn, s.holder)))
		return syntax.Within(fn.Body, call.Pos()) || around != nil && arg != nil && !syntax.Within(around, arg.Pos())
	})
	return isText(fn.Signature.Results().At(0).Type()) || readsBack && !reports && !isRepeated
}

func isText(t types.Type) bool { return t.Underlying() == types.Typ[types.String] }

// isCalledForEffect reports whether a function's result is only a convenience: it drops that itself, or all its callers
// do.
func (p *Pass) isCalledForEffect(fn syntax.Func) bool {
	calls := p.CallsTo(fn)
	dropped := slices.DeleteFunc(slices.Clone(calls), func(call *ast.CallExpr) bool { return !p.isDropped(call) })
	recursive := slices.ContainsFunc(dropped, func(call *ast.CallExpr) bool {
		return syntax.Within(fn.Body, call.Pos())
	})
	return p.answers(fn) && len(dropped) > 0 && (recursive || len(dropped) == len(calls))
}

// isAlwaysAssignedBack reports whether every call is like s = f(s), so that no caller keeps the old slice.
func (p *Pass) isAlwaysAssignedBack(fn syntax.Func, v *types.Var) bool {
	return fn.Object != nil && !slices.ContainsFunc(p.CallsTo(fn), func(call *ast.CallExpr) bool {
		arg := p.passed(call, fn, v)
		return arg != nil && !p.IsFresh(arg) && (!p.FeedsItself(call, arg) || syntax.IsParam(p.StorageOf(arg)))
	})
}
