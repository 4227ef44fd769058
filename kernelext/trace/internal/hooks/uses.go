package hooks

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

const ordinaryUse = probe.Reads | probe.Keeps

// use says how a mention uses its variable, if that is one that is followed.
func (vs *variables) use(id *ast.Ident) (probe.Use, bool) {
	v := vs.tracked[vs.RootVar(id)]
	if v == nil {
		return probe.Use{}, false
	}
	e, path := vs.Selected(id)
	u := probe.Use{Var: v.id, Path: path, How: vs.how(e)}
	if vs.hides(e) {
		u.How |= probe.Hides
	}
	return u, true
}

func (vs *variables) how(e ast.Expr) probe.How {
	if vs.IsTarget(e) {
		if value := vs.ValueOf(e); vs.Appends(value) && vs.Same(value.(*ast.CallExpr).Args[0], e) {
			return probe.Assigns | probe.Extends
		}
		return probe.Assigns
	}
	switch parent := vs.Parent(e).(type) {
	case *ast.ValueSpec:
		if slices.ContainsFunc(parent.Names, func(name *ast.Ident) bool { return name == e }) {
			return probe.Assigns
		}
	case *ast.IndexExpr:
		if parent.X == e {
			return vs.howIndexed(parent)
		}
	case *ast.SliceExpr:
		return vs.howSliced(parent)
	case *ast.RangeStmt:
		if parent.X != e {
			return probe.Assigns
		}
		if parent.Value == nil {
			return probe.Keeps
		}
	case *ast.BinaryExpr:
		if syntax.Is[*types.Pointer](vs.Underlying(e)) || vs.IsSlice(e) {
			return probe.Keeps
		}
	case *ast.CallExpr:
		return vs.howPassed(e, parent)
	}
	return ordinaryUse
}

func (vs *variables) howIndexed(element ast.Expr) probe.How {
	for syntax.Is[*ast.SelectorExpr](vs.Parent(element)) || syntax.Is[*ast.IndexExpr](vs.Parent(element)) && syntax.Root(vs.Parent(element).(ast.Expr)) == syntax.Root(element) {
		element = vs.Parent(element).(ast.Expr)
	}
	switch {
	case vs.IsTarget(element), syntax.Is[*ast.UnaryExpr](vs.Parent(element)) && vs.Addressed(vs.Parent(element)) != nil:
		return probe.Keeps
	case vs.Emptied(vs.Parent(element)):
		return probe.Reuses
	}
	return ordinaryUse
}

func (vs *variables) howSliced(cut *ast.SliceExpr) probe.How {
	if vs.Emptied(cut) {
		return probe.Reuses
	}
	how := probe.Cuts | vs.how(cut)
	if cut.Slice3 {
		how |= probe.Clips
	}
	if vs.FeedsItself(cut, cut.X) && vs.LoopAround(cut) != nil {
		how |= probe.Reuses
	}
	return how
}

func (vs *variables) howPassed(arg ast.Expr, call *ast.CallExpr) probe.How {
	first := len(call.Args) > 0 && call.Args[0] == arg
	switch name := vs.Callee(call); {
	case name == "len", name == "cap", name == "clear", name == "append" && first && vs.FeedsItself(call, arg):
		return probe.Keeps
	case name == "copy" && first:
		return probe.Keeps | probe.Fills
	case vs.Does(call, syntax.Fills):
		return ordinaryUse | probe.Fills
	case name == "copy", strings.HasSuffix(name, ".Clone"), name == "append" && !first && call.Ellipsis.IsValid(),
		name == syntax.Conversion && !types.Identical(vs.Underlying(call), vs.Underlying(arg)) && !vs.Prints(vs.Parent(call)):
		return probe.Reads
	case name == "slices.Clip":
		return ordinaryUse | probe.Clips
	}
	return ordinaryUse
}

func (vs *variables) copiedLast(v *variable) bool {
	if len(v.mentions) == 0 {
		return false
	}
	last, _ := vs.use(v.mentions[len(v.mentions)-1])
	return last.How&ordinaryUse == probe.Reads
}

// hides reports whether e goes into a channel, a reader, an iterator or the like.
func (vs *variables) hides(e ast.Expr) bool {
	taker := vs.Enclosing(e, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		if !ok || vs.Callee(call) == "" {
			return syntax.Is[ast.Stmt](n)
		}
		t := vs.Underlying(call)
		return syntax.Is[*types.Pointer](t) || syntax.Is[*types.Signature](t) || syntax.Is[*types.Interface](t)
	})
	return syntax.Is[*ast.CallExpr](taker) || syntax.Is[*ast.SendStmt](taker)
}
