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
	arg, stmt := s.Node.(ast.Expr), p.Enclosing(s.Node, p.InList)
	c, decoded := p.edited(stmt), DecodedSlices(p.File, arg)
	for _, slice := range decoded {
		if i := slices.IndexFunc(p.Values(slice.Var), func(e ast.Expr) bool { return p.Emptied(e) }); i >= 0 {
			cut := p.Values(slice.Var)[i]
			p.report(s, Suspect{Form: "emptied", Node: cut, Other: arg, Name: p.Text(p.Origin(cut)), Cure: p.edited(cut, p.replace(cut.Pos(), cut.End(), "nil"))})
			return
		}
		c.Edits = append(c.Edits, p.lineBefore(stmt, "%s = nil", slice.Text))
	}
	p.report(s, Suspect{Form: "decoded", Name: decoded[0].Text, Cure: c})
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
	if pointer == nil || call == nil || !f.Does(call, syntax.Decodes) || call.Fun == e || !f.Repeatable(e) || f.Enclosing(e, f.InList) == nil {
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

// setsFieldsAfter reports whether the function goes on to set a field of an element of a slice, or to take its address.
func (p *Pass) setsFieldsAfter(slice ast.Expr) bool {
	return slices.ContainsFunc(p.Mentions(p.Named(slice)), func(use ast.Expr) bool {
		element, ok := p.Parent(use).(*ast.IndexExpr)
		return ok && use.Pos() > slice.Pos() && p.FuncAt(use) == p.FuncAt(slice) && syntax.Is[*types.Struct](p.Underlying(element)) && p.fills(use) && !p.IsWritten(element)
	})
}
