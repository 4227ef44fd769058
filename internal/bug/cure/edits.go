package cure

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Edits returns the fixes of some sites.
func Edits(sites ...*Site) []edit.Edit { return xslices.Map(sites, (*Site).Edit) }

// Cured returns the files of an overlay in which these sites are fixed.
func Cured(sites ...*Site) map[string][]byte { return edit.Written(Edits(sites...)...) }

// Edit returns the fix as a reviewer would write it, for the go line of its module.
func (s *Site) Edit() edit.Edit {
	if s.Kind == Append || s.Kind == Piece {
		return s.clip()
	}
	clone := s.clone()
	if !s.isStatement() {
		return clone
	}
	return s.beside(s.Slice() + " = " + clone.Before + s.Slice() + clone.After).Importing(clone.Imports...)
}

// Lines returns the site's line as written, and with its fix and those of others on it.
// They have no indentation. A fix that adds a statement has two lines.
func (s *Site) Lines(others ...*Site) (written, cured string) {
	start := edit.In(s.File).Insert(s.File.Fset.File(s.Expr.Pos()).LineStart(s.Line), "")
	return edit.Lines(append(Edits(others...), start, s.Edit())...)
}

func (s *Site) clip() edit.Edit {
	f, e := edit.In(s.File), s.Expr
	if cut, ok := e.(*ast.SliceExpr); ok && !cut.Slice3 && cut.High != nil && s.syntax().Repeatable(cut.High) {
		return f.Insert(cut.High.End(), ":"+f.Text(cut.High))
	}
	if prefix, ok := f.Qualifier("slices", e.Pos()); ok {
		return f.Wrap(e, prefix+"Clip(", ")").Importing("slices")
	}
	if s.syntax().Repeatable(e) && s.syntax().LookUp("len", e.Pos()) == types.Universe.Lookup("len") {
		before, after := operand(e)
		return f.Wrap(e, before, fmt.Sprintf("%s[:len(%s):len(%[2]s)]", after, f.Text(e)))
	}
	return s.clone()
}

// clone copies the slice. Nil stays nil. So does empty stay empty, but for the result of a call before Go 1.21.
func (s *Site) clone() edit.Edit {
	f, e := edit.In(s.File), s.Expr
	if prefix, ok := f.Qualifier("slices", e.Pos()); ok {
		return f.Wrap(e, prefix+"Clone(", ")").Importing("slices")
	}
	whole := e
	if cut, ok := e.(*ast.SliceExpr); ok {
		whole = cut.X
	}
	if s.syntax().Repeatable(whole) {
		before, after := operand(whole)
		return f.Wrap(e, "append("+before+f.Text(whole)+after+s.field+"[:0:0], ", "...)")
	}
	var imports []string
	typ := types.TypeString(f.Info.TypeOf(e), func(p *types.Package) string {
		if p == f.Types {
			return ""
		}
		imports = append(imports, p.Path())
		prefix, _ := f.Qualifier(p.Path(), e.Pos())
		return prefix[:max(len(prefix)-1, 0)]
	})
	return f.Wrap(e, "append("+typ+"(nil), ", "...)").Importing(imports...)
}

// operand returns the parentheses that e needs before an index.
func operand(e ast.Expr) (before, after string) {
	if syntax.Is[*ast.StarExpr](e) {
		return "(", ")"
	}
	return "", ""
}
