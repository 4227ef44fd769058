package check

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/cure"
	"github.com/slicelab/slicelab/kernelext/trace/internal/code"
	"github.com/slicelab/slicelab/kernelext/trace/internal/probe"
)

// overwrite is an append that had spare capacity, and so wrote into an array that
// another slice still uses. That slice may be anywhere: only the cure can tell.
var overwrite = &Check{Kind: "overwrite", Judge: func(p *Pass) {
	for s := range p.sighted(probe.Overwrote) {
		call := s.Node.(*ast.CallExpr)
		suspect := Suspect{Form: "append", Cure: p.clipped(call), Deletes: p.deletes(call)}
		if start := p.filterStart(call); start != nil {
			suspect.Form, suspect.Other, suspect.Cure = "filter", start, p.siteCure(cure.Piece, start, nil)
		}
		read, wasRead := p.sightingAt(call, probe.OverwroteRead)
		if wasRead {
			s, suspect.Name, suspect.Func = read, read.Name, read.Func
		}
		if wasRead && suspect.Form == "append" {
			suspect.Belief = Likely
		}
		if !p.writesThrough(call) && !p.changesOnlyItself(call) {
			p.report(s, suspect)
		}
	}
	for s := range p.sighted(probe.Shared) {
		if call := s.Node.(*ast.CallExpr); !p.isFresh(call) && !p.deletes(call) && !p.isHandedBack(call) && p.reaches(call, p.writes) {
			p.report(s, Suspect{Form: "shared", Name: p.Text(call.Args[0]), Cure: p.clipped(call)})
		}
	}
}}

func (p *Pass) clipped(call *ast.CallExpr) *Cure {
	if p.Calls(call, "append") {
		return p.siteCure(cure.Append, call.Args[0], call)
	}
	return p.siteCure(cure.Piece, call.Args[0], nil)
}

// isHandedBack reports whether an append is to a parameter that every caller replaces with the result.
func (p *Pass) isHandedBack(call *ast.CallExpr) bool {
	v := p.Named(p.Origin(call))
	return code.IsParam(v) && p.FeedsItself(call, call.Args[0]) && p.isAlwaysAssignedBack(p.FuncOf(call), v)
}

// deletes reports whether an append moves the rest of its own slice.
func (p *Pass) deletes(call *ast.CallExpr) bool {
	return call.Ellipsis.IsValid() && len(call.Args) == 2 && p.Same(p.Origin(call.Args[0]), p.Origin(call.Args[1]))
}

// filterStart returns s[:0] for an append in a loop to a variable that began as that, or nil.
func (p *Pass) filterStart(call *ast.CallExpr) ast.Expr {
	v, loop := p.Named(call.Args[0]), p.LoopAround(call)
	if v == nil || loop == nil || !p.FeedsItself(call, call.Args[0]) {
		return nil
	}
	start, ok := p.ValueOf(p.Declaration(v)).(*ast.SliceExpr)
	if !ok || start.High == nil || !p.IsSlice(start.X) {
		return nil
	}
	if code.Contains(loop, func(n ast.Node) bool { e, ok := n.(ast.Expr); return ok && p.Same(e, start.X) }) {
		return start
	}
	return nil
}

// writesThrough reports whether a call is there to change the array, which is
// then read by another name: only the length of its result is wanted.
func (p *Pass) writesThrough(call *ast.CallExpr) bool {
	if p.Calls(p.Parent(call), "len") || code.Discards(p.Parent(call)) && p.Emptied(call.Args[0]) {
		return true
	}
	v := p.Named(p.AssignedTo(call))
	if v == nil || v.IsField() || v.Kind() == types.PackageVar {
		return false
	}
	var measured, used bool
	for _, e := range p.Mentions(v) {
		switch user := p.Parent(e); {
		case p.Calls(user, "len") && p.boundsAnother(user.(ast.Expr), v):
			return true
		case p.Calls(user, "len"):
			measured = measured || code.Is[*ast.ReturnStmt](p.Parent(user)) || p.AssignedTo(user.(ast.Expr)) != nil
		case !p.IsTarget(e) && !p.isReassigned(e) && (!p.indexes(e) || p.LoopAround(e) != p.LoopAround(call) || p.LoopAround(e) == nil):
			used = true
		}
	}
	return measured && !used
}

// boundsAnother reports whether a length is the end of a cut of another variable than v.
func (p *Pass) boundsAnother(length ast.Expr, v *types.Var) bool {
	if n := p.Named(p.AssignedTo(length)); n != nil && !n.IsField() && code.Is[*ast.CallExpr](length) {
		return slices.ContainsFunc(p.Mentions(n), func(e ast.Expr) bool { return p.boundsAnother(e, v) })
	}
	cut, ok := p.Parent(length).(*ast.SliceExpr)
	return ok && cut.High == length && p.Named(cut.X) != v && slices.ContainsFunc(p.Values(v), func(e ast.Expr) bool { return p.Same(p.Origin(e), cut.X) })
}

// isReassigned reports whether e is cut or appended to only to be assigned to itself.
func (p *Pass) isReassigned(e ast.Expr) bool {
	assign, ok := p.StatementOf(e).(*ast.AssignStmt)
	return ok && slices.ContainsFunc(assign.Rhs, func(value ast.Expr) bool {
		return code.Within(value, e.Pos()) && p.FeedsItself(value, e) && p.Same(p.Origin(value), e)
	})
}
