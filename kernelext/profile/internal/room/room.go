// Package room writes the edits that give a slice more capacity. There are two
// forms, and the rules of the language say that each leaves the same program.
//
// At the append ([BeforeAppend]): directly before an append that would have to
// allocate, allocate another size. The slice is read and written where it was
// already, and it is about to be non-nil anyway.
//
// Early ([Room.Early]): before the first write to a function's own slice, if
// nothing can tell until the last.
//
// Each test here lists what is allowed. Code that it does not know gets no edit.
package room

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
)

// Room is the statements that fill a slice.
type Room struct {
	*sliceindex.Write          // the first of their writes
	Before            ast.Stmt // the first of them
	// Amount is nil if the code does not know it by then.
	Amount *Amount
	// Own is set if the slice is the function's own, and as it was declared until
	// then: with a capacity of Cap.
	Own bool
	Cap int64
	// Always is set if something is added whenever Before is reached.
	Always bool
	run    []ast.Stmt
}

// Find returns the statements that hold the writes which were seen to allocate, or nil.
func Find(seen []*sliceindex.Write, elemSize int64) *Room {
	w := seen[0]
	if !w.File.Editable() || w.Copies || w.File.FuncAt(w.Call) == nil {
		return nil
	}
	r := &Room{Own: true, run: ownRun(w)}
	if r.run == nil {
		r.Own, r.run = false, sharedRun(seen)
	}
	if r.run == nil {
		return nil
	}
	r.Before = r.run[0]
	r.Write = within(w, r.Before)[0]
	if r.Own && len(w.Var.Origins) == 1 {
		r.Cap = w.Var.Origins[0].Cap
	}
	r.count(elemSize)
	return r
}

// within returns the writes to the variable of w that are inside a node.
func within(w *sliceindex.Write, n ast.Node) []*sliceindex.Write {
	return xslices.Filter(w.Var.Writes, func(other *sliceindex.Write) bool { return other.File == w.File && syntax.Within(n, other.Call.Pos()) })
}

// First returns the writes of the first statement.
func (r *Room) First() []*sliceindex.Write { return within(r.Write, r.Before) }

// ownRun returns the statements from the first write to the last, if a local
// variable is given one value and passes through them once.
func ownRun(w *sliceindex.Write) []ast.Stmt {
	f, v := w.File, w.Var
	if v.Local == nil || v.Managed || !v.All(sliceindex.Nil, sliceindex.Empty, sliceindex.Fixed) ||
		len(v.Origins) > 1 || len(v.Origins) == 0 && v.Local.Kind() != types.ResultVar {
		return nil
	}
	var run []ast.Stmt
	for c := range f.Cursor(w.Call).Enclosing() {
		list := statements(c.Node())
		if run == nil && list != nil && len(within(w, &ast.BlockStmt{Lbrace: list[0].Pos(), List: list})) == len(v.Writes) {
			run = trim(list, func(s ast.Stmt) bool { return len(within(w, s)) == 0 })
		}
		switch declares := syntax.Within(c.Node(), v.Local.Pos()); {
		case declares && (run == nil || syntax.IsLoop(c.Node()) || len(v.Origins) > 0 && v.Origins[0].At.End() > run[0].Pos()):
			return nil
		case declares:
			return run
		case syntax.IsLoop(c.Node()) || syntax.IsFunc(c.Node()):
			run = nil // it comes round again
		}
	}
	return nil
}

// sharedRun returns the loop that fills a field, a parameter or a package's variable.
func sharedRun(seen []*sliceindex.Write) []ast.Stmt {
	w := seen[0]
	f := w.File
	loop, _ := f.LoopAround(w.Call).(ast.Stmt)
	if loop == nil || w.Writer() || f.UsesObject(w.Target, func(o types.Object) bool { return syntax.Within(loop, o.Pos()) }) {
		return nil
	}
	inside := within(w, loop)
	if len(xslices.Without(seen, inside)) > 0 || slices.ContainsFunc(inside, func(other *sliceindex.Write) bool { return !f.Same(other.Target, w.Target) }) {
		return nil
	}
	for syntax.Is[*ast.LabeledStmt](f.Parent(loop)) {
		loop = f.Parent(loop).(ast.Stmt)
	}
	return []ast.Stmt{loop}
}

func trim(list []ast.Stmt, idle func(ast.Stmt) bool) []ast.Stmt {
	for idle(list[0]) {
		list = list[1:]
	}
	for idle(list[len(list)-1]) {
		list = list[:len(list)-1]
	}
	return list
}

// statements returns those of a block or a case, among which another can be put.
func statements(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		if len(n.List) > 0 && !syntax.Is[*ast.CaseClause](n.List[0]) && !syntax.Is[*ast.CommClause](n.List[0]) {
			return n.List
		}
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// When returns an if statement.
func When(condition string, lines ...string) []string {
	block := []string{"if " + condition + " {"}
	for _, line := range lines {
		block = append(block, "\t"+line)
	}
	return append(block, "}")
}

// Above returns the edit that puts lines before a statement: above its comment, if it has one.
func Above(f *sliceindex.File, s ast.Stmt, lines ...string) edit.Edit {
	column := func(pos token.Pos) int { return f.Fset.PositionFor(pos, false).Column }
	for _, group := range f.Syntax.Comments {
		if f.Line(group.End()) == f.Line(s.Pos())-1 && column(group.Pos()) == column(s.Pos()) {
			return f.Edit.LinesBefore(group.Pos(), lines...)
		}
	}
	return f.Edit.LinesBefore(s.Pos(), lines...)
}

// Plain reports whether the built-in functions that an edit calls can be called at the write.
func Plain(w *sliceindex.Write) bool {
	return !slices.ContainsFunc([]string{"append", "cap", "len", "make", "nil", "true"}, func(name string) bool { return !builtIn(w.File, name, w.Call.Pos()) })
}

func builtIn(f *sliceindex.File, name string, pos token.Pos) bool {
	return f.LookUp(name, pos) == types.Universe.Lookup(name)
}
