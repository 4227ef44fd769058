package room

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
)

// Size is how much room to make before the first write.
type Size struct {
	Setup   []string // statements that work it out
	Length  string
	Comment []string // for a statement that is added
	Guard   string   // if set, it must hold for Length to be above 0
	// Certain is set if something is added whenever Length is above 0, and Positive if it always is.
	Certain, Positive bool
}

// Fixed returns a constant size.
func (r *Room) Fixed(capacity int64, comment ...string) Size {
	return Size{Comment: comment, Length: fmt.Sprint(capacity), Certain: r.Always, Positive: true}
}

// Early makes room before the first write to a function's own slice, if no code
// can tell. Made reports that it is by a make, which may stay on the stack.
func (r *Room) Early(size Size) (e edit.Edit, made, ok bool) {
	f, x := r.File, r.File.Text(r.Target)
	if !r.Own || !r.unseen(size.Certain) {
		return e, false, false
	}
	typ := f.Spell(r.Type, r.Before.Pos())
	making := fmt.Sprintf("make(%s, 0, %s)", typ, size.Length)
	canMake := typ != "" && r.Cap == 0
	if born := r.bornJustBefore(); born != nil && canMake && size.Setup == nil && size.Guard == "" {
		if born.Start == sliceindex.Empty && born.Bare() {
			return f.Edit.Replace(born.Value.Pos(), born.Value.End(), making), true, true
		}
		if declaration := born.Declaration(); declaration != nil && size.Positive {
			return f.Edit.Replace(declaration.Pos(), declaration.End(), x+" := "+making), true, true
		}
	}
	var line string
	var imports []string
	switch prefix, usable := f.Edit.Qualifier("slices", r.Before.Pos()); {
	case r.Writer():
		line = fmt.Sprintf("%s.Grow(%s)", x, size.Length)
	case canMake && (size.Guard != "" || size.Positive || !r.mayBeNil()):
		line, made = x+" = "+making, true
	case usable: // it leaves nil as it is if there is nothing to add
		line, imports = fmt.Sprintf("%s = %sGrow(%[1]s, %[3]s)", x, prefix, size.Length), []string{"slices"}
	case canMake:
		line, made, size.Guard = x+" = "+making, true, size.Length+" > 0"
	default:
		return e, false, false
	}
	lines := []string{line}
	if size.Guard != "" {
		lines = When(size.Guard, line)
	}
	return Above(f, r.Before, slices.Concat(size.Comment, size.Setup, lines)...).Importing(imports...), made, true
}

func (r *Room) mayBeNil() bool {
	return r.Var.Local.Kind() == types.ResultVar || r.Var.Origins[0].Start == sliceindex.Nil
}

// unseen reports whether every use of the slice until the last write is harmless,
// and whether it is then nil only if it would have been.
func (r *Room) unseen(certain bool) bool {
	f, v := r.File, r.Var.Local
	if r.Writer() {
		return onlyWritten(r.Write, certain)
	}
	end := r.region().End()
	handsOut := func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ReturnStmt:
			return v.Kind() == types.ResultVar && n.Results == nil && r.Before.Pos() <= n.Pos() && n.Pos() < end
		case *ast.BranchStmt:
			return n.Tok == token.GOTO
		}
		return false
	}
	return (certain || !r.mayBeNil()) && isPrivate(f, v) && !syntax.Contains(f.FuncAt(r.Before), handsOut) &&
		!slices.ContainsFunc(f.Mentions(v), func(use ast.Expr) bool { return use.Pos() < end && !isHarmless(r.Write, use) })
}

// onlyWritten reports whether a function does nothing with its Builder or Buffer but fill it and take the result.
func onlyWritten(w *sliceindex.Write, hasArrayAnyway bool) bool {
	f, v := w.File, w.Var.Local
	return isUncaptured(f, v) && v.Kind() == types.LocalVar && !slices.ContainsFunc(f.Mentions(v), func(use ast.Expr) bool {
		return !isHarmlessToWriter(f, use, hasArrayAnyway && use.Pos() > w.Var.Writes[len(w.Var.Writes)-1].Call.End())
	})
}

// bornJustBefore returns the slice's origin, if that is all that the statement before the run does.
func (r *Room) bornJustBefore() *sliceindex.Origin {
	previous := r.File.Previous(r.Before)
	if r.Writer() || len(r.Var.Origins) != 1 || !syntax.Within(previous, r.Var.Local.Pos()) {
		return nil
	}
	born := &r.Var.Origins[0]
	if assign, ok := previous.(*ast.AssignStmt); ok && len(assign.Lhs) == 1 || born.Declaration() != nil {
		return born
	}
	return nil
}
