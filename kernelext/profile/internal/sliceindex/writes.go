package sliceindex

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Write is a call that can grow a slice, a strings.Builder or a bytes.Buffer.
type Write struct {
	File   *File
	Call   *ast.CallExpr
	Var    *Variable
	Target ast.Expr // what grows, as it is written here
	Type   types.Type
	Via    report.Via
	// It adds Count elements and those of Spread, unless it is Unsized.
	Count   int64
	Spread  ast.Expr
	Unsized bool
	// Copies is set if the result is a new slice beside the argument.
	Copies bool
}

// Listed reports whether the write is an append of elements that it lists.
func (w *Write) Listed() bool { return w.Via == report.Append && w.Spread == nil && !w.Unsized }

// Callee returns the name of what is called.
func (w *Write) Callee() string { return w.File.calleeName(w.Call) }

// Collects reports whether the write appends what an iterator yields, one by one.
func (w *Write) Collects() bool { return w.File.Does(w.Call, syntax.Collects) }

// Writer reports whether what grows is a strings.Builder or a bytes.Buffer.
func (w *Write) Writer() bool { return w.Via == report.Builder || w.Via == report.Buffer }

// Place returns the write's line.
func (w *Write) Place() report.Place { return w.File.Place(w.Call.Lparen) }

// Statement returns the statement `x = append(x, …)`, if the write is one, x
// can be read again for nothing, and another statement can go before it.
func (w *Write) Statement() ast.Stmt {
	s, ok := w.File.Parent(w.Call).(*ast.AssignStmt)
	if !ok || w.Via != report.Append || len(s.Lhs) != 1 || s.Tok != token.ASSIGN || !w.File.Repeatable(w.Target) ||
		w.File.Text(s.Lhs[0]) != w.File.Text(w.Call.Args[0]) || !w.File.InList(s) || syntax.Is[*ast.LabeledStmt](w.File.Parent(s)) {
		return nil
	}
	return s
}

func (x *Index) call(f *File, call *ast.CallExpr) {
	w := &Write{File: f, Call: call, Via: f.grower(call), Unsized: true}
	if w.Via != "" {
		x.sliceWrite(w)
	} else if !x.writerWrite(w) {
		return
	}
	w.Var.Writes = append(w.Var.Writes, w)
	line := f.Line(call.Lparen)
	f.Writes[line] = append(f.Writes[line], w)
}

// grower tells the calls that return a slice which they may have grown.
func (f *File) grower(call *ast.CallExpr) report.Via {
	switch {
	case len(call.Args) == 0 || !f.IsSlice(call):
	case f.Calls(call, "append"):
		return report.Append
	case f.Does(call, syntax.Grows):
		return report.Slices
	case f.Appends(call):
		return report.Library
	}
	return ""
}

func (f *File) calleeName(call *ast.CallExpr) string {
	if callee := typeutil.Callee(f.Info, call); callee != nil {
		return callee.Name()
	}
	return ""
}

func (x *Index) sliceWrite(w *Write) {
	f, call := w.File, w.Call
	w.Type = f.Info.TypeOf(call)
	if w.Via == report.Append {
		if w.Count, w.Unsized = int64(len(call.Args)-1), false; call.Ellipsis.IsValid() {
			w.adds(call.Args[1])
		}
	}
	from, outermost := f.grown(call), w.outermost()
	to := f.AssignedTo(outermost)
	handsOn := syntax.Is[*ast.ReturnStmt](f.Parent(outermost)) && x.variable(f, from).Local != nil // return append(x, …) of its own x
	copies := f.Does(call, syntax.Copies) && !w.Collects()
	switch {
	case f.key(from) != "" && !copies && (to != nil && f.key(to) == f.key(from) || handsOn):
		w.Target = from
	case to != nil && f.key(to) != "":
		w.Target, w.Copies = to, true
	default:
		w.Target, w.Copies = outermost, true
	}
	w.Var = x.variable(f, w.Target)
	if w.Copies && !copies && f.key(call.Args[0]) != "" {
		x.variable(f, call.Args[0]).Forked = true
	}
	inner, nested := ast.Unparen(call.Args[0]).(*ast.CallExpr)
	if nested && f.grower(inner) != "" || w.Collects() {
		w.Copies = false
	}
}

// grown returns the x of append(append(x[:n], …), …).
func (f *File) grown(e ast.Expr) ast.Expr {
	switch n := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if f.grower(n) != "" {
			return f.grown(n.Args[0])
		}
	case *ast.SliceExpr:
		if !n.Slice3 {
			return f.grown(n.X)
		}
	}
	return e
}

// outermost is the reverse of grown: the last expression that passes the slice on.
func (w *Write) outermost() ast.Expr {
	for c := ast.Expr(w.Call); ; c = w.File.Parent(c).(ast.Expr) {
		switch n := w.File.Parent(c).(type) {
		case *ast.ParenExpr, *ast.SliceExpr:
		case *ast.CallExpr:
			if w.File.grower(n) == "" || n.Args[0] != c {
				return c
			}
		default:
			return c
		}
	}
}

func (w *Write) adds(spread ast.Expr) {
	w.Count, w.Unsized = 0, false
	if v := w.File.Info.Types[spread].Value; v != nil && v.Kind() == constant.String {
		w.Count = int64(len(constant.StringVal(v)))
	} else {
		w.Spread = spread
	}
}
