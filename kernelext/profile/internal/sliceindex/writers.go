package sliceindex

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"unicode/utf8"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// writerWrite fills in a method call that writes, or a call that is given the writer.
func (x *Index) writerWrite(w *Write) bool {
	f, call := w.File, w.Call
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if w.Via = writerOf(f.receiver(method)); w.Via != "" {
			w.Target, w.Var = method.X, x.variable(f, method.X)
			return w.method(method.Sel.Name)
		}
	}
	for _, arg := range call.Args {
		if address, ok := arg.(*ast.UnaryExpr); ok && address.Op == token.AND {
			arg = address.X
		}
		if w.Via = writerOf(f.Info.TypeOf(arg)); w.Via != "" && !f.Info.Types[arg].IsType() {
			w.Target, w.Var = arg, x.variable(f, arg)
			return true
		}
	}
	return false
}

// receiver returns the type that declares a method, which may be an embedded one.
func (f *File) receiver(method *ast.SelectorExpr) types.Type {
	if fn, ok := f.Info.Uses[method.Sel].(*types.Func); ok && fn.Signature().Recv() != nil {
		return fn.Signature().Recv().Type()
	}
	return nil
}

func (w *Write) method(name string) (writes bool) {
	switch name {
	case "Write", "WriteString":
		w.adds(w.Call.Args[0])
	case "WriteByte":
		w.Count, w.Unsized = 1, false
	case "WriteRune":
		w.Count, w.Unsized = 1, false // as if it were ASCII
		if r, ok := w.File.Constant(w.Call.Args[0]); ok {
			w.Count = int64(max(utf8.RuneLen(rune(r)), 1))
		}
	case "String", "Len", "Cap", "Bytes":
		return false
	default:
		w.Var.Managed = true
		return name == "Grow" || name == "ReadFrom"
	}
	return true
}

func writerOf(t types.Type) report.Via {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		switch named.Obj().Pkg().Path() + "." + named.Obj().Name() {
		case "strings.Builder":
			return report.Builder
		case "bytes.Buffer":
			return report.Buffer
		}
	}
	return ""
}

// Behind returns a write for growth that a call reaches through an io.Writer, or nil if it is given none.
func (f *File) Behind(call *ast.CallExpr, via report.Via) *Write {
	candidates := slices.Clone(call.Args)
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && f.Info.Selections[method] != nil {
		candidates = slices.Insert(candidates, 0, method.X)
	}
	for _, e := range candidates {
		if t := f.Info.TypeOf(e); t != nil {
			if write, _, _ := types.LookupFieldOrMethod(t, true, nil, "Write"); syntax.Is[*types.Func](write) {
				w := &Write{File: f, Call: call, Via: via, Unsized: true, Target: e, Var: f.index.variable(f, e)}
				w.Var.Managed = true
				return w
			}
		}
	}
	return nil
}
