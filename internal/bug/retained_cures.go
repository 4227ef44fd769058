package bug

import (
	"go/ast"
	"go/types"
	"math/bits"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// copiedPieces copies at every site that holds the same blocks, since one alone would free nothing.
func (p *Pass) copiedPieces(first Observation) *Cure {
	all := p.copiedPiece(first.Node.(ast.Expr))
	for s := range p.observed(probe.Piece) {
		if s.Other != first.Other || s.Site == first.Site || all == nil ||
			p.At(s.Node.Pos()) != p.At(first.Node.Pos()) {
			continue
		}
		if c := p.copiedPiece(s.Node.(ast.Expr)); c != nil {
			all.Edits = append(all.Edits, c.Edits...)
		}
	}
	return all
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

// dropped replaces a buffer that has just been emptied, if it is large.
func (p *Pass) dropped(s Observation, buffer ast.Expr) *Cure {
	stmt, t := p.StatementOf(buffer), p.Info.TypeOf(buffer)
	limit := min(64<<10, 1<<bits.Len(uint(s.Count/8)))
	if p.IsSlice(buffer) {
		const drop = "if cap(%s) > %d { %[1]s = %[3]s{} }"
		return p.edited(stmt, p.lineAfter(stmt, drop, p.Text(buffer), limit/max(s.ElemSize, 1), p.typeText(t, stmt)))
	}
	value := p.Text(buffer)
	if syntax.Is[*types.Pointer](t) {
		value = "*" + value
	}
	drop := p.lineAfter(stmt, "if %s.Cap() > %d { %s = bytes.Buffer{} }", p.operand(buffer), limit, value)
	return p.edited(stmt, drop).importing("bytes")
}
