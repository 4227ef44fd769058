package bug

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// lostWrite is a change, other than an append, to a copy of an element, of an array or of a header.
var lostWrite = &Kind{
	Name:    "lost-write",
	Summary: "a write to a copy of an element or a header",
	Lesson:  classicLesson,
	Forms: map[string]Wording{
		"parameter": {"{func} changed {name} in its own copy, which the caller never sees.", "Return the new value and assign it in the caller, or pass a pointer."},
		"receiver":  {"{func} has a value receiver, so it changed {name} in a copy, which the caller never sees.", byPointer},
		"range":     {"{name} belongs to the loop's copy of an element, so the element does not change.", useIndex},
		"element":   {"{name} belongs to a copy, made on {other}, so the original does not change.", storeBack},
		"address":   {"{name} is the loop's copy of an element, so a write through this pointer misses the element.", "Take the address of the element, by its index."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		return sensorIf(p.writeToCopy(n) != nil || p.addressOfCopy(n) != nil, Reach)
	},
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Ran) {
			if name := p.addressOfCopy(s.Node); name != nil {
				p.report(s, Suspect{Form: "address", Name: p.Text(name), Cure: p.addressOfElement(name)})
			} else if target := p.writeToCopy(s.Node); target != nil {
				p.report(s, p.inVain(target, s.Node))
			}
		}
	},
}

// writeToCopy returns what a statement changes in vain, or nil.
func (p *Pass) writeToCopy(n ast.Node) ast.Expr {
	if _, appends := p.selfAppend(n); appends != nil || !p.InList(n) {
		return nil
	}
	for _, target := range p.changedBy(n) {
		v := p.StorageOf(target)
		if syntax.IsBlank(target) || !p.concernsSlices(target, v) {
			continue
		}
		if p.IsSlice(target) && p.isFilledInPlace(v) && len(p.Values(v)) > 1 {
			continue
		}
		if f := p.fateOf(target, n); f == unused || f == lookedAt && (!p.IsSlice(target) && p.Named(target) != v || syntax.IsParam(v) && p.removes(target) && p.wasForTheOriginal(target, n)) {
			return target
		}
	}
	return nil
}

// addressOfCopy returns v for "return &v", where v is the value of a range over a slice.
func (p *Pass) addressOfCopy(n ast.Node) ast.Expr {
	ret, ok := n.(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 || !syntax.Is[*ast.UnaryExpr](ret.Results[0]) {
		return nil
	}
	name, _ := p.Addressed(ret.Results[0]).(*ast.Ident)
	if name == nil || p.copyForm(p.Named(name)) != "range" {
		return nil
	}
	if loop := p.Parent(p.Declaration(p.Named(name))).(*ast.RangeStmt); !p.IsSlice(loop.X) || !p.Repeatable(loop.X) {
		return nil
	}
	return name
}

func (p *Pass) addressOfElement(name ast.Expr) *Cure {
	c, element := p.byIndex(p.Parent(p.Declaration(p.Named(name))).(*ast.RangeStmt), name)
	c.Edits = append(c.Edits, p.replace(name.Pos(), name.End(), element))
	return c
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
			if changed := p.Addressed(e); changed != nil && !syntax.IsParam(p.StorageOf(changed)) && (p.onlyAssigns(p.Receives(changed)) || p.onlyAssigns(p.Receives(e))) {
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
func (p *Pass) concernsSlices(target ast.Expr, v *types.Var) bool {
	whole := p.Named(target) == v
	switch p.copyForm(v) {
	case "range":
		return true
	case "element":
		source := p.ValueOf(p.Declaration(v))
		return !whole && (syntax.Is[*ast.IndexExpr](source) || syntax.Is[*ast.CallExpr](source) || p.IsSlice(target)) ||
			p.IsSlice(target) && !syntax.Is[*ast.Ident](source) && p.isOnlyCut(target, v)
	case "parameter", "receiver":
		return syntax.Is[*ast.IndexExpr](target) || p.IsSlice(target) && (!whole || p.isOnlyCut(target, v))
	}
	return false
}

// isOnlyCut tells a pop from the last step of a parser, and from a nil that lets memory go.
func (p *Pass) isOnlyCut(target ast.Expr, v *types.Var) bool {
	value := p.ValueOf(target)
	others := slices.DeleteFunc(slices.Clone(p.Mentions(v)), func(e ast.Expr) bool { return e == target })
	return value != nil && !slices.ContainsFunc(others, func(e ast.Expr) bool { return p.IsTarget(e) || p.Info.Types[value].IsNil() })
}

// removes tells a cut that takes elements out of a slice from one that picks the part to look at.
func (p *Pass) removes(target ast.Expr) bool {
	cut, ok := p.ValueOf(target).(*ast.SliceExpr)
	if !ok {
		return true
	}
	return p.Emptied(cut) || syntax.Contains(cut.High, func(n ast.Node) bool { return p.Calls(n, "len") }) || cut.High == nil && p.StorageOf(target).Kind() == types.RecvVar
}
