package bug

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/edit"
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
		"callee": {
			"This loop goes on after {other} has deleted from its slice and moved the elements, so it passes one over.",
			"Range over a clone, go backwards, or use slices.DeleteFunc.",
		},
	},
	Sites: map[string]string{
		"changed-in-loop": "The loop goes on reading the array of %s while its body changes it.",
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		if slice, _ := p.LoopedOver(n); slice != nil {
			return Loop
		}
		return sensorIf(p.reshapes(n), Assign)
	},
	Judge: func(p *Pass) {
		for s := range p.observed(probe.Skipped) {
			slice, index := p.LoopedOver(s.Node)
			suspect := Suspect{Evidence: Seen, Other: s.Node, Node: s.OtherNode,
				Name: p.Text(slice), Cure: p.safeLoop(s.Node, s.OtherNode)}
			if !syntax.Within(s.Node, s.OtherNode.Pos()) {
				suspect.Form, suspect.Node, suspect.Other = "callee", s.Node, s.OtherNode
			} else if syntax.Is[*ast.ForStmt](s.Node) && p.deletesAhead(s.OtherNode.(ast.Expr), index) {
				continue
			}
			p.report(s, suspect)
		}
	},
	Explains: func(_, other Suspect) bool { return other.Deletes },
}

// deletesAhead reports whether a counting loop deletes at some other index than its own. It then misses nothing.
func (p *Pass) deletesAhead(target, index ast.Expr) bool {
	call, calls := p.ValueOf(target).(*ast.CallExpr)
	return calls && !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		if cut, ok := arg.(*ast.SliceExpr); ok && cut.High != nil {
			arg = cut.High
		}
		element, isElement := arg.(*ast.IndexExpr)
		return p.Same(arg, index) || isElement && p.Same(element.Index, index)
	})
}

// reshapes reports whether n is a slice that is assigned something other than itself with more elements.
func (p *Pass) reshapes(n ast.Node) bool {
	assign, ok := p.Parent(n).(*ast.AssignStmt)
	target, _ := n.(ast.Expr)
	if !ok || assign.Tok != token.ASSIGN || !p.IsTarget(target) || !p.IsSlice(target) || !p.Repeatable(target) ||
		!p.InList(assign) || syntax.IsBlank(n) {
		return false
	}
	if call, ok := p.ValueOf(target).(*ast.CallExpr); ok && p.Appends(call) && p.Same(call.Args[0], target) {
		return false
	}
	// The statement may change what the left side means, or make it valid.
	simple := len(assign.Lhs) == 1 && !p.CallsOwn(assign)
	return simple || !syntax.Contains(target, func(n ast.Node) bool {
		index, ok := n.(*ast.IndexExpr)
		return ok && p.IsSlice(index.X)
	}) &&
		!slices.ContainsFunc(assign.Lhs, func(other ast.Expr) bool {
			return other != target && p.Named(other) == p.RootVar(target)
		})
}

// LoopedOver returns the slice that n goes through from front to back, and its index. They are nil for any other node.
func (p *Pass) LoopedOver(n ast.Node) (slice, index ast.Expr) {
	switch loop := n.(type) {
	case *ast.RangeStmt:
		if slice = p.ranged(loop); loop.Key != nil && p.IsSlice(slice) && !syntax.Is[*ast.CompositeLit](slice) &&
			!p.Calls(loop.X, "slices.Backward") {
			return slice, loop.Key
		}
	case *ast.ForStmt: // any loop with a condition such as i < n, in which something is indexed by i
		cond, _ := loop.Cond.(*ast.BinaryExpr)
		if cond == nil || !syntax.Is[*ast.Ident](cond.X) || cond.Op == token.GTR || cond.Op == token.GEQ {
			break
		}
		for _, i := range p.Mentions(p.Named(cond.X)) {
			element, ok := p.Parent(i).(*ast.IndexExpr)
			if !ok || element.Index != i || !syntax.Within(loop.Body, i.Pos()) || !p.IsSlice(element.X) {
				continue
			}
			isSafeToRead := syntax.Is[*ast.Ident](element.X) && p.Named(element.X).Pos() < loop.Pos() ||
				strings.Contains(p.Text(cond.Y), "len("+p.Text(element.X)+")")
			if isSafeToRead && p.Repeatable(element.X) {
				return element.X, cond.X
			}
		}
	}
	return nil, nil
}

// ranged returns what a loop goes through: s also for "range len(s)" and "range slices.All(s)".
func (p *Pass) ranged(loop *ast.RangeStmt) ast.Expr {
	if p.Calls(loop.X, "len", "slices.All", "slices.Backward") {
		return p.bare(loop.X.(*ast.CallExpr).Args[0])
	}
	return p.bare(loop.X)
}

// safeLoop goes over a copy if the loop has no index, and else backwards, or a step back after the deletion.
func (p *Pass) safeLoop(n, deletion ast.Node) *Cure {
	slice, index := p.LoopedOver(n)
	var backwards edit.Edit
	switch loop := n.(type) {
	case *ast.RangeStmt:
		if syntax.IsBlank(index) {
			return p.cloned(slice)
		}
		backwards = p.replace(loop.X.Pos(), loop.X.End(), "slices.Backward("+p.Text(slice)+")").Importing("slices")
	case *ast.ForStmt:
		start, _ := loop.Init.(*ast.AssignStmt)
		if start == nil || loop.Post == nil || len(start.Lhs) > 1 {
			return p.edited(deletion, p.lineAfter(p.StatementOf(deletion), "%s--", p.Text(index)))
		}
		cond := loop.Cond.(*ast.BinaryExpr)
		last := p.Text(cond.Y)
		if cond.Op != token.LEQ {
			last += " - 1"
		}
		header := fmt.Sprintf("%[2]s; %[1]s >= %[3]s; %[1]s--", p.Text(index), last, p.Text(start.Rhs[0]))
		backwards = p.replace(start.Rhs[0].Pos(), loop.Post.End(), header)
	}
	return &Cure{Pos: n.Pos(), Edits: []edit.Edit{backwards}, Reorders: true}
}
