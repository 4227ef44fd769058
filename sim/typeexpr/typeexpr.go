// Package typeexpr lays out a type that is given as text, with the declarations
// that hold on the target architecture.
package typeexpr

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// MaxLength is the longest expression, in bytes, that is read.
const MaxLength = 16 << 10

// Parse lays out a Go type expression such as "struct{age byte; name string}".
// A name may be qualified by a standard package ("time.Time"), an import path
// ("net/netip.Addr") or a folder ("./orders.Order"); only then is the go
// command run, in the current directory.
func Parse(ctx context.Context, expr string, t sim.Target) (layout.Type, error) {
	if len(expr) > MaxLength {
		return layout.Type{}, fmt.Errorf("the type expression is %d bytes long: the limit is %d", len(expr), MaxLength)
	}
	arch, err := sim.ParseArch(t.Arch)
	if err != nil {
		return layout.Type{}, err
	}
	t.Arch, expr = arch, strings.TrimSpace(strings.TrimPrefix(expr, "\uFEFF"))
	typ, err := evaluate(ctx, expr, arch)
	if err != nil {
		return layout.Type{}, fmt.Errorf("type %q: %w", expr, err)
	}
	budget := maxMembers
	shape := shapeOf(typ, &budget)
	if budget < 0 {
		return layout.Type{}, fmt.Errorf("type %q has more than %d fields", expr, maxMembers)
	}
	shape.Name = strings.Join(strings.Fields(expr), " ")
	return shape.On(t)
}

// A tag or comment is matched first, so that a path inside one is left alone.
var pathQualified = regexp.MustCompile("`[^`]*`" + `|"(?:[^"\\]|\\.)*"|//.*|/\*.*?\*/|((?:[\pL\pN_.~-]*/)+[\pL\pN_.~-]+|^\.)\.(\pL[\pL\pN_]*)`)

func evaluate(ctx context.Context, expr, arch string) (types.Type, error) {
	paths := map[string]string{} // by the name that stands for it in the expression
	expr = pathQualified.ReplaceAllStringFunc(expr, func(match string) string {
		parts := pathQualified.FindStringSubmatch(match)
		if parts[1] == "" {
			return match
		}
		alias := fmt.Sprintf("_pkg%d", len(paths))
		paths[alias] = parts[1]
		return alias + "." + parts[2]
	})
	fset := token.NewFileSet()
	node, err := parser.ParseExprFrom(fset, "", expr, 0)
	if list := (scanner.ErrorList{}); errors.As(err, &list) {
		return nil, errors.New(list[0].Msg)
	}
	scope := types.NewPackage("main", "main")
	loader := loader{ctx: ctx, arch: arch, fset: fset}
	for n := range ast.Preorder(node) {
		if sel, ok := n.(*ast.SelectorExpr); ok {
			if err := loader.declare(scope, sel, paths); err != nil {
				return nil, err
			}
		}
	}
	// As the element of a slice, it must be a type, and a complete one.
	slice := &ast.ArrayType{Lbrack: node.Pos(), Elt: node}
	file := &ast.File{Name: ast.NewIdent("main"), Decls: []ast.Decl{&ast.GenDecl{
		Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{Names: []*ast.Ident{ast.NewIdent("_")}, Type: slice}},
	}}}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	config := &types.Config{Sizes: types.SizesFor("gc", arch)}
	err = types.NewChecker(config, fset, scope, info).Files([]*ast.File{file})
	if typeErr := (types.Error{}); errors.As(err, &typeErr) {
		message, _, _ := strings.Cut(typeErr.Msg, "\n")
		return nil, errors.New(message)
	}
	return info.TypeOf(node), err
}
