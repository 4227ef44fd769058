package bug

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// deleteInRange is a loop that goes on after an element has been deleted from its
// slice, and so passes over the one that took its place.
var deleteInRange = &Kind{
	Name:    "delete-in-range",
	Summary: "a deletion from the slice of a running loop",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"": {"The loop on {other} goes on after this deletion has moved the elements of {name}, so it passes one over.",
			"Use slices.DeleteFunc, or go backwards."},
		"callee": {"This loop goes on after {other} has deleted from its slice and moved the elements, so it passes one over.",
			"Range over a clone, go backwards, or use slices.DeleteFunc."},
	},
	Sites: map[string]string{
		"changed-in-loop": "The loop goes on reading the array of %s while its body changes it.",
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		if LoopedOver(p.File, n) != nil {
			return Loop
		}
		return sensorIf(p.reshapes(n), Assign)
	},
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Skipped) {
			if p.deletesAhead(s.Node, s.OtherNode.(ast.Expr)) {
				continue
			}
			suspect := Suspect{Evidence: Seen, Other: s.Node, Node: s.OtherNode, Name: p.Text(LoopedOver(p.File, s.Node))}
			if suspect.Cure = p.safeLoop(s.Node); suspect.Cure.Site == nil {
				suspect.Cure.Reorders = true
			}
			if !syntax.Within(s.Node, s.OtherNode.Pos()) {
				suspect.Form, suspect.Node, suspect.Other = "callee", s.Node, s.OtherNode
			}
			p.report(s, suspect)
		}
	},
	Explains: func(_, other Suspect) bool { return other.Deletes },
}

// deletesAhead reports whether a counting loop deletes at some other index than its own. It then misses nothing.
func (p *Pass) deletesAhead(n ast.Node, target ast.Expr) bool {
	loop, counts := n.(*ast.ForStmt)
	call, calls := p.ValueOf(target).(*ast.CallExpr)
	if !counts || !calls || !syntax.Within(loop, call.Pos()) {
		return false
	}
	i := loop.Post.(*ast.IncDecStmt).X
	return !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		if cut, ok := arg.(*ast.SliceExpr); ok && cut.High != nil {
			arg = cut.High
		}
		element, isElement := arg.(*ast.IndexExpr)
		return p.Same(arg, i) || isElement && p.Same(element.Index, i)
	})
}

// reshapes reports whether n is a slice that is assigned something other than itself with more elements.
func (p *Pass) reshapes(n ast.Node) bool {
	assign, ok := p.Parent(n).(*ast.AssignStmt)
	target, _ := n.(ast.Expr)
	if !ok || assign.Tok != token.ASSIGN || !p.IsTarget(target) || !p.IsSlice(target) || !p.Repeatable(target) || !p.InList(assign) || syntax.IsBlank(n) {
		return false
	}
	if call, ok := p.ValueOf(target).(*ast.CallExpr); ok && p.Appends(call) && p.Same(call.Args[0], target) {
		return false
	}
	// The statement may change what the left side means, or make it valid.
	simple := len(assign.Lhs) == 1 && !p.CallsOwn(assign)
	return simple || !syntax.Contains(target, func(n ast.Node) bool { index, ok := n.(*ast.IndexExpr); return ok && p.IsSlice(index.X) }) &&
		!slices.ContainsFunc(assign.Lhs, func(other ast.Expr) bool { return other != target && p.Named(other) == p.RootVar(target) })
}

// LoopedOver returns the slice that n goes through from front to back, or nil.
func LoopedOver(f *syntax.File, n ast.Node) ast.Expr {
	switch loop := n.(type) {
	case *ast.RangeStmt:
		if loop.Key != nil && f.IsSlice(loop.X) && !syntax.Is[*ast.CompositeLit](loop.X) {
			return loop.X
		}
	case *ast.ForStmt:
		return countedOver(f, loop)
	}
	return nil
}

// countedOver is for "for i := a; i < b; i++", where only the loop changes i.
func countedOver(f *syntax.File, loop *ast.ForStmt) (slice ast.Expr) {
	init, _ := loop.Init.(*ast.AssignStmt)
	cond, _ := loop.Cond.(*ast.BinaryExpr)
	post, _ := loop.Post.(*ast.IncDecStmt)
	if init == nil || cond == nil || post == nil || len(init.Lhs) != 1 || init.Tok != token.DEFINE || cond.Op != token.LSS || post.Tok != token.INC ||
		!f.Same(init.Lhs[0], post.X) || !f.Same(cond.X, post.X) {
		return nil
	}
	for _, i := range f.Mentions(f.Named(post.X)) {
		if f.IsWritten(i) && i != post.X {
			return nil
		}
		element, ok := f.Parent(i).(*ast.IndexExpr)
		if ok && slice == nil && f.IsSlice(element.X) && isPlain(element.X) && f.RootVar(element.X) != nil && !syntax.Within(loop, f.RootVar(element.X).Pos()) &&
			(f.Text(cond.Y) == "len("+f.Text(element.X)+")" || syntax.Is[*ast.Ident](element.X)) {
			slice = element.X
		}
	}
	return slice
}

func isPlain(e ast.Expr) bool {
	return !syntax.Contains(e, func(n ast.Node) bool { return syntax.Is[*ast.CallExpr](n) || syntax.Is[*ast.IndexExpr](n) })
}

// safeLoop goes backwards if the loop deletes by index, and over a copy if not.
func (p *Pass) safeLoop(n ast.Node) *Cure {
	slice := LoopedOver(p.File, n)
	if loop, ok := n.(*ast.ForStmt); ok {
		init := loop.Init.(*ast.AssignStmt)
		return p.edited(loop, p.replace(init.Pos(), loop.Post.End(),
			fmt.Sprintf("%[1]s := len(%[2]s) - 1; %[1]s >= %[3]s; %[1]s--", p.Text(init.Lhs[0]), p.Text(slice), p.Text(init.Rhs[0]))))
	}
	if syntax.IsBlank(n.(*ast.RangeStmt).Key) {
		return p.cloned(slice)
	}
	return p.edited(n, p.wrap(slice, "slices.Backward(", ")")).importing("slices")
}
