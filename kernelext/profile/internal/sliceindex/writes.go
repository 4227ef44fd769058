package sliceindex

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Callee returns the name of the function that it calls.
func (op *Op) Callee() string {
	if callee := typeutil.Callee(op.Info, op.Call()); callee != nil {
		return callee.Name()
	}
	return ""
}

// Statement returns the statement that a write is all of: x = append(x, …), or b.Write(…).
// It is nil unless x can be read again for nothing, and another statement can go before it.
func (op *Op) Statement() ast.Stmt {
	f := op.File
	s, _ := f.Parent(op.Expr).(ast.Stmt)
	if !f.InList(s) || syntax.Is[*ast.LabeledStmt](f.Parent(s)) || op.Behind || !f.Repeatable(op.Target) {
		return nil
	}
	assign, _ := s.(*ast.AssignStmt)
	assignsBack := assign != nil && len(assign.Lhs) == 1 && assign.Tok == token.ASSIGN && !op.Via.IsWriter() &&
		f.Same(assign.Lhs[0], op.Call().Args[0])
	// A type that embeds a writer may have methods of its own.
	if assignsBack || writerOf(f.Info.TypeOf(op.Target)) != "" && syntax.Is[*ast.ExprStmt](s) {
		return s
	}
	return nil
}

// noteWrite indexes a call if it can grow a slice, a strings.Builder or a bytes.Buffer.
func (f *File) noteWrite(call *ast.CallExpr) {
	line := f.LineOf(call.Lparen)
	op := &Op{Line: line, Expr: call, Via: f.grower(call), Elem: byteType, Count: -1}
	if op.Via != "" {
		op.fillSliceWrite()
	} else if !op.fillWriterWrite() {
		return
	}
	op.Var = f.variable(op.Target)
	op.Var.Writes, line.Writes = append(op.Var.Writes, op), append(line.Writes, op)
}

// grower tells the calls that return a slice which they may have grown.
func (f *File) grower(n ast.Node) report.Via {
	switch call, ok := n.(*ast.CallExpr); {
	case !ok || len(call.Args) == 0 || !f.IsSlice(call):
	case f.Calls(call, "append"):
		return report.Append
	case f.Does(call, syntax.Grows):
		return report.Slices
	case f.Appends(call):
		return report.Library
	}
	return ""
}

func (op *Op) fillSliceWrite() {
	f, call := op.File, op.Call()
	op.Elem = elemOf(f.Info.TypeOf(call))
	if op.Via == report.Append {
		if op.Count = int64(len(call.Args) - 1); call.Ellipsis.IsValid() {
			op.adds(call.Args[1])
		}
	}
	from, result := f.grown(call), op.outermost()
	to := f.AssignedTo(result)
	isCopy := f.Does(call, syntax.Copies)
	assignedBack := to != nil && f.key(to) == f.key(from)
	handedOn := syntax.Is[*ast.ReturnStmt](f.Parent(result)) && f.variable(from).Local != nil // return append(x, …)
	if f.key(from) != "" && !isCopy && (assignedBack || handedOn) {
		op.Target = from
		return
	}
	if op.Target = result; to != nil && f.key(to) != "" {
		op.Target = to
	}
	growsItsCopy := f.grower(ast.Unparen(call.Args[0])) != "" || f.Does(call, syntax.Collects)
	if op.Copies = !growsItsCopy; !isCopy {
		f.variable(call.Args[0]).Forked = true
	}
}

func (op *Op) adds(spread ast.Expr) {
	if op.Count = op.constantLen(spread); op.Count < 0 {
		op.Spread = spread
	}
}

// grown returns the x of append(append(x[:n], …), …).
func (f *File) grown(e ast.Expr) ast.Expr {
	e = ast.Unparen(e)
	if f.grower(e) != "" {
		return f.grown(e.(*ast.CallExpr).Args[0])
	}
	if cut, ok := e.(*ast.SliceExpr); ok && !cut.Slice3 {
		return f.grown(cut.X)
	}
	return e
}

// outermost is the reverse of grown: the last expression that passes the slice on.
func (op *Op) outermost() ast.Expr {
	f, e := op.File, op.Expr
	for {
		outer, ok := f.Parent(e).(ast.Expr)
		if !ok || f.grown(outer) != f.grown(e) {
			return e
		}
		e = outer
	}
}

// Operand returns the x[:n] of append(append(x[:n], …), …), or nil for the inner of those two.
func (op *Op) Operand() ast.Expr {
	f, e := op.File, op.Expr
	if outer, _ := f.Parent(e).(*ast.CallExpr); outer != nil && f.grower(outer) != "" && outer.Args[0] == e {
		return nil
	}
	for f.grower(e) != "" {
		e = e.(*ast.CallExpr).Args[0]
	}
	return e
}
