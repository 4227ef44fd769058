package freedom

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// label names a slice in a picture.
func label(text, function string) string {
	return strings.TrimSuffix(fmt.Sprintf("%.40s (%s)", strings.Join(strings.Fields(text), " "), function), " ()")
}

// label names a value after the place that it goes to, if it has one.
func (f finder) label(value ast.Expr) string {
	text := f.Text(value)
	if target := f.AssignedTo(value); target != nil && !syntax.IsBlank(target) {
		text = f.Text(target)
	}
	return label(text, f.FullName(value))
}

// nameSlice lets a picture name who holds an array.
func (f finder) nameSlice(e ast.Expr) {
	if f.AssignedTo(e) != nil || f.Appends(e) || f.IsStored(e) && !f.IsFresh(e) {
		f.naming = append(f.naming, f.edit.Wrap(e, call("Name", `"none", %q, `, f.label(e)), ")"))
	}
}

// watchSlice shows package caller what becomes of a slice.
func (f finder) watchSlice(e ast.Expr) {
	if f.Calls(f.Parent(e), "sort.Reverse") || f.Does(f.Parent(e), syntax.Reorders) {
		f.wrap(e, "Sort", "")
	}
	if f.IsFresh(e) && !f.Calls(e, syntax.Conversion) {
		return
	}
	if loop, ok := f.Parent(e).(*ast.RangeStmt); ok && loop.X == e {
		f.watchLoop(loop)
	}
	if f.IsStored(e) {
		f.wrap(e, "Store", "%q, ", f.label(e))
	}
	var base ast.Expr
	if f.Appends(e) {
		base = e.(*ast.CallExpr).Args[0]
	}
	if v := f.Named(base); v != nil && v == f.Receives(e) { // as in "walk(child, append(path, name))"
		f.prologue(f.FuncOf(f.Declaration(v)).Body, v.Name()+" = "+call("Root", "%s);", v.Name()))
	}
	grows := base != nil && f.FeedsItself(e, base)
	if assign, ok := f.Parent(e).(*ast.AssignStmt); ok && assign.Tok == token.ASSIGN && !grows {
		f.watchResize(e, f.AssignedTo(e), false)
	}
	f.watchResize(e, base, !grows)
}

// watchResize shows package caller a slice beside an older one, from which it may have been made in place.
func (f finder) watchResize(now, old ast.Expr, meets bool) {
	if f.IsSlice(old) && f.Repeatable(old) && !syntax.IsBlank(old) {
		f.change(
			f.edit.Wrap(now, call("Resize", "%d, %q, %t, ", f.add(now), f.label(now), meets), ", "+f.Text(old)+")"),
		)
	}
}

// watchLoop tells package caller each time that a loop goes on, if its body could delete from a slice.
func (f finder) watchLoop(loop *ast.RangeStmt) {
	cuts := syntax.Contains(loop.Body, func(n ast.Node) bool { return syntax.Is[*ast.SliceExpr](n) || f.Resizes(n) })
	if !cuts && !f.CallsOwn(loop.Body) {
		return
	}
	name := fmt.Sprint("_slicelabLoop", loop.Pos()-f.Syntax.FileStart)
	f.prologue(f.FuncOf(loop).Body, "var "+name+" "+packageName+".Loop;")
	f.wrap(loop.X, "Over", "&%s, %q, ", name, "range "+f.label(loop.X))
	f.change(f.edit.Insert(loop.Body.Rbrace, ";"+name+".Continue()"))
	for n := range ast.Preorder(loop.Body) {
		if syntax.Is[*ast.BranchStmt](n) && f.Text(n) == "continue" && f.LoopAround(n) == loop {
			f.change(f.edit.Insert(n.Pos(), name+".Continue();"))
		}
	}
}
