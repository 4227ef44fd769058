package cure

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/slicelab/slicelab/internal/instrument"
)

// finder collects the sites of one file.
type finder struct {
	*instrument.File
	locals map[*types.Var]*local
	sites  []*Site
}

func findIn(file *instrument.File) []*Site {
	root := inspector.New([]*ast.File{file.Syntax}).Root()
	f := &finder{File: file, locals: map[*types.Var]*local{}}
	f.readLocals(root)
	for c := range root.Preorder() {
		if call, ok := c.Node().(*ast.CallExpr); ok {
			f.appendSite(c, call)
			f.borrowedAmongResults(c, call)
		}
		if e, ok := c.Node().(ast.Expr); ok && f.isSlice(e) {
			f.valueSites(c, e)
		}
	}
	f.writtenParameters()
	slices.SortStableFunc(f.sites, func(a, b *Site) int { return cmp.Or(a.Line-b.Line, int(a.Expr.Pos()-b.Expr.Pos())) })
	return f.sites
}

func (f *finder) add(c inspector.Cursor, kind Kind, e ast.Expr) *Site {
	site := &Site{Kind: kind, File: f.File, Line: f.Line(c.Node().Pos()), Func: funcName(c), Expr: e, Curable: true}
	f.sites = append(f.sites, site)
	return site
}

func (f *finder) appendSite(c inspector.Cursor, call *ast.CallExpr) {
	if f.builtin(call) != "append" || len(call.Args) < 2 || !f.isSlice(call.Args[0]) || !f.canSpread(call) {
		return
	}
	s := call.Args[0]
	site := f.add(c, Append, s)
	site.Call = call
	if target := assignedTo(c); target != nil {
		site.Reassigns = f.Text(target) == f.Text(s)
	}
	site.Curable = !f.isNew(s) && !isClipped(f.File, s) && (!site.Reassigns || !f.isOwn(s))
}

// canSpread rules out what no hook can take: append(b, x...) where x is a string
// or a slice of bytes, as a type parameter decides.
func (f *finder) canSpread(call *ast.CallExpr) bool {
	return !call.Ellipsis.IsValid() || f.isSlice(call.Args[1]) || isString(f.Info.TypeOf(call.Args[1]))
}

// valueSites looks at what becomes of one slice.
func (f *finder) valueSites(c inspector.Cursor, e ast.Expr) {
	if _, inParentheses := e.(*ast.ParenExpr); inParentheses || f.isNew(e) {
		return
	}
	kind := f.fate(c)
	if cut, ok := e.(*ast.SliceExpr); ok && cut.High != nil && !cut.Slice3 && f.outlivesCut(c, cut, kind) {
		f.add(c, Piece, e)
	}
	call, isCall := e.(*ast.CallExpr)
	switch {
	case isCall && f.lends(call) && (kind != "" || assignedTo(c) != nil):
		f.add(c, Borrowed, e)
	case kind == InPlace && f.reordersInPlace(c):
		f.reorderSite(c, e)
	case kind == "" || isCall && !f.mayShare(call, kind) || f.putsBack(c, e):
	case (kind == Returned || kind == Written) && f.isOwn(e):
	default:
		f.add(c, kind, e)
	}
}

// fate returns the kind of site that a slice's place in the code makes it, if any.
func (f *finder) fate(c inspector.Cursor) Kind {
	c = f.outermost(c)
	if target := assignedTo(c); target != nil {
		return f.fateInVariable(target)
	}
	switch role, index := c.ParentEdge(); role {
	case edge.CompositeLit_Elts, edge.KeyValueExpr_Value, edge.SendStmt_Value:
		return Stored
	case edge.ReturnStmt_Results:
		return Returned
	case edge.RangeStmt_X:
		if f.changesWhileRanging(c) {
			return Written
		}
	case edge.CallExpr_Args:
		return f.fateAsArgument(c.Parent().Node().(*ast.CallExpr), index)
	}
	return ""
}

func (f *finder) fateInVariable(target ast.Expr) Kind {
	switch v := f.local(target); {
	case isBlank(target):
		return ""
	case v == nil:
		return Stored
	case v.firstWrite != nil:
		return Written
	case v.captured:
		return Stored
	case v.result:
		return Returned
	}
	return ""
}

func (f *finder) fateAsArgument(call *ast.CallExpr, index int) Kind {
	switch name := f.builtin(call); {
	case name == "append" && index > 0 && !call.Ellipsis.IsValid():
		return Stored
	case name != "":
		return ""
	case index == 0 && f.worksInPlace(call):
		return InPlace
	case f.mayKeep(call):
		return Passed
	}
	return ""
}

// outlivesCut reports whether a piece may be appended to somewhere else.
func (f *finder) outlivesCut(c inspector.Cursor, cut *ast.SliceExpr, fate Kind) bool {
	if target := assignedTo(c); target != nil {
		return !isBlank(target) && f.Text(target) != f.Text(cut.X) && (fate != "" || f.local(target).handedOn)
	}
	return fate == Stored || fate == Returned || fate == Passed
}

// putsBack reports whether e is part of the variable that it is assigned to, as in s = s[1:].
func (f *finder) putsBack(c inspector.Cursor, e ast.Expr) bool {
	target := assignedTo(c)
	return target != nil && f.Text(target) == f.Text(f.origin(e))
}

// changesWhileRanging reports whether a loop assigns to the slice that it ranges over.
func (f *finder) changesWhileRanging(ranged inspector.Cursor) bool {
	loop := ranged.Parent()
	for c := range loop.Preorder((*ast.AssignStmt)(nil)) {
		if slices.ContainsFunc(c.Node().(*ast.AssignStmt).Lhs, func(e ast.Expr) bool { return f.Text(e) == f.Text(ranged.Node()) }) {
			return loop.Node().(*ast.RangeStmt).Value != nil
		}
	}
	return false
}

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
