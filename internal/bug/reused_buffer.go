package bug

import (
	"fmt"
	"go/ast"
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
		"lent": {"{name} returns its own buffer, which was filled again while this slice was still in use.",
			cloneKept},
		"kept": {"{name} is kept here without a copy, and its array is then filled again.", cloneKept},
		"given": {"{func} keeps its caller's slice {name} without a copy, and the caller then changes it.",
			cloneKept},
		"captured": {"This function reads {name} later, when the loop may have filled it again.",
			"Give it a copy, made with slices.Clone."},
	},
	Sites: map[string]string{
		"reused-buffer": "%s is only lent: its owner writes to the same array again.",
		"stored-slice":  "This keeps %s without copying it, and its array is written to afterwards.",
	},
	Watch: func(p *Pass, n ast.Node) Sensor { return sensorIf(p.capturedBuffer(n) != nil, Reach) },
	Judge: func(p *Pass) {
		for _, s := range p.shares() {
			if p.IsSlice(s.e) && p.tableOf(s.e) == nil && !s.isWritten && p.isStored(s.e) &&
				p.saw(s.e, probe.Refilled) {
				s.accuse(Suspect{Form: "kept"})
			}
		}
		for _, s := range p.shares() {
			value := p.bare(s.e)
			if p.isGivenHeader(s.e) {
				value = p.ValueOf(s.e)
			}
			switch {
			case !p.IsSlice(s.e) || s.isWritten || p.tableOf(s.e) != nil:
			case p.CallsLibraryMethod(value):
				s.accuse(Suspect{Form: "lent", Name: p.Text(value.(*ast.CallExpr).Fun)})
			case !s.Blank && p.isBuffer(p.Named(p.Origin(value))):
				s.accuse(Suspect{Form: "kept"})
			case syntax.IsParam(p.Named(value)) && p.isStored(s.e):
				s.accuse(Suspect{Form: "given", Func: p.FuncOf(s.e).Name, Evidence: Shares})
			}
		}
		for s := range p.observed(probe.Ran) {
			if buffer := p.capturedBuffer(s.Node); buffer != nil {
				c := p.edited(s.Node, p.wrap(s.Node, fmt.Sprintf("{ %s := slices.Clone(%[1]s); ", buffer.Name), " }"))
				p.report(s, Suspect{Form: "captured", Name: buffer.Name, Cure: c.importing("slices")})
			}
		}
	},
}

// isBuffer reports whether a library reads input into v.
func (p *Pass) isBuffer(v *types.Var) bool {
	return slices.ContainsFunc(p.Mentions(v), func(use ast.Expr) bool {
		if cut, ok := p.Parent(use).(*ast.SliceExpr); ok && cut.Low == nil {
			use = cut
		}
		return p.Does(p.user(use), syntax.Fills)
	})
}

// capturedBuffer returns a slice that the function of a go or defer statement only reads, and that a loop around it
// writes.
func (p *Pass) capturedBuffer(stmt ast.Node) *ast.Ident {
	call, _ := stmt.(*ast.ExprStmt)
	starts := call != nil && p.Calls(call.X, "sync.Go", "errgroup.Go") || syntax.Is[*ast.GoStmt](stmt) ||
		syntax.Is[*ast.DeferStmt](stmt)
	if !starts || !p.InList(stmt) || p.LoopAround(stmt) == nil {
		return nil
	}
	loop := p.LoopAround(stmt)
	for n := range ast.Preorder(stmt) {
		name, _ := n.(*ast.Ident)
		if name == nil || !p.IsSlice(name) || p.Named(name) == nil || p.Named(name).IsField() ||
			p.FuncAt(name) == p.FuncAt(stmt) || syntax.Within(loop, p.Named(name).Pos()) {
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
