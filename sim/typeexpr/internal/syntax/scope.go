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

// declareQualified gives each use a package of its own, which exports the name:
// a user's own unexported type has a size all the same.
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
	found = exported(found, pkg)
	pkg.Scope().Insert(found)
	id.Name, sel.Sel.Name = fmt.Sprintf("%s·%d", pkg.Name(), s.pkg.Scope().Len()), found.Name()
	s.pkg.Scope().Insert(types.NewPkgName(token.NoPos, s.pkg, id.Name, pkg))
	return nil
}

func exported(obj types.Object, pkg *types.Package) types.Object {
	if obj.Exported() {
		return obj
	}
	name := "X" + obj.Name()
	switch obj := obj.(type) {
	case *types.Const:
		return types.NewConst(token.NoPos, pkg, name, obj.Type(), obj.Val())
	case *types.TypeName:
		return types.NewTypeName(token.NoPos, pkg, name, obj.Type())
	}
	return obj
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
	err = types.NewChecker(&types.Config{Sizes: types.SizesFor("gc", arch)}, files, s.pkg, info).Files([]*ast.File{file})
	if typeErr := (types.Error{}); errors.As(err, &typeErr) {
		message, _, _ := strings.Cut(typeErr.Msg, "\n")
		return nil, errors.New(numbering.ReplaceAllString(message, ""))
	}
	return info.TypeOf(node), err
}
