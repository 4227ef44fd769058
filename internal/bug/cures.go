package bug

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// Cure is a change to the program that removes a suspect.
type Cure struct {
	Pos token.Pos
	// Site is a clip or a clone, which can also be put behind a switch. If it is nil, Edits are the cure.
	Site    *cure.Site
	Edits   []load.Edit
	Imports []string
	// Reorders is set if it may change the order in which lines are printed.
	Reorders bool
	// Frees is set if it is judged by the live heap, and not by the output.
	Frees bool
	file  *syntax.File
}

// Source returns the cured program, with any further imports and edits.
func (c *Cure) Source(more ...load.Edit) []byte {
	if c.Site != nil {
		return cure.Cured(c.Site)[c.file.Path]
	}
	edits := slices.Concat(c.file.AllowGenerics(), more, c.Edits)
	for _, name := range c.Imports {
		if !syntax.Is[*types.PkgName](c.file.LookUp(name, c.Pos)) {
			edits = append(edits, c.file.Import(name, name))
		}
	}
	return load.Apply(c.file.Source, edits)
}

// Lines returns the lines that the cure changes, before and after.
func (c *Cure) Lines() (written, cured string) {
	if c.Site != nil {
		return c.Site.Lines()
	}
	source, start, end := c.file.Source, len(c.file.Source), 0
	for _, edit := range c.Edits {
		start, end = min(start, edit.Start), max(end, edit.End)
	}
	start, after := bytes.LastIndexByte(source[:start], '\n')+1, len(source)-end-bytes.IndexByte(source[end:], '\n')
	edited, indent := load.Apply(source, c.Edits), []byte("\n"+load.Indentation(string(source[start:])))
	trim := func(text []byte) string {
		return string(bytes.TrimSpace(bytes.ReplaceAll(text[start:len(text)-after], indent, []byte("\n"))))
	}
	return trim(source), trim(edited)
}

func (p *Pass) siteCure(kind cure.Kind, e ast.Expr, call *ast.CallExpr) *Cure {
	site := &cure.Site{Kind: kind, File: p.File.File, Line: p.File.File.Line(e.Pos()), Expr: e, Call: call, Curable: true}
	return &Cure{Pos: e.Pos(), Site: site, file: p.File}
}

// cloned cures by copying the value of a slice.
func (p *Pass) cloned(e ast.Expr) *Cure { return p.siteCure(cure.Stored, e, nil) }

func (p *Pass) edited(at ast.Node, edits ...load.Edit) *Cure {
	return &Cure{Pos: at.Pos(), Edits: edits, file: p.File}
}

func (c *Cure) importing(name string) *Cure {
	c.Imports = append(c.Imports, name)
	return c
}

func (p *Pass) lineBreak(like ast.Node) string {
	before := p.Source[:p.Offset(like.Pos())]
	return "\n" + load.Indentation(string(before[bytes.LastIndexByte(before, '\n')+1:]))
}

// lineBefore is an edit that puts a statement before another.
func (p *Pass) lineBefore(stmt ast.Node, format string, args ...any) load.Edit {
	return p.Insert(stmt.Pos(), fmt.Sprintf(format, args...)+p.lineBreak(stmt))
}

// lineAfter is an edit that puts a statement after another, and after its comment.
func (p *Pass) lineAfter(stmt ast.Node, format string, args ...any) load.Edit {
	end := stmt.End()
	if rest, _, _ := bytes.Cut(p.Source[p.Offset(end):], []byte("\n")); bytes.HasPrefix(bytes.TrimSpace(rest), []byte("//")) {
		end += token.Pos(len(rest))
	}
	return p.Insert(end, p.lineBreak(stmt)+fmt.Sprintf(format, args...))
}

const cloning = "%[1]s = slices.Clone(%[1]s)"

// assignable reports whether "e = …" can be written.
func (p *Pass) assignable(e ast.Expr) bool { return p.Info.Types[e].Assignable() && p.Repeatable(e) }

// operand returns the text of e, fit to be sliced.
func (p *Pass) operand(e ast.Expr) string {
	if syntax.Is[*ast.StarExpr](e) {
		return "(" + p.Text(e) + ")"
	}
	return p.Text(e)
}
