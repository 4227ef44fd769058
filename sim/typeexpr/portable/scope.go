package portable

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
)

// scope is the package in which an expression is checked.
type scope struct {
	pkg    *types.Package
	source Source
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
	found, err := s.source.Lookup("", name)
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
	found, err := s.source.Lookup(cmp.Or(s.paths[id.Name], id.Name), sel.Sel.Name)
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
