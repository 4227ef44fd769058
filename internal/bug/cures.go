package bug

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// Cure is a change, within one file, that removes a suspect.
type Cure struct {
	Pos   token.Pos
	Edits []edit.Edit
	// Site is set for a clip or a clone, which can also be put behind a switch.
	Site *cure.Site
	// Clones is set for clones that take statements. It writes the Edits with another call in place of "slices.Clone(".
	Clones func(call string) []edit.Edit
	// Reorders is set if it may change the order in which lines are printed.
	Reorders bool
	// MayNotEnd is set if it makes a correct program run for ever.
	MayNotEnd bool
	// Frees is set if it is judged by the live heap, and not by the output.
	Frees bool
}

// Files returns the cured files, with any further edits. Every line keeps its number.
func (c *Cure) Files(more ...edit.Edit) map[string][]byte {
	return edit.InPlace(slices.Concat(edit.In(c.Edits[0].File).AllowGenerics(), more, c.Edits)...)
}

func (p *Pass) siteCure(kind cure.Kind, e ast.Expr, call *ast.CallExpr) *Cure {
	file := p.At(e.Pos())
	site := &cure.Site{Kind: kind, File: file, Line: file.Line(e.Pos()), Expr: e, Call: call, Curable: true}
	return &Cure{Pos: e.Pos(), Edits: []edit.Edit{site.Edit()}, Site: site}
}

// cloned cures by copying the value of a slice.
func (p *Pass) cloned(e ast.Expr) *Cure { return p.siteCure(cure.Stored, e, nil) }

func (p *Pass) edited(at ast.Node, edits ...edit.Edit) *Cure {
	return &Cure{Pos: at.Pos(), Edits: edits}
}

func (c *Cure) importing(path string) *Cure {
	c.Edits[0] = c.Edits[0].Importing(path)
	return c
}

func (p *Pass) wrap(n ast.Node, before, after string) edit.Edit {
	return edit.In(p.At(n.Pos())).Wrap(n, before, after)
}

func (p *Pass) replace(start, end token.Pos, text string) edit.Edit {
	return edit.In(p.At(start)).Replace(start, end, text)
}

func (p *Pass) lineBefore(stmt ast.Node, format string, args ...any) edit.Edit {
	return edit.In(p.At(stmt.Pos())).LinesBefore(stmt.Pos(), fmt.Sprintf(format, args...))
}

func (p *Pass) lineAfter(stmt ast.Node, format string, args ...any) edit.Edit {
	return edit.In(p.At(stmt.Pos())).LinesAfter(stmt, fmt.Sprintf(format, args...))
}

// assignable reports whether "e = …" can be written.
func (p *Pass) assignable(e ast.Expr) bool { return p.Info.Types[e].Assignable() && p.Repeatable(e) }

// operand returns the text of e, fit to be sliced.
func (p *Pass) operand(e ast.Expr) string {
	if syntax.Is[*ast.StarExpr](e) {
		return "(" + p.Text(e) + ")"
	}
	return p.Text(e)
}

// freeIndex returns a name for an index that means nothing yet at a position.
func (p *Pass) freeIndex(pos token.Pos) (name string) {
	for name = "i"; p.LookUp(name, pos) != nil; {
		name += "i"
	}
	return name
}

// typeText writes a type as the file around a node would.
func (p *Pass) typeText(t types.Type, at ast.Node) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == p.At(at.Pos()).Types {
			return ""
		}
		return pkg.Name()
	})
}
