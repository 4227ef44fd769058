package cure

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// This file finds the sites whose cure is a statement of its own.

// reordersInPlace reports whether c is the argument of a call like sort.Ints(s),
// which has no result: cloning the argument would only undo the call.
func (f *finder) reordersInPlace(c inspector.Cursor) bool {
	_, isStatement := f.outermost(c).Parent().Parent().Node().(*ast.ExprStmt)
	return isStatement
}

func (f *finder) reorderSite(c inspector.Cursor, e ast.Expr) {
	statement := f.outermost(c).Parent().Parent()
	if _, isCall := e.(*ast.CallExpr); isCall {
		return
	}
	if e = f.origin(e); inList(statement) && isPure(e) && f.isSlice(e) && f.Info.Types[e].Assignable() && !f.isOwn(e) {
		f.add(statement, InPlace, e).before = statement.Node().(ast.Stmt)
	}
}

// borrowedAmongResults finds record in "record, err := r.Read()".
func (f *finder) borrowedAmongResults(c inspector.Cursor, call *ast.CallExpr) {
	assign, ok := c.Parent().Node().(*ast.AssignStmt)
	if !ok || len(assign.Lhs) < 2 || len(assign.Rhs) > 1 || !inList(c.Parent()) || !f.lends(call) {
		return
	}
	for _, target := range assign.Lhs {
		if !isBlank(target) && isPure(target) && sliceOf(f.Info.TypeOf(target)) != nil {
			f.add(c.Parent(), Borrowed, target).after = assign
		}
	}
}

// writtenParameters adds a site ahead of the first write to each parameter that
// is also read. One that is only written is there to be filled.
func (f *finder) writtenParameters() {
	for _, v := range f.locals {
		if v.body == nil || v.firstWrite == nil || !v.read {
			continue
		}
		for c := range v.firstWrite.Enclosing() {
			statement, ok := c.Node().(ast.Stmt)
			if ok && c.Parent().Node() == v.body && !f.hasSiteBefore(statement, v.name) && f.seesAt(v.name, statement.Pos()) {
				f.add(c, Written, v.name).before = statement
			}
		}
	}
}

func (f *finder) hasSiteBefore(statement ast.Stmt, name *ast.Ident) bool {
	return slices.ContainsFunc(f.sites, func(s *Site) bool { return s.before == statement && s.Slice() == name.Name })
}

func (f *finder) seesAt(name *ast.Ident, pos token.Pos) bool {
	return lookup(f.File, name.Name, pos) == f.Info.Defs[name]
}

// structCopy adds a site for each slice in the struct that "c := *p" copies.
func (f *finder) structCopy(c inspector.Cursor, assign *ast.AssignStmt) {
	target := assign.Lhs[0]
	if _, ok := assign.Rhs[0].(*ast.StarExpr); !ok && f.local(assign.Rhs[0]) == nil || len(assign.Lhs) > 1 || !inList(c) {
		return
	}
	if pointer, ok := target.(*ast.StarExpr); ok {
		target = pointer.X
	}
	copied := f.Info.TypeOf(assign.Rhs[0])
	if _, starred := target.(*ast.StarExpr); copied == nil || starred || isBlank(target) || !isPure(target) || !f.hasFields(target) {
		return
	}
	if fields, ok := copied.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if sliceOf(field.Type()) != nil && field.Name() != "_" && (field.Exported() || field.Pkg() == f.Types) {
				site := f.add(c, Copied, target)
				site.after, site.field = assign, "."+field.Name()
			}
		}
	}
}

// hasFields reports whether the fields of e can be assigned to.
func (f *finder) hasFields(e ast.Expr) bool {
	t := f.Info.TypeOf(e)
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	} else if _, isName := e.(*ast.Ident); t == nil || !isName && !f.Info.Types[e].Addressable() {
		return false
	}
	_, ok := t.Underlying().(*types.Struct)
	return ok
}
