package source

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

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
	at     inspector.Cursor
}

// Listed reports whether the write is an append of elements that it lists.
func (w *Write) Listed() bool { return w.Via == report.Append && w.Spread == nil && !w.Unsized }

// Callee returns the name of what is called.
func (w *Write) Callee() string { return w.File.calleeName(w.Call) }

// Collects reports whether the write appends what an iterator yields, one by one.
func (w *Write) Collects() bool {
	name := w.Callee()
	return w.Via == report.Slices && (name == "Collect" || name == "AppendSeq" || strings.HasPrefix(name, "Sorted"))
}

// Writer reports whether what grows is a strings.Builder or a bytes.Buffer.
func (w *Write) Writer() bool { return w.Via == report.Builder || w.Via == report.Buffer }

// Place returns the write's line.
func (w *Write) Place() report.Place { return w.File.Place(w.Call.Lparen) }

// Statement returns the statement `x = append(x, …)`, if the write is one, x
// can be read again for nothing, and another statement can go before it.
func (w *Write) Statement() ast.Stmt {
	s, ok := w.at.Parent().Node().(*ast.AssignStmt)
	if !ok || w.Via != report.Append || len(s.Lhs) != 1 || s.Tok != token.ASSIGN || !w.File.Pure(w.Target) ||
		w.File.Text(s.Lhs[0]) != w.File.Text(w.Call.Args[0]) || !slices.Contains(statements(w.at.Parent().Parent().Node()), ast.Stmt(s)) {
		return nil
	}
	return s
}

func statements(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

func (x *Index) call(f *File, c inspector.Cursor, call *ast.CallExpr) {
	w := &Write{File: f, Call: call, at: c, Via: f.grower(call), Unsized: true}
	if w.Via != "" {
		x.sliceWrite(w)
	} else if !x.writerWrite(w) {
		return
	}
	w.Var.Writes = append(w.Var.Writes, w)
	line := f.Line(call.Lparen)
	f.Writes[line] = append(f.Writes[line], w)
}

var slicesGrowers = strings.Fields("AppendSeq Clone Collect Concat Grow Insert Repeat Replace Sorted SortedFunc SortedStableFunc")

// grower tells the calls that return a slice which they may have grown.
func (f *File) grower(call *ast.CallExpr) report.Via {
	callee := typeutil.Callee(f.Info, call)
	switch {
	case callee == nil || len(call.Args) == 0 || elemOf(f.Info.TypeOf(call)) == nil:
	case callee.Pkg() == nil && callee.Name() == "append":
		return report.Append
	case callee.Pkg() == nil:
	case callee.Pkg().Path() == "slices" && slices.Contains(slicesGrowers, callee.Name()):
		return report.Slices
	case strings.HasPrefix(callee.Name(), "Append") && callee.Pkg() != f.Types && elemOf(f.Info.TypeOf(call.Args[0])) != nil:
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
	to := f.assignee(outermost)
	name := f.calleeName(call)
	copies := name == "Clone" || name == "Concat" || name == "Repeat"
	switch {
	case f.key(from) != "" && !copies && (to != nil && f.key(to) == f.key(from) || x.handsOn(f, from, outermost)):
		w.Target = from
	case to != nil && f.key(to) != "":
		w.Target, w.Copies = to, true
	default:
		w.Target, w.Copies = outermost.Node().(ast.Expr), true
	}
	if w.Var = x.variable(f, w.Target); f.key(w.Target) == "" {
		w.Var = x.unnamed(outermost.Node())
	}
	if w.Copies && !copies && f.key(call.Args[0]) != "" {
		x.variable(f, call.Args[0]).Forked = true
	}
	inner, nested := ast.Unparen(call.Args[0]).(*ast.CallExpr)
	if nested && f.grower(inner) != "" || w.Collects() {
		w.Copies = false
	}
}

// handsOn reports whether a call is `return append(x, …)` of a function's own x.
func (x *Index) handsOn(f *File, from ast.Expr, call inspector.Cursor) bool {
	_, returned := call.Parent().Node().(*ast.ReturnStmt)
	return returned && x.variable(f, from).Local != nil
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
func (w *Write) outermost() inspector.Cursor {
	for c := w.at; ; c = c.Parent() {
		switch n := c.Parent().Node().(type) {
		case *ast.ParenExpr, *ast.SliceExpr:
		case *ast.CallExpr:
			if w.File.grower(n) == "" || n.Args[0] != c.Node() {
				return c
			}
		default:
			return c
		}
	}
}

func (f *File) assignee(value inspector.Cursor) ast.Expr {
	_, i := value.ParentEdge()
	switch n := value.Parent().Node().(type) {
	case *ast.AssignStmt:
		if len(n.Lhs) == len(n.Rhs) {
			return n.Lhs[i]
		}
	case *ast.ValueSpec:
		return n.Names[i]
	}
	return nil
}

func (w *Write) adds(spread ast.Expr) {
	w.Count, w.Unsized = 0, false
	if v := w.File.Info.Types[spread].Value; v != nil && v.Kind() == constant.String {
		w.Count = int64(len(constant.StringVal(v)))
	} else {
		w.Spread = spread
	}
}

func (f *File) constant(e ast.Expr) (int64, bool) {
	if v := f.Info.Types[e].Value; v != nil && constant.ToInt(v).Kind() == constant.Int {
		return constant.Int64Val(constant.ToInt(v))
	}
	return 0, false
}
