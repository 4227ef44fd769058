package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"regexp"
	"strings"
)

// Lookup finds a name. The qualifier is the package's name, import path or folder that was written
// before it, or "". A bare name that is not declared gives nil and no error.
type Lookup func(qualifier, name string) (types.Object, error)

// scope is the package in which an expression is checked.
type scope struct {
	pkg    *types.Package
	lookup Lookup
	paths  paths
}

// numbering is what keeps apart two packages of one name.
var numbering = regexp.MustCompile(`·\d+`)

// declareAll declares the names that node uses.
func (s scope) declareAll(node ast.Node) (err error) {
	ast.Inspect(node, func(n ast.Node) bool {
		if err != nil {
			return false
		}
		switch n := n.(type) {
		case *ast.Field:
			err = s.declareAll(n.Type)
		case *ast.SelectorExpr:
			err = s.declareQualified(n)
		case *ast.Ident:
			err = s.declareBare(n.Name)
		default:
			return true
		}
		return false
	})
	return err
}

func (s scope) declareBare(name string) error {
	if _, known := s.pkg.Scope().LookupParent(name, token.NoPos); known != nil {
		return nil
	}
	found, err := s.lookup("", name)
	if found != nil {
		s.pkg.Scope().Insert(found)
	}
	return err
}

// declareQualified gives each use a package of its own, which declares just that name.
func (s scope) declareQualified(sel *ast.SelectorExpr) error {
	id, ok := sel.X.(*ast.Ident)
	if !ok {
		return s.declareAll(sel.X)
	}
	found, err := s.lookup(cmp.Or(s.paths[id.Name], id.Name), sel.Sel.Name)
	if err != nil {
		return err
	}
	pkg := types.NewPackage(found.Pkg().Path(), found.Pkg().Name())
	pkg.Scope().Insert(found)
	id.Name = fmt.Sprintf("%s·%d", pkg.Name(), s.pkg.Scope().Len())
	s.pkg.Scope().Insert(types.NewPkgName(token.NoPos, s.pkg, id.Name, pkg))
	return nil
}

func (s scope) check(text, arch string) (types.Type, error) {
	files := token.NewFileSet()
	node, err := parser.ParseExprFrom(files, "", s.paths.replace(text), parser.SkipObjectResolution)
	if list := (scanner.ErrorList{}); errors.As(err, &list) {
		return nil, errors.New(list[0].Msg)
	}
	if err := s.declareAll(node); err != nil {
		return nil, err
	}
	// As the element of a slice, it must be a type, and a complete one.
	slice := &ast.ArrayType{Lbrack: node.Pos(), Elt: node}
	file := &ast.File{Name: ast.NewIdent("main"), Decls: []ast.Decl{&ast.GenDecl{
		Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{Names: []*ast.Ident{ast.NewIdent("_")}, Type: slice}},
	}}}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	config := &types.Config{Sizes: types.SizesFor("gc", arch), Error: func(fault error) {
		e, _ := errors.AsType[types.Error](fault)
		message, _, _ := strings.Cut(e.Msg, "\n")
		if !strings.Contains(message, "not exported by package") { // a user's unexported type has a size all the same
			err = cmp.Or(err, errors.New(numbering.ReplaceAllString(message, "")))
		}
	}}
	_ = types.NewChecker(config, files, s.pkg, info).Files([]*ast.File{file}) // Error has seen every error
	return info.TypeOf(node), err
}
