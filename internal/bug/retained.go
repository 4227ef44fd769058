package bug

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// retained is memory that the program is done with and the collector cannot free: a
// heap block that is mostly unused, or what pointers outside a length point at.
var retained = &Kind{
	Name:    "retained",
	Summary: "memory kept by a small piece, by unused room or by pointers past len",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"piece": {"{element} holds {len} bytes, yet it keeps an array of {count} bytes alive.",
			"Copy the part that you keep, with slices.Clone or strings.Clone."},
		"reserve": {"This reserves {count} bytes each time, and the slices that are kept leave most of that unused.",
			"Reserve only what is needed, or let append grow the slice."},
		"grown": {"{element} is emptied for its next use, but it keeps the {count} bytes that it once grew to.",
			"Drop a buffer that has grown large, and reuse only small ones."},
		"pointers": {
			"This leaves pointers in the array of {name}, outside its len, and they keep alive what they point at.",
			"Zero the elements that you drop, with clear. slices.Delete does so itself.",
		},
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		e, _ := n.(ast.Expr)
		switch {
		case IsCensus(p.File, n):
			return Census
		case p.InList(n):
			return sensorIf(ResetBuffer(p.File, n) != nil, Reset)
		case e == nil || !p.IsSlice(e) && !p.IsString(e):
			return 0
		case p.Calls(e, "make") && len(e.(*ast.CallExpr).Args) == 3:
			return Reserve
		case p.reshapes(n):
			return Assign
		}
		return sensorIf(p.mayBePiece(e), Piece)
	},
	Judge: func(p *Pass) {
		p.judgeBlocks()
		for s := range p.observed(probe.OnlyHolder) {
			if p.isOnlyHolder(s.Node) {
				p.report(s, Suspect{Form: "piece", Evidence: Seen,
					Name: s.Name, Func: s.Func, Len: s.Len, Count: s.Count})
			}
		}
	},
}

// judgeBlocks reports what a cure can be tried on: by the live heap if that is large, or by what the program says was
// collected.
func (p *Pass) judgeBlocks() {
	large := len(slices.Collect(p.observed(probe.LargeHeap))) > 0
	if !large && !p.Uses(awaitsCollection) {
		return
	}
	blocks := slices.SortedStableFunc(p.observed(probe.Piece, probe.Reserved, probe.Emptied),
		func(a, b Observation) int { return b.Cap - a.Cap })
	groups := map[int]bool{} // of the sites that share blocks, the one with most stands for all
	blocks = slices.DeleteFunc(blocks, func(s Observation) bool {
		drop := groups[s.Other] || large && s.Cap < probe.LeastFreed
		groups[s.Other] = true
		return drop
	})
	for _, s := range slices.AppendSeq(blocks, p.observed(probe.LeftBehind)) {
		if suspect := p.retainer(s); suspect.Cure != nil {
			if suspect.Cure.Frees = large; p.isOnlyHolder(s.Node) {
				suspect.Evidence = Seen
			}
			p.report(s, suspect)
		}
	}
}

// isOnlyHolder reports whether a piece was seen to be all that holds its array. That does not
// count for a buffer that input was read into, or for one that a library may hold unseen.
func (p *Pass) isOnlyHolder(piece ast.Node) bool {
	e, _ := piece.(ast.Expr)
	whole := p.Named(p.Origin(e))
	return p.saw(piece, probe.OnlyHolder) && !p.isBuffer(whole) &&
		!slices.ContainsFunc(p.Mentions(whole), func(use ast.Expr) bool { return p.Does(p.user(use), syntax.Keeps) })
}

func (p *Pass) retainer(s Observation) Suspect {
	suspect := Suspect{Name: p.Text(s.Node), Len: s.Len, Count: s.Count}
	switch e, _ := s.Node.(ast.Expr); {
	case s.What == probe.LeftBehind:
		suspect.Form, suspect.Cure = "pointers", p.cleared(e)
	case s.What == probe.Reserved:
		args := e.(*ast.CallExpr).Args
		if suspect.Form = "reserve"; p.Repeatable(args[2]) {
			suspect.Cure = p.edited(e, p.replace(args[1].End(), args[2].End(), ""))
		}
	case s.What == probe.Emptied && e == nil:
		buffer := ResetBuffer(p.File, s.Node)
		suspect.Form, suspect.Name, suspect.Cure = "grown", p.Text(buffer), p.dropped(s, buffer)
	case s.What == probe.Emptied:
		suspect.Form, suspect.Cure = "grown", p.dropped(s, e)
	default:
		suspect.Form, suspect.Cure = "piece", p.copiedPieces(s)
	}
	return suspect
}

// A program that uses these shows in its output what was collected.
var awaitsCollection = regexp.MustCompile(`^(runtime\.(SetFinalizer|AddCleanup)|weak\.Make)$`)

var collects = regexp.MustCompile(`^(runtime\.GC|debug\.FreeOSMemory)$`)

// IsCensus reports whether the heap is measured before a statement: one that collects garbage, or the last of main.
func IsCensus(f *syntax.File, n ast.Node) bool {
	stmt, simple := n.(*ast.ExprStmt)
	return f.InList(n) && (simple && f.CollectsGarbage(stmt.X) || n == lastOfMain(f))
}

func lastOfMain(f *syntax.File) ast.Node {
	main := f.Parent(f.Declaration(f.Types.Scope().Lookup("main")))
	if body := f.FuncOf(main).Body; body != nil {
		for _, stmt := range slices.Backward(body.List) {
			if !syntax.IsPadding(stmt) {
				return stmt
			}
		}
	}
	return nil
}

// ResetBuffer returns the bytes.Buffer whose Reset a statement calls, or nil.
func ResetBuffer(f *syntax.File, n ast.Node) ast.Expr {
	stmt, simple := n.(*ast.ExprStmt)
	if !simple || !f.Calls(stmt.X, "bytes.Reset") {
		return nil
	}
	method, ok := stmt.X.(*ast.CallExpr).Fun.(*ast.SelectorExpr)
	if !ok || !f.Repeatable(method.X) ||
		!slices.Contains([]string{"bytes.Buffer", "*bytes.Buffer"}, f.Info.TypeOf(method.X).String()) {
		return nil
	}
	return method.X
}

// mayBePiece reports whether e may be a part of something larger, and outlives its statement.
func (p *Pass) mayBePiece(e ast.Expr) bool {
	fresh := p.IsFresh(e) || p.Appends(e) || syntax.Is[*ast.BinaryExpr](e) || p.Info.Types[e].Value != nil
	if fresh && !p.isEmptyClone(e) || p.bare(e) != e {
		return false
	}
	if key, ok := p.Parent(e).(*ast.IndexExpr); ok && key.Index == e {
		return syntax.Is[*types.Map](p.Underlying(key.X)) && p.IsWritten(key)
	}
	mayBeCut := syntax.Is[*ast.SliceExpr](e) ||
		(syntax.Is[*ast.CallExpr](e) || syntax.Is[*ast.IndexExpr](e)) && p.Uses(collects)
	named := mayBeCut && p.AssignedTo(e) != nil && !p.Same(p.AssignedTo(e), p.Origin(e))
	return named || p.isStored(e) || p.isReturned(e)
}

// isEmptyClone reports whether e is append(s[:0:0], …), which still points at s if nothing is added.
func (p *Pass) isEmptyClone(e ast.Expr) bool {
	if !p.Calls(e, "append") {
		return false
	}
	cut, ok := e.(*ast.CallExpr).Args[0].(*ast.SliceExpr)
	return ok && cut.Slice3 && p.IsZero(cut.Max)
}
