package bug

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// copier writes the statements that give a value arrays of its own.
type copier struct {
	from  *types.Package // whose unexported fields it can name
	clone string         // the start of the call that copies a slice
	index string
}

// value copies the slices in a value, and depth levels of rows below them.
func (c copier) value(name string, t types.Type, depth int) (lines []string) {
	if syntax.SliceOf(t) != nil {
		return append([]string{name + " = " + c.clone + name + ")"}, c.rows(name, t, depth)...)
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Name() != "_" && (field.Exported() || field.Pkg() == c.from) {
				lines = append(lines, c.value(name+"."+field.Name(), field.Type(), depth)...)
			}
		}
	}
	return lines
}

// rows copies the slices in the elements of a slice, or the slices that are the values of a map.
func (c copier) rows(name string, t types.Type, depth int) []string {
	var elem types.Type
	if slice := syntax.SliceOf(t); slice != nil {
		elem = slice.Elem()
	} else if m, ok := t.Underlying().(*types.Map); ok && syntax.SliceOf(m.Elem()) != nil {
		elem = m.Elem()
	}
	if elem == nil || depth == 0 {
		return nil
	}
	body := copier{c.from, c.clone, c.index + "j"}.value(name+"["+c.index+"]", elem, depth-1)
	if body == nil {
		return nil
	}
	return []string{fmt.Sprintf("for %s := range %s { %s }", c.index, name, strings.Join(body, "; "))}
}

// typeOf returns the type of a value, or nil for anything else.
func (p *Pass) typeOf(e ast.Expr) types.Type {
	if name, ok := e.(*ast.Ident); ok && name == nil || p.Info.Types[e].IsType() {
		return nil
	}
	return p.Info.TypeOf(e)
}

// holdsSlices reports whether e is a slice, or a struct with one that its package can name.
func (p *Pass) holdsSlices(e ast.Expr) bool {
	return p.typeOf(e) != nil && copier{from: p.At(e.Pos()).Types}.value("", p.typeOf(e), 0) != nil
}

// hasRows reports whether e is a slice or map whose elements hold slices.
func (p *Pass) hasRows(e ast.Expr) bool {
	return p.typeOf(e) != nil && copier{from: p.At(e.Pos()).Types}.rows("", p.typeOf(e), 1) != nil
}

// unshared makes a real copy at a place that [Pass.watchSharing] chose, with depth levels of rows.
func (p *Pass) unshared(e ast.Expr, depth int) *Cure {
	if p.IsSlice(e) && depth == 0 && !p.isGivenHeader(e) {
		return p.cloned(e)
	}
	write := func(clone string) []edit.Edit { return []edit.Edit{p.copying(e, depth, clone)} }
	return (&Cure{Pos: e.Pos(), Edits: write("slices.Clone("), Clones: write}).importing("slices")
}

func (p *Pass) copying(e ast.Expr, depth int, clone string) edit.Edit {
	c, t, table := copier{p.At(e.Pos()).Types, clone, p.freeIndex(e.End())}, p.typeOf(e), p.tableOf(e)
	lines := func(name string) []string {
		if table != nil {
			return c.rows(name, t, depth)
		}
		return c.value(name, t, depth)
	}
	in, stmt, target := edit.In(p.At(e.Pos())), p.StatementOf(e), p.File.AssignedTo(e)
	switch beside, before := p.Beside(e); {
	case before:
		return in.LinesBefore(beside.Pos(), lines(p.Text(e))...)
	case beside != nil:
		return in.LinesAfter(beside, lines(p.operand(e))...)
	case table != nil && table != e:
		return in.LinesAfter(p.Enclosing(e, p.InList), lines(p.operand(table))...)
	case !p.InList(stmt), syntax.Is[*ast.ReturnStmt](stmt):
	case target != nil && p.Repeatable(target) && types.Identical(p.typeOf(target), t) &&
		!syntax.Is[*ast.IndexExpr](target):
		return in.LinesAfter(stmt, lines(p.operand(target))...)
	case !p.IsSlice(e) && p.Named(e) != nil && p.containerOf(e) != nil: // the copy has no name, so the original moves
		return in.LinesAfter(stmt, lines(p.Text(e))...)
	}
	return p.wrap(e, fmt.Sprintf("func(v %s) %[1]s { %s; return v }(",
		p.typeText(t, e), strings.Join(lines("v"), "; ")), ")")
}
