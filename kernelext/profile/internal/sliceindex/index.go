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
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Index is the slices of some files.
type Index []*File

// File is a source file and the expressions in it that may allocate.
type File struct {
	*syntax.File
	Edit edit.File
	// Rel is its path in its own module, which may be a dependency or the standard library.
	Rel string

	text      []string
	lines     map[int]*Line
	variables variables // of the whole index
}

// Op is an expression that may allocate a slice or a string. It is a write if its Via grows one.
type Op struct {
	*Line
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
func New(files []*load.File) Index {
	all := variables{}
	return xslices.Map(files, func(loaded *load.File) *File {
		f := &File{File: syntax.New(loaded), Edit: edit.In(loaded), Rel: relative(loaded),
			text: strings.Split(string(loaded.Source), "\n"), lines: map[int]*Line{}, variables: all}
		for n := range ast.Preorder(f.Syntax) {
			f.visit(n)
		}
		return f
	})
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
	case *ast.FuncDecl:
		for number := f.Line(pos); number <= f.Line(n.End()); number++ {
			l := f.LineAt(number)
			l.Function, l.FunctionName = n, f.FullName(n)
		}
	case *ast.CallExpr:
		pos = n.Lparen
		f.noteWrite(n)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		f.noteUse(n.(ast.Expr))
	}
	l := f.LineOf(pos)
	l.nodes = append(l.nodes, node)
}

// PlaceOf returns the line where an edit starts.
func PlaceOf(e edit.Edit) report.Place {
	return report.Place{File: relative(e.File), Line: e.File.Line(e.File.Syntax.FileStart + token.Pos(e.Start))}
}

// Call returns its expression if that is a call, as that of a write always is.
func (op *Op) Call() *ast.CallExpr {
	call, _ := op.Expr.(*ast.CallExpr)
	return call
}

// Editable reports whether a patch may touch the file.
func (f *File) Editable() bool { return !f.IsTest() && !ast.IsGenerated(f.Syntax) }

// UsesOwn reports whether e uses a name that a loop declares.
func (f *File) UsesOwn(e ast.Expr, loop ast.Node) bool {
	return f.UsesObject(e, func(o types.Object) bool { return syntax.Within(loop, o.Pos()) })
}
