package bug

import (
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
		"emptied": {"This shortens {name} and leaves its old elements in the array. The decoder on {other} reuses them, and keeps each field that the input leaves out.",
			"Set the slice to nil, or clear it up to its capacity."},
		"decoded": {"This decodes into the old elements of {name}, and keeps each field that the input leaves out.", "Decode into a new variable, or set the slice to nil first."},
		"cut":     {"This cut brings old elements back into {name}, with the fields that they had.", "Assign the whole element, or clear it first."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		if e, _ := n.(ast.Expr); DecodedSlices(p.File, e) != nil {
			return Decode
		}
		return sensorIf(p.reshapes(n), Assign)
	},
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Exposed) {
			if target := s.Node.(ast.Expr); syntax.Is[*ast.SliceExpr](p.ValueOf(target)) && p.setsFieldsAfter(target) {
				c := p.edited(target, p.lineBefore(p.Parent(target), "clear(%s[len(%[2]s):cap(%[2]s)])", p.operand(target), p.Text(target)))
				p.report(s, Suspect{Form: "cut", Name: p.Text(target), Cure: c})
			}
		}
		for s := range p.sighted(probe.DecodedOver) {
			p.judgeDecoding(s)
		}
	},
}

// judgeDecoding blames the cut that hid the old elements, if there is one.
func (p *Pass) judgeDecoding(s Sighting) {
	arg := s.Node.(ast.Expr)
	into := p.Addressed(arg)
	for _, use := range p.Mentions(p.RootVar(into)) {
		part, _ := p.Selected(use)
		if cut := p.ValueOf(part); p.Emptied(cut) && slices.Contains(DecodedSlices(p.File, arg), p.Text(part)) {
			p.report(s, Suspect{Form: "emptied", Node: cut, Other: arg, Name: p.Text(part), Cure: p.edited(cut, p.replace(cut.Pos(), cut.End(), "nil"))})
			return
		}
	}
	stmt := p.Enclosing(arg, p.InList)
	c := p.edited(stmt)
	for _, slice := range DecodedSlices(p.File, arg) {
		c.Edits = append(c.Edits, p.lineBefore(stmt, "%s = nil", slice))
	}
	p.report(s, Suspect{Form: "decoded", Name: p.Text(into), Cure: c})
}

// DecodedSlices returns the source of the slices that a decoder may fill in part, if e is the &v that it is given.
func DecodedSlices(f *syntax.File, e ast.Expr) (texts []string) {
	if !syntax.Is[*ast.UnaryExpr](e) || f.Addressed(e) == nil || !f.Does(f.Parent(e), syntax.Decodes) || !f.Repeatable(e) || f.Enclosing(e, f.InList) == nil {
		return nil
	}
	var visit func(text string, t types.Type)
	visit = func(text string, t types.Type) {
		switch t := t.(type) {
		case *types.Slice:
			if !syntax.Is[*types.Basic](t.Elem().Underlying()) {
				texts = append(texts, text)
			}
		case *types.Struct:
			for field := range t.Fields() {
				if field.Exported() {
					visit(text+"."+field.Name(), field.Type().Underlying())
				}
			}
		}
	}
	visit(f.Text(f.Addressed(e)), f.Underlying(f.Addressed(e)))
	return texts
}

// setsFieldsAfter reports whether the function goes on to set a field of an element of a slice, or to take its address.
func (p *Pass) setsFieldsAfter(slice ast.Expr) bool {
	return slices.ContainsFunc(p.Mentions(p.Named(slice)), func(use ast.Expr) bool {
		element, ok := p.Parent(use).(*ast.IndexExpr)
		return ok && use.Pos() > slice.Pos() && p.FuncAt(use) == p.FuncAt(slice) && syntax.Is[*types.Struct](p.Underlying(element)) && p.fills(use) && !p.IsWritten(element)
	})
}
