package trace

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/sim"
)

// moved is a variable that the plain build grows in a stack buffer and copies to
// the heap where it is returned or assigned, as Go does from 1.26.
type moved struct {
	at ast.Node
	// capUnread is the variant that any look would change, so it must be modelled.
	capUnread bool
}

// buffers is what the plain build says about stack buffers.
type buffers struct {
	*variables
	plain  *report
	target sim.Target
	moved  map[*variable]moved
	served map[*types.Var]bool
}

func findBuffers(vs *variables, plain *report, target sim.Target) *buffers {
	b := &buffers{vs, plain, target, map[*variable]moved{}, map[*types.Var]bool{}}
	moves, capUnread := plain.calls("moveSlice"), plain.calls("moveSliceNoCap")
	for n := range ast.Preorder(vs.file) {
		if !vs.inList(n) || !moves[vs.line(n.Pos())] {
			continue
		}
		for _, v := range vs.all {
			if vs.leavesAt(v, n) && slices.ContainsFunc(v.mentions, vs.appendsToItself) {
				b.moved[v] = moved{n, capUnread[vs.line(n.Pos())] && !slices.ContainsFunc(v.mentions, vs.revealsCap)}
			}
		}
	}
	return b
}

func (vs *variables) leavesAt(v *variable, stmt ast.Node) bool {
	if bare, ok := stmt.(*ast.ReturnStmt); ok && bare.Results == nil {
		return v.Kind() == types.ResultVar && v.Parent() == vs.scopeAt(vs.enclosing(stmt, isFunc))
	}
	return slices.ContainsFunc(v.mentions, func(id *ast.Ident) bool {
		return vs.statementOf(id) == stmt && (is[*ast.ReturnStmt](vs.parents[id]) || vs.assignedTo(id) != nil)
	})
}

func (s *syntax) appendsToItself(id *ast.Ident) bool {
	call, ok := s.parents[id].(*ast.CallExpr)
	return ok && s.calls(call, "append") && s.feedsItself(call, id)
}

func (s *syntax) revealsCap(id *ast.Ident) bool {
	parent := s.parents[id]
	return is[*ast.SliceExpr](parent) || is[*ast.CallExpr](parent) && !s.calls(parent, "len", "append")
}

// modelled reports whether an append is to a variable that must be modelled.
func (b *buffers) modelled(call *ast.CallExpr) bool {
	return b.moved[b.tracked[b.rootVar(call.Args[0])]].capUnread
}

// place returns where the model puts the result of an append on the target. It
// must be asked in source order: a variable's buffer serves its first append only.
func (b *buffers) place(call *ast.CallExpr) sim.Place {
	v := b.rootVar(call.Args[0])
	m, isMoved := b.moved[b.tracked[v]]
	at := b.fset.Position(call.Lparen)
	local := slices.Contains(b.plain.verdicts, verdict{at.Line, at.Column, appendStaysLocal})
	named := is[*ast.Ident](call.Args[0])
	// The compiler updates a header that lives in memory in place, with no buffer.
	inPlace := b.feedsItself(call, call.Args[0]) && (b.tracked[v] == nil || b.tracked[v].byAddress || b.storageOf(call.Args[0]) == nil)
	isMoved = isMoved && b.target.Buffers(sim.Returned)
	switch {
	case call.Ellipsis.IsValid() || inPlace:
		return sim.Heap
	case isMoved && !m.capUnread:
		return sim.Returned
	case !isMoved && !local, named && b.served[v]:
		return sim.Heap
	}
	b.served[v] = b.served[v] || named
	return sim.Stack
}

func (b *buffers) notices() (all []string) {
	for _, v := range b.all {
		m, isMoved := b.moved[v]
		if !isMoved || !b.target.Buffers(sim.Returned) {
			continue
		}
		text := fmt.Sprintf("Go %v starts %s in a stack buffer, and copies it to the heap on line %d if it is still there.", b.target.Go, v.Name(), b.line(m.at.Pos()))
		if m.capUnread {
			text += " Any look at it would change its capacity, so its capacities are simulated."
		}
		all = append(all, text)
	}
	return all
}
