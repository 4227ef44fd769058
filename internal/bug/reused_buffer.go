package bug

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// reusedBuffer is a slice that was kept while its owner, a library or the program
// itself, filled the array again. A slice that is kept in order to be written is a view, and is meant.
var reusedBuffer = &Kind{
	Name:    "reused-buffer",
	Summary: "a buffer kept past its reuse",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"lent":     {"{name} returns its own buffer, which was filled again while this slice was still in use.", cloneKept},
		"kept":     {"{name} is kept here without a copy, and its array is then filled again.", cloneKept},
		"given":    {"{func} keeps its caller's slice {name} without a copy, and the caller then changes it.", cloneKept},
		"captured": {"This function reads {name} later, when the loop may have filled it again.", "Give it a copy, made with slices.Clone."},
	},
	Sites: map[string]string{
		"reused-buffer": "%s is only lent: its owner writes to the same array again.",
		"stored-slice":  "This keeps %s without copying it, and its array is written to afterwards.",
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		if p.capturedBuffer(n) != nil {
			return Reach
		}
		e, ok := n.(ast.Expr)
		return sensorIf(ok && p.IsSlice(e) && (p.lender(e) != nil || !p.IsFresh(e) && !p.Appends(e) && (p.isStored(e) || p.leavesBuffer(e))), Keep)
	},
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Refilled) {
			if e := s.Node.(ast.Expr); p.IsSlice(e) && p.isStored(e) && !p.Appends(e) && p.isKeptAlike(e, s.OtherNode.(ast.Expr)) && !p.reaches(e, p.writes) {
				if change, seen := p.sightingAt(e, probe.Changed); seen && change.Step >= 0 {
					s = change // its step shows the write itself
				}
				p.report(s, Suspect{Form: "kept", Name: p.Text(e), Cure: p.cloned(e)})
			}
		}
		for s := range p.sighted(probe.Changed) {
			e := s.Node.(ast.Expr)
			if !p.IsSlice(e) {
				continue
			}
			if call := p.lender(e); call != nil && !p.isUsedAtOnce(e, call) && !p.isWrittenFrom(e) {
				p.report(s, Suspect{Form: "lent", Name: p.Text(call.Fun), Cure: p.clonedLoan(e)})
			} else if !s.Blank && (p.leavesBuffer(e) || p.isStored(e) && p.isBuffer(p.Origin(e))) && !p.reaches(e, p.writes) {
				p.report(s, Suspect{Form: "kept", Name: p.Text(e), Cure: p.cloned(e)})
			} else if !s.Blank && p.isTakenOver(e) {
				p.report(s, Suspect{Form: "given", Evidence: MayBeMeant, Name: p.Text(e), Func: p.FuncOf(e).Name})
			}
		}
		for s := range p.sighted(probe.Ran) {
			if buffer := p.capturedBuffer(s.Node); buffer != nil {
				c := p.edited(s.Node, p.wrap(s.Node, fmt.Sprintf("{ %s := slices.Clone(%[1]s); ", buffer.Name), " }"))
				p.report(s, Suspect{Form: "captured", Name: buffer.Name, Cure: c.importing("slices")})
			}
		}
	},
}

// isTakenOver reports whether a function stores its parameter e, and nothing writes through what it
// stored. The code cannot tell whether that was for a copy or for a live view.
func (p *Pass) isTakenOver(e ast.Expr) bool {
	return syntax.IsParam(p.Named(e)) && p.isStored(e) && !syntax.Is[*ast.SendStmt](p.Parent(e)) && !syntax.Is[*ast.GoStmt](p.StatementOf(e)) && !p.reaches(e, p.writes)
}

// capturedBuffer returns a slice that the function of a go or defer statement only reads, and that a loop around it writes.
func (p *Pass) capturedBuffer(stmt ast.Node) *ast.Ident {
	call, _ := stmt.(*ast.ExprStmt)
	starts := call != nil && p.Calls(call.X, "sync.Go", "errgroup.Go") || syntax.Is[*ast.GoStmt](stmt) || syntax.Is[*ast.DeferStmt](stmt)
	if !starts || !p.InList(stmt) || p.LoopAround(stmt) == nil {
		return nil
	}
	loop := p.LoopAround(stmt)
	for n := range ast.Preorder(stmt) {
		name, _ := n.(*ast.Ident)
		if name == nil || !p.IsSlice(name) || p.Named(name) == nil || p.Named(name).IsField() || p.FuncAt(name) == p.FuncAt(stmt) || syntax.Within(loop, p.Named(name).Pos()) {
			continue
		}
		changes := func(within ast.Node) bool {
			return slices.ContainsFunc(p.Mentions(p.Named(name)), func(e ast.Expr) bool {
				return syntax.Within(within, e.Pos()) && (p.IsTarget(e) || p.reaches(e, p.writes))
			})
		}
		if changes(loop) && !changes(stmt) {
			return name
		}
	}
	return nil
}

// lender returns the call to a library's method that e is, or is assigned a result of, if the program holds on to it.
func (p *Pass) lender(e ast.Expr) *ast.CallExpr {
	if assign, ok := p.Parent(e).(*ast.AssignStmt); ok && len(assign.Lhs) > len(assign.Rhs) && p.IsTarget(e) && StatementAfter(p.File, e) != nil && !syntax.IsBlank(e) && p.Repeatable(e) {
		e = assign.Rhs[0]
	} else if p.isConsumed(e) {
		return nil
	}
	if p.CallsLibraryMethod(e) && !p.Appends(e) {
		return e.(*ast.CallExpr)
	}
	return nil
}

// StatementAfter returns the statement after which the left side of an assignment can be looked at, or nil.
func StatementAfter(f *syntax.File, target ast.Expr) ast.Node {
	stmt := f.Parent(target)
	if test, ok := f.Parent(stmt).(*ast.IfStmt); ok && test.Else == nil && stmt.(*ast.AssignStmt).Tok == token.ASSIGN {
		stmt = test
	}
	if !f.InList(stmt) {
		return nil
	}
	return stmt
}

// isConsumed reports whether nothing can be left of e once its expression has been evaluated.
func (p *Pass) isConsumed(e ast.Expr) bool {
	switch user := p.Parent(e).(type) {
	case *ast.CallExpr:
		result := p.Underlying(user)
		spread := user.Ellipsis.IsValid() && user.Args[len(user.Args)-1] == e && p.Calls(user, "append")
		holds := syntax.Is[*types.Pointer](result) || syntax.Is[*types.Signature](result) || syntax.Is[*types.Interface](result) && p.Calls(user, syntax.Conversion) ||
			p.Calls(user, "", "String", "sync.Put") || p.Does(user, syntax.Cuts) || p.IsSlice(user) && !p.IsFresh(user) && !spread
		return !holds && !p.isStored(e) && !syntax.Is[*ast.DeferStmt](p.Parent(user))
	case *ast.ExprStmt, *ast.IndexExpr, *ast.BinaryExpr, *ast.DeferStmt, *ast.GoStmt:
		return true
	}
	return false
}

func (p *Pass) isWrittenFrom(e ast.Expr) bool {
	if !p.IsTarget(e) {
		return p.reaches(e, p.writes)
	}
	return slices.ContainsFunc(p.Mentions(p.Named(e)), func(e ast.Expr) bool { return p.reaches(e, p.writes) })
}

func (p *Pass) clonedLoan(e ast.Expr) *Cure {
	if p.IsTarget(e) {
		return p.edited(e, p.lineAfter(StatementAfter(p.File, e), cloning, p.Text(e))).importing("slices")
	}
	return p.cloned(e)
}

func (p *Pass) isKeptAlike(a, b ast.Expr) bool {
	return a == b || p.containerOf(a) != nil && p.containerOf(b) != nil && p.Same(p.containerOf(a), p.containerOf(b))
}

// leavesBuffer reports whether e is a buffer, or a part of one, that is returned or given a name.
func (p *Pass) leavesBuffer(e ast.Expr) bool {
	if target := p.AssignedTo(e); !syntax.Is[*ast.ReturnStmt](p.Parent(e)) && (target == nil || syntax.IsBlank(target) || p.Same(target, p.Origin(e))) {
		return false
	}
	return !syntax.Is[*ast.CallExpr](e) && p.isBuffer(p.Origin(e))
}

// isBuffer reports whether input is read into e, or e is what a Write method may not keep.
func (p *Pass) isBuffer(e ast.Expr) bool {
	v := p.Named(e)
	if fn := p.FuncOf(e); syntax.IsParam(v) && fn.Name == "Write" && fn.Signature.Recv() != nil {
		return true
	}
	return v != nil && slices.ContainsFunc(p.Mentions(v), func(use ast.Expr) bool {
		if cut, ok := p.Parent(use).(*ast.SliceExpr); ok && cut.Low == nil {
			use = cut
		}
		call, ok := p.Parent(use).(*ast.CallExpr)
		if ok && p.Calls(call, "copy") { // the program's own reader
			return call.Args[0] == use && p.Named(p.Origin(call.Args[1])) != v && v.Kind() != types.LocalVar && !syntax.IsParam(v) && syntax.Within(p.FuncAt(call), e.Pos())
		}
		return ok && p.Does(call, syntax.Fills)
	})
}
