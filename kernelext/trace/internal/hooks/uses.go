package hooks

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// usesIn returns the uses of followed variables in a statement from a position on, without those in its blocks.
func (in *instrumenter) usesIn(stmt ast.Node, from token.Pos) (uses []probe.Use) {
	ast.Inspect(stmt, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && id.Pos() >= from && in.tracked[in.RootVar(id)] != nil {
			e, path := in.Selected(id)
			uses = append(uses, probe.Use{Var: in.tracked[in.RootVar(id)].id, Path: path, How: in.how(e)})
		}
		return !syntax.Is[*ast.BlockStmt](n)
	})
	return uses
}

func (in *instrumenter) how(e ast.Expr) probe.How {
	if value := in.kinds.ValueOf(e); in.Appends(value) && in.kinds.Same(value.(*ast.CallExpr).Args[0], e) {
		return probe.Assigns | probe.Extends
	} else if in.IsTarget(e) || value != nil && !in.IsWritten(e) {
		return probe.Assigns
	}
	reads := true
	switch user := in.Parent(e).(type) {
	case *ast.IndexExpr:
		reads = user.X != e || in.readsElement(user)
	case *ast.SliceExpr:
		if reads = !in.Emptied(user) && in.how(user)&probe.Reads != 0; user.Slice3 {
			return probe.Clips | in.how(user)
		}
	case *ast.RangeStmt:
		if reads = user.Value != nil; user.X != e {
			return probe.Assigns
		}
	case *ast.BinaryExpr:
		reads = !syntax.Is[*types.Pointer](in.Underlying(e)) && !in.IsSlice(e)
	case *ast.CallExpr:
		if in.Calls(user, "slices.Clip") {
			return probe.Reads | probe.Clips
		}
		isWrittenTo := in.Calls(user, "copy") || in.Calls(user, "append") && in.kinds.FeedsItself(user, e)
		reads = !in.Calls(user, "len", "cap", "clear") && (!isWrittenTo || user.Args[0] != e)
	}
	if reads {
		return probe.Reads
	}
	return 0
}

// readsElement is false for s[i].x = 1, &s[i] and s[i][:0].
func (in *instrumenter) readsElement(element ast.Expr) bool {
	for part, ok := in.Parent(element).(ast.Expr); ok &&
		part.Pos() == element.Pos(); part, ok = in.Parent(part).(ast.Expr) {
		if syntax.Is[*ast.SelectorExpr](part) || syntax.Is[*ast.IndexExpr](part) {
			element = part
		}
	}
	user := in.Parent(element)
	return !in.IsTarget(element) && !in.Emptied(user) && (!syntax.Is[*ast.UnaryExpr](user) || in.Addressed(user) == nil)
}
