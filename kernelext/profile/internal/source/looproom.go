package source

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// loopRoom is the room before a loop that fills a field or a parameter.
func (v *Variable) loopRoom(w *Write, loop inspector.Cursor, seen []*Write) *Room {
	f, s := w.File, loop.Node().(ast.Stmt)
	if _, labelled := loop.Parent().Node().(*ast.LabeledStmt); labelled || f.declaredIn(w.Target, s) || !f.Pure(w.Target) {
		return nil
	}
	inside := v.within(f, s)
	sameTarget := !slices.ContainsFunc(inside, func(other *Write) bool {
		return other.Statement() == nil || f.Text(other.Target) != f.Text(w.Target)
	})
	if !sameTarget || slices.ContainsFunc(seen, func(hot *Write) bool { return !slices.Contains(inside, hot) }) ||
		slices.ContainsFunc(v.Origins, func(o Origin) bool { return holds(s, o.at.Node().Pos()) }) {
		return nil
	}
	if contains(s, func(n ast.Node) bool { id, ok := n.(*ast.Ident); return ok && id.Name == "Lock" }) {
		return nil // before the loop the lock is not held
	}
	owner := ownerOf(w.Target)
	if owner != nil && (f.assignedIn(owner, s) || f.isMapEntry(w.Target) || !f.made(owner)) {
		return nil
	}
	r := &Room{Write: w, Before: s}
	if r.count(v, []ast.Stmt{s}, true); r.Amount == nil {
		return nil
	}
	return r
}

// ownerOf returns the x of x.f, x[i] or *x.
func ownerOf(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return e.X
	case *ast.IndexExpr:
		return e
	case *ast.StarExpr:
		return e.X
	}
	return nil
}

// made reports whether a field's owner is there even if a loop over it has no
// rounds: it is a value, the receiver, or a pointer that the function made.
func (f *File) made(owner ast.Expr) bool {
	if _, isPointer := underlying(f.Info.TypeOf(owner)).(*types.Pointer); !isPointer {
		return f.harmless(owner)
	}
	id, _ := owner.(*ast.Ident)
	v, _ := f.Info.Uses[id].(*types.Var)
	return v != nil && (v.Kind() == types.RecvVar || v.Kind() == types.LocalVar && slices.ContainsFunc(f.on(f.Line(v.Pos())), func(n ast.Node) bool {
		call, _ := n.(*ast.CallExpr)
		_, literal := n.(*ast.CompositeLit)
		return literal || call != nil && f.calleeName(call) == "new"
	}))
}
