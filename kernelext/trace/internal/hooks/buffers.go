package hooks

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/sim"
)

// Move is a variable that starts in a stack buffer, and is copied to the heap on a line if it is still there.
type Move struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	File string `json:"file,omitempty"`
	// Modelled is set if any look would change its capacity, so that the model supplies it.
	Modelled bool `json:"modelled,omitempty"`
}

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
	local  map[verdict]bool // the appends that do not escape
	target sim.Target
	moved  map[*variable]moved
	served map[*types.Var]bool
}

func findBuffers(vs *variables, target sim.Target) *buffers {
	b := &buffers{vs, map[verdict]bool{}, target, map[*variable]moved{}, map[*types.Var]bool{}}
	for _, v := range vs.plain.verdicts {
		if v.text == appendStaysLocal {
			b.local[verdict{Place: v.Place, column: v.column}] = true
		}
	}
	moves, capUnread := vs.plain.calls("moveSlice"), vs.plain.calls("moveSliceNoCap")
	for n := range vs.Nodes() {
		if !vs.InList(n) || !moves[vs.PlaceOf(n.Pos())] {
			continue
		}
		for _, v := range vs.near(n) {
			if vs.leavesAt(v, n) && slices.ContainsFunc(v.mentions, vs.appendsToItself) {
				b.moved[v] = moved{n, capUnread[vs.PlaceOf(n.Pos())] && !slices.ContainsFunc(v.mentions, vs.revealsCap)}
			}
		}
	}
	return b
}

func (vs *variables) leavesAt(v *variable, stmt ast.Node) bool {
	if bare, ok := stmt.(*ast.ReturnStmt); ok && bare.Results == nil {
		return v.Kind() == types.ResultVar && v.Parent() == vs.scopeAt(vs.Enclosing(stmt, syntax.IsFunc))
	}
	return slices.ContainsFunc(v.mentions, func(id *ast.Ident) bool {
		return vs.StatementOf(id) == stmt && (syntax.Is[*ast.ReturnStmt](vs.Parent(id)) || vs.AssignedTo(id) != nil)
	})
}

func (vs *variables) appendsToItself(id *ast.Ident) bool {
	call, ok := vs.Parent(id).(*ast.CallExpr)
	return ok && vs.Calls(call, "append") && vs.FeedsItself(call, id)
}

func (vs *variables) revealsCap(id *ast.Ident) bool {
	parent := vs.Parent(id)
	return syntax.Is[*ast.SliceExpr](parent) || syntax.Is[*ast.CallExpr](parent) && !vs.Calls(parent, "len", "append")
}

// modelled reports whether an append is to a variable that must be modelled.
func (b *buffers) modelled(call *ast.CallExpr) bool {
	return b.moved[b.tracked[b.RootVar(call.Args[0])]].capUnread
}

// place returns where the model puts the result of an append on the target. It
// must be asked in source order: a variable's buffer serves its first append only.
func (b *buffers) place(call *ast.CallExpr) sim.Place {
	v := b.RootVar(call.Args[0])
	m, isMoved := b.moved[b.tracked[v]]
	local := b.local[verdict{Place: b.PlaceOf(call.Lparen), column: b.Fset.Position(call.Lparen).Column}]
	named := syntax.Is[*ast.Ident](call.Args[0])
	// The compiler updates a header that lives in memory in place, with no buffer.
	inPlace := b.FeedsItself(call, call.Args[0]) &&
		(b.tracked[v] == nil || b.tracked[v].byAddress || b.StorageOf(call.Args[0]) == nil)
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

func (b *buffers) moves() (all []Move) {
	for _, v := range b.all {
		if m, isMoved := b.moved[v]; isMoved && b.target.Buffers(sim.Returned) {
			at := b.PlaceOf(m.at.Pos())
			all = append(all, Move{v.Name(), at.Line, at.File, m.capUnread})
		}
	}
	return all
}

// isMoved reports whether e is a variable whose compilation any further use could change.
func (b *buffers) isMoved(e ast.Expr) bool {
	_, isMoved := b.moved[b.tracked[b.RootVar(b.Origin(e))]]
	return isMoved
}
