package bug

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// retained is memory that the program is done with and the collector cannot free:
// an array that a small piece holds, or what pointers outside a length point at.
var retained = &Kind{
	Name:    "retained",
	Summary: "memory kept by a small piece or by pointers past len",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"piece": {"{element} holds {len} bytes, yet it keeps an array of {count} bytes alive.",
			"Copy the part that you keep, with slices.Clone or strings.Clone."},
		"pointers": {"This leaves pointers in the array of {name}, outside its len, and they keep alive what they point at.",
			"Zero the elements that you drop, with clear. slices.Delete does so itself."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		e, _ := n.(ast.Expr)
		switch {
		case p.InList(n):
			stmt, simple := n.(*ast.ExprStmt)
			return sensorIf(simple && p.CollectsGarbage(stmt.X) || n == LastOfMain(p.File), Census)
		case e == nil || !p.IsSlice(e) && !p.IsString(e):
			return 0
		case p.isCutUp(e):
			return Whole
		case p.reshapes(n):
			return Assign
		}
		return sensorIf(p.mayBePiece(e), Keep)
	},
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.OnlyHolder) {
			p.report(s, Suspect{Form: "piece", Evidence: Fallback, Name: s.Name, Func: s.Func, Len: s.Len, Count: s.Count})
		}
		large := len(slices.Collect(p.sighted(probe.LargeHeap))) > 0
		if !large && !p.Uses(awaitsCollection) {
			return
		}
		for s := range p.sighted(probe.Piece, probe.LeftBehind) {
			e := s.Node.(ast.Expr)
			suspect := Suspect{Form: "piece", Name: p.Text(e), Len: s.Len, Count: s.Count, Cure: p.copiedPiece(e)}
			if s.What == probe.LeftBehind {
				suspect.Form, suspect.Cure = "pointers", p.cleared(e)
			}
			if suspect.Cure != nil {
				suspect.Cure.Frees = large
				p.report(s, suspect)
			}
		}
	},
}

// Collecting is the functions with which a program collects garbage.
var Collecting = regexp.MustCompile(`^(runtime\.GC|debug\.FreeOSMemory)$`)

// A program that uses these shows in its output what was collected.
var awaitsCollection = regexp.MustCompile(`^(runtime\.(SetFinalizer|AddCleanup)|weak\.Make)$`)

// LastOfMain returns the statement before which the heap is measured if the program does not collect garbage itself.
func LastOfMain(f *syntax.File) ast.Node {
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

func (p *Pass) isCutUp(e ast.Expr) bool {
	switch user := p.Parent(e).(type) {
	case *ast.SliceExpr:
		return user.X == e && !p.FeedsItself(user, e)
	case *ast.CallExpr:
		return p.Does(user, syntax.Cuts) && user.Args[0] == e
	}
	// Room that was reserved and never used matters only to a program that looks at its memory.
	return p.Calls(e, "make") && len(e.(*ast.CallExpr).Args) == 3 && p.Uses(Collecting)
}

// mayBePiece reports whether e may be a part of something larger, and outlives its statement.
func (p *Pass) mayBePiece(e ast.Expr) bool {
	cut := syntax.Is[*ast.SliceExpr](e) || p.Does(e, syntax.Cuts) || p.isEmptyClone(e) || p.Calls(e, "slices.Clip")
	if !cut && (syntax.Is[*ast.CallExpr](e) || syntax.Is[*ast.BinaryExpr](e) || p.IsFresh(e)) {
		return false
	}
	if key, ok := p.Parent(e).(*ast.IndexExpr); ok && key.Index == e {
		return syntax.Is[*types.Map](p.Underlying(key.X)) && p.IsWritten(key)
	}
	named := cut && p.AssignedTo(e) != nil && !p.Same(p.AssignedTo(e), p.Origin(e)) && p.Uses(Collecting)
	return named || p.isStored(e) || syntax.Is[*ast.ReturnStmt](p.Parent(e))
}

// isEmptyClone reports whether e is append(s[:0:0], …), which still points at s if nothing is added.
func (p *Pass) isEmptyClone(e ast.Expr) bool {
	if !p.Calls(e, "append") {
		return false
	}
	cut, ok := e.(*ast.CallExpr).Args[0].(*ast.SliceExpr)
	return ok && cut.Slice3 && p.IsZero(cut.Max)
}

func (p *Pass) copiedPiece(e ast.Expr) *Cure {
	if p.IsTarget(e) {
		e = p.ValueOf(e)
	} else if !p.mayBePiece(e) {
		return nil
	}
	if call, _ := e.(*ast.CallExpr); p.isEmptyClone(e) && call.Ellipsis.IsValid() {
		return p.edited(e, p.replace(e.Pos(), e.End(), "slices.Clone("+p.Text(call.Args[1])+")")).importing("slices")
	}
	if p.IsString(e) {
		return p.edited(e, p.wrap(e, "strings.Clone(", ")")).importing("strings")
	}
	return p.edited(e, p.wrap(e, "slices.Clone(", ")")).importing("slices")
}

// cleared zeroes what an assignment leaves outside its slice.
func (p *Pass) cleared(target ast.Expr) *Cure {
	stmt, slice := p.Parent(target).(*ast.AssignStmt), p.operand(target)
	cut, ok := p.ValueOf(target).(*ast.SliceExpr)
	switch {
	case !ok || cut.Low == nil:
		return p.edited(stmt, p.lineAfter(stmt, "clear(%s[len(%[2]s):cap(%[2]s)])", slice, p.Text(target)))
	case len(stmt.Lhs) == 1 && p.Repeatable(cut):
		return p.edited(stmt, p.lineBefore(stmt, "clear(%s[:%s])", p.operand(cut.X), p.Text(cut.Low)))
	}
	return p.edited(cut, p.wrap(cut, "slices.Clone(", ")")).importing("slices")
}
