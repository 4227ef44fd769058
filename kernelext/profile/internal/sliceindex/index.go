// Package sliceindex finds in a module's code what a heap profile leaves out:
// which slice a line grows or makes, its element, and where it starts.
package sliceindex

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Index is the growing slices of some files.
type Index struct {
	Files     []*File
	variables map[string]*Variable
}

// File is a source file and its writes.
type File struct {
	*syntax.File
	index *Index
	Edit  edit.File
	// Rel is its path in its own module, which may be a dependency or the standard library.
	Rel     string
	Writes  map[int][]*Write // by line
	lines   map[int][]ast.Node
	text    []string
	makings map[int][]*Making
	names   map[ast.Node]map[string]ast.Node // those given out in each function, and what for
}

// New indexes the files.
func New(files []*load.File) *Index {
	x := &Index{variables: map[string]*Variable{}}
	for _, loaded := range files {
		f := &File{index: x, makings: map[int][]*Making{}, File: syntax.New(loaded), Edit: edit.In(loaded), Rel: relative(loaded), Writes: map[int][]*Write{}, names: map[ast.Node]map[string]ast.Node{}}
		x.Files = append(x.Files, f)
		for c := range f.Cursor(f.Syntax).Preorder() {
			x.visit(f, c.Node())
		}
	}
	return x
}

func relative(f *load.File) string {
	switch m := f.Package.Module; {
	case m == nil && f.Package.PkgPath != load.LooseFiles:
		return path.Join(strings.TrimSuffix(f.Package.PkgPath, "_test"), filepath.Base(f.Path))
	case m != nil && !m.Main:
		if rel, err := filepath.Rel(m.Dir, f.Path); err == nil {
			return filepath.ToSlash(rel)
		}
	}
	return f.Name
}

// Place returns the line of a position.
func (f *File) Place(pos token.Pos) report.Place { return report.Place{File: f.Rel, Line: f.Line(pos)} }

// Editable reports whether a patch may touch the file.
func (f *File) Editable() bool { return !f.IsTest() && !ast.IsGenerated(f.Syntax) }

// on returns the nodes that start on a line, and the calls that open there.
func (f *File) on(line int) []ast.Node {
	if f.lines == nil {
		f.lines = map[int][]ast.Node{}
		for c := range f.Cursor(f.Syntax).Preorder() {
			pos := c.Node().Pos()
			switch n := c.Node().(type) {
			case *ast.CommentGroup, *ast.Comment:
				continue
			case *ast.CallExpr:
				pos = n.Lparen
			}
			f.lines[f.Line(pos)] = append(f.lines[f.Line(pos)], c.Node())
		}
	}
	return f.lines[line]
}

// key names the variable or field that an expression reads, or is "". The
// elements of a map or a slice count as one. Objects are told by position, since
// each package has its own copy of those that it imports.
func (f *File) key(e ast.Expr) string {
	var of, suffix string
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := f.Info.ObjectOf(e).(*types.Var); ok && v.Pkg() != nil && e.Name != "_" {
			at := f.Fset.Position(v.Pos())
			return fmt.Sprint(v.Pkg().Path(), " ", filepath.Base(at.Filename), ":", at.Line, " ", v.Name())
		}
	case *ast.SelectorExpr:
		return f.key(e.Sel)
	case *ast.IndexExpr:
		of, suffix = f.key(e.X), "[]"
	case *ast.StarExpr:
		of, suffix = f.key(e.X), "*"
	}
	if of == "" {
		return ""
	}
	return of + suffix
}

// variable returns the variable that e reads, or else one that stands for e alone.
func (x *Index) variable(f *File, e ast.Expr) *Variable {
	key := cmp.Or(f.key(e), fmt.Sprint(e.Pos(), e.End()))
	v := cmp.Or(x.variables[key], &Variable{})
	x.variables[key] = v
	if id, ok := ast.Unparen(e).(*ast.Ident); ok {
		if obj, ok := f.Info.ObjectOf(id).(*types.Var); ok && !obj.IsField() && obj.Kind() != types.PackageVar {
			v.Local = obj
		}
	}
	return v
}
