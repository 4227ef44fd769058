package bug

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file finds the sharing that matters, with no guess at whether it is meant.
//
// Two slices come to share an array wherever a header is copied. Every such place is
// watched. If the elements change afterwards, the program runs again with a real copy
// there. If it then prints something else, the user is told. The kinds of bug only
// choose which of these places get a finding; the others get a note.

// watchSharing is the Watch of the last kind of sharing.
func (p *Pass) watchSharing(n ast.Node) Sensor {
	e, _ := n.(ast.Expr)
	switch {
	case p.tableOf(e) != nil:
		return Rows
	case !p.holdsSlices(e):
		return 0
	case !p.isGivenHeader(e) && !p.copiesHeader(e):
		return 0
	case p.IsSlice(e) && !p.hasRows(e):
		return Keep
	}
	return Rows
}

// copiesHeader reports whether the value of e gets a second name, or is stored, returned or changed in place.
func (p *Pass) copiesHeader(e ast.Expr) bool {
	value := p.bare(e)
	isNew := p.IsFresh(value) || p.Appends(value) || p.Resizes(value)
	if isNew || p.wrapped(e) != e || !syntax.Within(e, value.Pos()) || !p.Info.Types[e].IsValue() {
		return false
	}
	// The program's own functions are watched from within.
	if call, ok := value.(*ast.CallExpr); ok && !p.mayShareResult(call) {
		return p.isStored(e) && p.IsSlice(e) && p.Calls(call, "")
	}
	if target := p.AssignedTo(e); target != nil {
		return !syntax.IsBlank(target) && !p.Same(target, p.Origin(e))
	}
	switch user := p.user(e).(type) {
	case *ast.ReturnStmt:
		v := p.Named(p.Origin(e))
		return v == nil || !syntax.Within(p.FuncAt(e), v.Pos())
	case *ast.CallExpr:
		isWatchedInCallee := p.holdsSlices(p.Declaration(p.Receives(e)))
		mayKeep := p.Calls(user, "") && !isWatchedInCallee || p.Does(user, syntax.Keeps) && !p.fills(e)
		return mayKeep || p.isStored(e) || p.resizeOf(e) != nil || syntax.Is[*ast.DeferStmt](p.Parent(user))
	}
	return p.isStored(e)
}

// mayShareResult reports whether a library may return its own buffer, or a part of an argument.
func (p *Pass) mayShareResult(call *ast.CallExpr) bool {
	return p.CallsLibraryMethod(call) || p.Does(call, syntax.Cuts) && slices.ContainsFunc(call.Args, p.IsSlice)
}

// isGivenHeader reports whether e is a variable that gets a header from no expression of its own.
func (p *Pass) isGivenHeader(e ast.Expr) bool {
	stmt, _ := p.Beside(e)
	return stmt != nil && !syntax.IsBlank(e) && p.Repeatable(e)
}

// Beside returns the statement before or after which a variable can first be looked at. It is nil
// unless e is a parameter, the value of a range, or one of several results that are not the program's own.
func (p *Pass) Beside(e ast.Expr) (stmt ast.Node, before bool) {
	var scope *ast.BlockStmt
	switch user := p.Parent(e).(type) {
	case *ast.Field:
		if fn := p.FuncOf(e); syntax.IsParam(p.Named(e)) && fn.Node != nil && len(p.Mentions(p.Named(e))) > 0 {
			scope = fn.Body
		}
	case *ast.RangeStmt:
		if user.Value == e {
			scope = user.Body
		}
	case *ast.AssignStmt, *ast.ValueSpec:
		value, stmt := p.File.ValueOf(e), p.StatementOf(e)
		if value == nil || p.File.AssignedTo(value) != nil || p.Calls(value, "") {
			break
		}
		test, inIf := p.Parent(stmt).(*ast.IfStmt)
		switch {
		case p.InList(stmt):
			return stmt, false
		case inIf && p.declares(e):
			scope = test.Body
		case inIf && test.Else == nil && p.InList(test):
			return test, false
		}
	}
	if scope == nil || len(scope.List) == 0 {
		return nil, false
	}
	return scope.List[0], true
}

// HolderOf returns the variable that the watched value e goes into, if any.
func (p *Pass) HolderOf(e ast.Expr) *types.Var {
	if p.isGivenHeader(e) {
		return p.Named(e)
	}
	return p.Named(p.AssignedTo(e))
}

// tableOf returns the new slice or map that gets the rows of e: e itself if it makes one, or the destination of a copy.
func (p *Pass) tableOf(e ast.Expr) ast.Expr {
	if !p.hasRows(e) {
		return nil
	}
	if call, ok := p.Parent(e).(*ast.CallExpr); ok && p.Calls(call, "copy", "maps.Copy") &&
		call.Args[len(call.Args)-1] == e {
		if to := call.Args[0]; p.Repeatable(to) && !p.Same(p.Origin(to), p.Origin(e)) &&
			p.Enclosing(e, p.InList) != nil {
			return to
		}
	}
	if p.clonedTable(e) != nil || p.mayRepeatRow(e) && p.AssignedTo(e) != nil {
		return e
	}
	return nil
}

// clonedTable returns t for slices.Clone(t), append(nil, t...) and the like, or nil.
func (p *Pass) clonedTable(e ast.Expr) ast.Expr {
	call, _ := e.(*ast.CallExpr)
	spreads := p.Calls(e, "append") && call.Ellipsis.IsValid() && (p.IsFresh(call) || p.IsClipped(call.Args[0]))
	if spreads || p.Calls(e, "slices.Clone", "maps.Clone") {
		return call.Args[len(call.Args)-1]
	}
	return nil
}

// share is a copy of a header, whose elements changed afterwards.
type share struct {
	*Pass
	Observation
	e      ast.Expr
	holder *types.Var // that gets the copy, if any
	uses   []ast.Expr // of the copy
	// isWritten is set if the program may write through the copy. If not, it was the original that changed.
	isWritten bool
}

// shares returns those that no kind has reported yet.
func (p *Pass) shares() []*share {
	if p.unreported != nil {
		return slices.Clone(p.unreported)
	}
	p.unreported = []*share{}
	for o := range p.observed(probe.Changed) {
		e := o.Node.(ast.Expr)
		if i := slices.IndexFunc(p.unreported, func(s *share) bool { return s.e == e }); i >= 0 {
			p.unreported[i].Count = max(p.unreported[i].Count, o.Count)
		} else if isOwnArray := p.tableOf(e) != nil && o.Count == 0; !isOwnArray {
			p.unreported = append(p.unreported, &share{p, o, e, p.HolderOf(e), p.usesOf(e), p.reaches(e, p.writes)})
		}
	}
	slices.SortStableFunc(p.unreported, func(a, b *share) int { return a.Step - b.Step })
	return p.shares()
}

// unless is the evidence for a share that looks like a bug, unless something excuses it.
func unless(excused bool) Evidence {
	if excused {
		return Excused
	}
	return NeedsCure
}

func (s *share) has(wanted func(ast.Expr) bool) bool { return slices.ContainsFunc(s.uses, wanted) }

// accuse reports the share, so that no later kind does.
func (s *share) accuse(suspect Suspect) {
	s.unreported = slices.DeleteFunc(s.unreported, func(other *share) bool { return other == s })
	if suspect.Name == "" {
		suspect.Name = s.Text(s.bare(s.e))
	}
	if suspect.Cure == nil {
		suspect.Cure = s.unshared(s.e, s.Count)
	}
	s.add(s.Observation, suspect)
}
