package bug

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// staleElements is old elements that come back into a slice, because a decoder or a
// longer cut reuses its array and then sets only some of their fields.
var staleElements = &Kind{
	Name:    "stale-elements",
	Summary: "old elements that a decoder, or a longer cut, fills only in part",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"emptied": {
			"This shortens {name} and leaves its old elements in the array. The decoder on {other} reuses them, " +
				"and keeps each field that the input leaves out.",
			"Set the slice to nil, or clear it up to its capacity.",
		},
		"decoded": {"This decodes into the old elements of {name}, and keeps each field that the input leaves out.",
			"Decode into a new variable, or set the slice to nil first."},
		"revived": {
			"This cut reaches past the len of {name}, and brings back what was there before {other} emptied it.",
			"Clear the old elements, or cut no further than len.",
		},
		"cut": {"This cut brings old elements back into {name}, with the fields that they had.",
			"Assign the whole element, or clear it first."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		if e, _ := n.(ast.Expr); DecodedSlices(p.File, e) != nil {
			return Decode
		}
		return sensorIf(CutFrom(p.File, n) != nil, Cut)
	},
	Judge: func(p *Pass) {
		for s := range p.observed(probe.Exposed) {
			p.judgeCut(s)
		}
		for s := range p.observed(probe.DecodedOver) {
			p.judgeDecoding(s)
		}
	},
}

// CutFrom returns the slice of a cut that may reach past its length, or nil.
func CutFrom(f *syntax.File, n ast.Node) ast.Expr {
	cut, ok := n.(*ast.SliceExpr)
	if !ok || cut.High == nil || f.Emptied(cut) || f.CallsOwn(cut) {
		return nil
	}
	slice := cut.X
	if f.Calls(slice, "slices.Grow") {
		slice = slice.(*ast.CallExpr).Args[0]
	}
	if !f.IsSlice(slice) || !f.Repeatable(slice) ||
		f.Named(f.Origin(slice)) == nil && !syntax.Is[*ast.StarExpr](f.Origin(slice)) {
		return nil
	}
	return slice
}

// judgeCut leaves alone a cut that takes back what was only set aside. It is a bug if it asks
// slices.Grow for new elements, if they are then set only in part, or if the slice was emptied for another round.
func (p *Pass) judgeCut(s Observation) {
	cut, slice := s.Node.(*ast.SliceExpr), CutFrom(p.File, s.Node)
	if target := p.AssignedTo(cut); target != nil && p.InList(p.Parent(cut)) &&
		(slice != cut.X || p.setsPartsAfter(target)) {
		c := p.edited(cut, p.lineBefore(p.Parent(cut),
			"clear(%s[len(%[2]s):cap(%[2]s)])", p.operand(slice), p.Text(slice)))
		p.report(s, Suspect{Form: "cut", Name: p.Text(target), Cure: c})
		return
	}
	for n := range p.Nodes() {
		emptied, _ := n.(*ast.SliceExpr)
		if p.Emptied(n) && (s.Count > 1 || p.FuncAt(n) != p.FuncAt(cut)) && p.IsSlice(emptied.X) &&
			p.Repeatable(emptied.X) && p.mayBecome(emptied, slice) {
			fresh := fmt.Sprintf("make(%s, 0, cap(%s))", p.typeText(p.Info.TypeOf(emptied), n), p.Text(emptied.X))
			p.report(s, Suspect{Form: "revived", Other: n, Name: p.Text(slice),
				Cure: p.edited(n, p.replace(n.Pos(), n.End(), fresh))})
			return
		}
	}
}

// judgeDecoding blames the cut that hid the old elements, if there is one.
func (p *Pass) judgeDecoding(s Observation) {
	arg, stmt := s.Node.(ast.Expr), p.Enclosing(s.Node, p.InList)
	c, decoded := p.edited(stmt), DecodedSlices(p.File, arg)
	for _, slice := range decoded {
		if i := slices.IndexFunc(p.Values(slice.Var), func(e ast.Expr) bool { return p.Emptied(e) }); i >= 0 {
			cut := p.Values(slice.Var)[i]
			p.report(s, Suspect{Form: "emptied", Node: cut, Other: arg,
				Name: p.Text(p.Origin(cut)), Cure: p.withoutRoom(cut.(*ast.SliceExpr))})
			return
		}
		c.Edits = append(c.Edits, p.lineBefore(stmt, "%s = nil", slice.Text))
	}
	p.report(s, Suspect{Form: "decoded", Name: decoded[0].Text, Cure: c})
}

// withoutRoom replaces s[:0] with nil, or with s[:0:0] where a type is needed.
func (p *Pass) withoutRoom(cut *ast.SliceExpr) *Cure {
	if p.IsTarget(p.AssignedTo(cut)) && p.used(cut) == cut && !p.declares(p.AssignedTo(cut)) {
		return p.edited(cut, p.replace(cut.Pos(), cut.End(), "nil"))
	}
	return p.edited(cut, p.wrap(cut.High, "", ":0"))
}

// Decoded is a slice that a decoder may fill in part: its source, and the variable or field that it is, if any.
type Decoded struct {
	Text string
	Var  *types.Var
}

// DecodedSlices returns the slices behind e, if that is the pointer that a decoder is given.
func DecodedSlices(f *syntax.File, e ast.Expr) (all []Decoded) {
	pointer, _ := f.Underlying(e).(*types.Pointer)
	call, _ := f.Parent(e).(*ast.CallExpr)
	if pointer == nil || call == nil || !f.Does(call, syntax.Decodes) || call.Fun == e || !f.Repeatable(e) ||
		f.Enclosing(e, f.InList) == nil {
		return nil
	}
	var visit func(Decoded, types.Type)
	visit = func(d Decoded, t types.Type) {
		switch t := t.Underlying().(type) {
		case *types.Slice:
			if !syntax.Is[*types.Basic](t.Elem().Underlying()) {
				all = append(all, d)
			}
		case *types.Struct:
			for field := range t.Fields() {
				if field.Exported() {
					visit(Decoded{d.Text + "." + field.Name(), field.Origin()}, field.Type())
				}
			}
		}
	}
	if into := f.Addressed(e); syntax.Is[*ast.UnaryExpr](e) && into != nil {
		visit(Decoded{f.Text(into), f.Named(into)}, pointer.Elem())
	} else if syntax.Is[*ast.Ident](e) {
		visit(Decoded{Text: "(*" + f.Text(e) + ")"}, pointer.Elem())
	}
	return all
}

// setsPartsAfter reports whether the function goes on to set a field of an element of a slice, to add to one, or to
// take its address.
func (p *Pass) setsPartsAfter(slice ast.Expr) bool {
	return slices.ContainsFunc(p.Mentions(p.Named(slice)), func(use ast.Expr) bool {
		element, ok := p.Parent(use).(*ast.IndexExpr)
		return ok && use.Pos() > slice.Pos() && p.FuncAt(use) == p.FuncAt(slice) && p.fills(use) && !p.IsTarget(element)
	})
}
