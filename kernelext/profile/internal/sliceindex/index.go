// Package sliceindex finds in a module's code what a heap profile leaves out:
// which slice a line grows or makes, and what its element is.
package sliceindex

import (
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

// Index is the slices of some files.
type Index struct {
	Files     []*File
	variables map[string]*Variable
}

// File is a source file and the expressions in it that may allocate.
type File struct {
	*syntax.File
	Edit edit.File
	// Rel is its path in its own module, which may be a dependency or the standard library.
	Rel    string
	Writes map[int][]*Op // by line

	index *Index
	nodes map[int][]ast.Node // by line
	ops   map[int][]*Op
	text  []string
}

// Op is an expression that may allocate a slice or a string. It is a write if its Via grows one.
type Op struct {
	File *File
	Line int
	Via  report.Via
	Expr ast.Expr // for s += t it is s; nil if the source does not show it
	Elem types.Type
	// Target is what grows, or gets the result. It and Var are nil if a new slice gets no name.
	Target ast.Expr
	Var    *Variable
	// Count is how many elements it makes or adds, or -1 if that is no constant.
	Count  int64
	Spread ast.Expr // the xs of append(s, xs...) or of b.Write(xs)
	Copies bool     // a write gives a new slice beside its argument: t := append(s, x)
	Behind bool     // a write reaches its Target through another writer
}

// New indexes the files.
func New(files []*load.File) *Index {
	x := &Index{variables: map[string]*Variable{}}
	for _, loaded := range files {
		f := &File{File: syntax.New(loaded), Edit: edit.In(loaded), Rel: relative(loaded), index: x,
			Writes: map[int][]*Op{}, nodes: map[int][]ast.Node{}, ops: map[int][]*Op{}}
		x.Files = append(x.Files, f)
		for n := range ast.Preorder(f.Syntax) {
			f.visit(n)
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

// visit files a node under the line that the compiler gives it, and notes what it does to a variable.
func (f *File) visit(node ast.Node) {
	pos := node.Pos()
	switch n := node.(type) {
	case *ast.CommentGroup, *ast.Comment:
		return
	case *ast.CallExpr:
		pos = n.Lparen
		f.noteWrite(n)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		f.noteUse(n.(ast.Expr))
	}
	line := f.Line(pos)
	f.nodes[line] = append(f.nodes[line], node)
}

// Place returns the line of a position.
func (f *File) Place(pos token.Pos) report.Place { return report.Place{File: f.Rel, Line: f.Line(pos)} }

// Place returns its line.
func (op *Op) Place() report.Place { return report.Place{File: op.File.Rel, Line: op.Line} }

// Call returns its expression if that is a call, as that of a write always is.
func (op *Op) Call() *ast.CallExpr {
	call, _ := op.Expr.(*ast.CallExpr)
	return call
}

// Editable reports whether a patch may touch the file.
func (f *File) Editable() bool { return !f.IsTest() && !ast.IsGenerated(f.Syntax) }
