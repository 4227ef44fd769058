package bug

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// lostWrite is a change, other than an append, to a copy of an element, of an array or of a header.
var lostWrite = &Kind{
	Name:    "lost-write",
	Summary: "a write to a copy of an element or a header",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"parameter": {"{func} changed {name} in its own copy, which the caller never sees.",
			"Return the new value and assign it in the caller, or pass a pointer."},
		"receiver": {"{func} has a value receiver, so it changed {name} in a copy, which the caller never sees.",
			byPointer},
		"range":   {"{name} belongs to the loop's copy of an element, so the element does not change.", useIndex},
		"element": {"{name} belongs to a copy, made on {other}, so the original does not change.", storeBack},
		"address": {"{name} is the loop's copy of an element, so a write through this pointer misses the element.",
			"Take the address of the element, by its index."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		return sensorIf(p.writeToCopy(n) != nil || p.addressOfCopy(n) != nil, Reach)
	},
	Judge: func(p *Pass) {
		for s := range p.observed(probe.Ran) {
			if name := p.addressOfCopy(s.Node); name != nil {
				c := p.reachingOriginal(p.Named(name), name, func(original string) edit.Edit {
					return p.replace(name.Pos(), name.End(), original)
				})
				p.report(s, Suspect{Form: "address", Name: p.Text(name), Cure: c})
			} else if c := p.writeToCopy(s.Node); c != nil {
				c.report(s, true)
			}
		}
	},
}

// writeToCopy returns what a statement changes in vain, or nil.
func (p *Pass) writeToCopy(n ast.Node) *change {
	for _, target := range p.changedBy(n) {
		if !p.InList(n) || p.appendToCopy(n) != nil || !p.concernsSlices(target) {
			continue
		}
		c := p.changeOf(target, n)
		isPart := p.Named(target) != c.copy && !p.IsSlice(target)
		isPop := syntax.IsParam(c.copy) && p.removes(target) &&
			(c.allUses(c.measures) || c.isShownAsItIs() && c.originals() != nil)
		if c.reads == nil || isPop || c.isUpdate() && (isPart || c.isAllThatItsLoopDoes()) {
			return c
		}
	}
	return nil
}

// isAllThatItsLoopDoes reports whether the loop around a change calls nothing and assigns to nothing else.
func (c *change) isAllThatItsLoopDoes() bool {
	return !c.answers(c.FuncOf(c.stmt)) && c.rangeOf(c.copy) != nil &&
		!syntax.Contains(c.rangeOf(c.copy).Body, func(n ast.Node) bool {
			e, _ := n.(ast.Expr)
			return syntax.IsFuncCall(c.Info, n) || syntax.Is[*ast.SendStmt](n) ||
				c.IsWritten(e) && c.StorageOf(e) != c.copy
		})
}

// addressOfCopy returns v for "return &v", where v is a copy of an element of a slice.
func (p *Pass) addressOfCopy(n ast.Node) ast.Expr {
	ret, ok := n.(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 {
		return nil
	}
	name, _ := p.Addressed(ret.Results[0]).(*ast.Ident)
	if slice := p.collectionOf(p.Named(name)); name != nil && p.IsSlice(slice) && p.Repeatable(slice) &&
		p.LoopAround(n) != nil {
		return name
	}
	return nil
}

// changedBy returns what a statement assigns to, or hands to a function that does.
func (p *Pass) changedBy(n ast.Node) []ast.Expr {
	switch stmt := n.(type) {
	case *ast.AssignStmt:
		if stmt.Tok != token.DEFINE {
			return stmt.Lhs
		}
	case *ast.IncDecStmt:
		return []ast.Expr{stmt.X}
	case *ast.ExprStmt:
		call, ok := stmt.X.(*ast.CallExpr)
		if !ok {
			return nil
		}
		for _, e := range append([]ast.Expr{call.Fun}, call.Args...) {
			if changed := p.Addressed(e); changed != nil && !syntax.IsParam(p.StorageOf(changed)) &&
				(p.onlyAssigns(p.Receives(changed)) || p.onlyAssigns(p.Receives(e))) {
				return []ast.Expr{changed}
			}
		}
	}
	return nil
}

// onlyAssigns reports whether a function writes through a pointer parameter, and keeps it nowhere.
func (p *Pass) onlyAssigns(param *types.Var) (assigns bool) {
	for _, mention := range p.Mentions(param) {
		e, _ := p.Selected(mention)
		if e == mention {
			return false
		}
		assigns = assigns || p.IsWritten(e)
	}
	return assigns
}

// concernsSlices leaves to other tools the dead stores that have nothing to do with slices.
func (p *Pass) concernsSlices(target ast.Expr) bool {
	v := p.StorageOf(target)
	isWhole := p.Named(target) == v
	switch form, source := p.copyForm(v), p.ValueOf(p.Declaration(v)); {
	case form == "", syntax.IsBlank(target), p.IsSlice(target) && p.isFilledInPlace(v) && len(p.Values(v)) > 1:
		return false
	case form == "range":
		return true
	case p.IsSlice(target):
		return !isWhole || !syntax.Is[*ast.Ident](source) && p.isOnlyCut(target, v)
	case form == "element":
		return (!isWhole || !p.IsWritten(target)) &&
			(syntax.Is[*ast.IndexExpr](source) || syntax.Is[*ast.CallExpr](source))
	}
	return syntax.Is[*ast.IndexExpr](target)
}

// isOnlyCut tells a pop from the last step of a parser, and from a nil that lets memory go.
func (p *Pass) isOnlyCut(target ast.Expr, v *types.Var) bool {
	value := p.ValueOf(target)
	return value != nil && !p.Info.Types[value].IsNil() &&
		!slices.ContainsFunc(p.Mentions(v), func(e ast.Expr) bool { return e != target && p.IsTarget(e) })
}

// removes tells s = s[:len(s)-1] and slices.Delete, which take elements out, from s = s[:3], which picks a part to look
// at.
func (p *Pass) removes(target ast.Expr) bool {
	cut, ok := p.ValueOf(target).(*ast.SliceExpr)
	if !ok {
		return p.Resizes(p.ValueOf(target))
	}
	return p.Emptied(cut) || syntax.Contains(cut.High, func(n ast.Node) bool { return p.Calls(n, "len") }) ||
		cut.High == nil && p.StorageOf(target).Kind() == types.RecvVar
}
