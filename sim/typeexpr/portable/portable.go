// Package portable lays out a type expression without running any program, so
// that it also works in a browser. Package typeexpr adds the go command to it.
package portable

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"strings"

	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// MaxLength is the longest expression, in bytes, that is read.
const MaxLength = 16 << 10

// A Source gives the declarations that hold on one architecture.
type Source interface {
	// Lookup returns a type or constant. The qualifier is as the expression has
	// it: a package's name, an import path or a folder. It is empty for a bare
	// name, and only then may the result be nil, which means undefined.
	Lookup(qualifier, name string) (types.Object, error)
}

// Parse is typeexpr.Parse for a place with no go command. Of the named types,
// it knows the predeclared ones and those that [Known] lists.
func Parse(_ context.Context, expr string, t sim.Target) (layout.Type, error) {
	return Eval(expr, t, newLibrary())
}

// Eval lays out a type expression, with the names in it taken from source.
func Eval(expr string, t sim.Target, source Source) (layout.Type, error) {
	if len(expr) > MaxLength {
		return layout.Type{}, fmt.Errorf("the type expression is %d bytes long: the limit is %d", len(expr), MaxLength)
	}
	t, err := t.Canonical()
	if err != nil {
		return layout.Type{}, err
	}
	expr = strings.TrimSpace(strings.TrimPrefix(expr, "\uFEFF"))
	shape, err := describe(expr, t.Arch, source)
	if err != nil {
		return layout.Type{}, fmt.Errorf("type %q: %w", expr, err)
	}
	shape.Name = strings.Join(strings.Fields(expr), " ")
	return shape.On(t)
}

func describe(expr, arch string, source Source) (layout.Shape, error) {
	s := scope{pkg: types.NewPackage("main", "main"), source: source, paths: paths{}}
	fset := token.NewFileSet()
	node, err := parser.ParseExprFrom(fset, "", s.paths.replace(expr), 0)
	if list := (scanner.ErrorList{}); errors.As(err, &list) {
		return layout.Shape{}, errors.New(list[0].Msg)
	}
	if err := s.declareAll(node); err != nil {
		return layout.Shape{}, err
	}
	typ, err := check(fset, s.pkg, node, arch)
	if err != nil {
		return layout.Shape{}, err
	}
	var d describer
	shape := d.shape(typ)
	return shape, d.err
}

func check(fset *token.FileSet, pkg *types.Package, node ast.Expr, arch string) (types.Type, error) {
	// As the element of a slice, it must be a type, and a complete one.
	slice := &ast.ArrayType{Lbrack: node.Pos(), Elt: node}
	file := &ast.File{Name: ast.NewIdent("main"), Decls: []ast.Decl{&ast.GenDecl{
		Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{Names: []*ast.Ident{ast.NewIdent("_")}, Type: slice}},
	}}}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	err := types.NewChecker(&types.Config{Sizes: types.SizesFor("gc", arch)}, fset, pkg, info).Files([]*ast.File{file})
	if typeErr := (types.Error{}); errors.As(err, &typeErr) {
		message, _, _ := strings.Cut(typeErr.Msg, "\n")
		return nil, errors.New(numbering.ReplaceAllString(message, ""))
	}
	return info.TypeOf(node), err
}
