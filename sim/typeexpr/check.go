package typeexpr

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/decls"
	"github.com/slicelab/slicelab/sim/typeexpr/internal/syntax"
)

// The installed Go may be newer than the go/types in this program, and its library
// may use what the language has gained since. So an error counts only where it
// can change a layout: in the declaration of a type or a constant.

func shapesLayout(d ast.Decl) bool {
	group, ok := d.(*ast.GenDecl)
	return ok && (group.Tok == token.TYPE || group.Tok == token.CONST)
}

// importsThatMatter tells which imports a package's types and constants may depend
// on: those that they mention, and those of any variable or function that they measure.
func importsThatMatter(files []*ast.File) func(spec *ast.ImportSpec, packageName string) bool {
	index := decls.New(files...)
	var shaping []string
	for name, declared := range index.Declared {
		if shapesLayout(declared[0]) {
			shaping = append(shaping, name)
		}
	}
	_, met := index.Needed(shaping, func(d ast.Node) []string {
		if fn, ok := d.(*ast.FuncDecl); ok && (fn.Recv != nil || fn.Name.Name == "init") {
			return nil
		}
		return decls.InSignature(d)
	})
	return func(spec *ast.ImportSpec, name string) bool {
		if spec.Name != nil {
			name = spec.Name.Name
		}
		return name == "." || met[name]
	}
}

func (l *loader) parse(path string) (*ast.File, error) {
	file, err := parser.ParseFile(l.fset, path, nil, parser.SkipObjectResolution|parser.AllErrors)
	var list scanner.ErrorList
	if !errors.As(err, &list) {
		return file, err
	}
	for _, e := range list {
		if e.Msg != "method must have no type parameters" { // after any other, the tree cannot be trusted
			return nil, e
		}
	}
	return file, nil
}

// check needs the imports that matter to have been checked.
func (l *loader) check(path string, files []*ast.File, vendored map[string]string) (_ *types.Package, fault error) {
	config := types.Config{
		IgnoreFuncBodies: true,
		Sizes:            types.SizesFor("gc", l.arch),
		Importer: syntax.Importer(func(path string) (*types.Package, error) {
			if pkg := l.checked[cmp.Or(vendored[path], path)]; pkg != nil {
				return pkg, nil
			}
			return nil, errors.New("no layout depends on it")
		}),
		Error: func(err error) {
			e, _ := errors.AsType[types.Error](err)
			isAtFault := func(d ast.Decl) bool { return shapesLayout(d) && d.Pos() <= e.Pos && e.Pos < d.End() }
			for _, file := range files {
				if fault == nil && slices.ContainsFunc(file.Decls, isAtFault) {
					message, _, _ := strings.Cut(err.Error(), "\n")
					fault = errors.New(message)
				}
			}
		},
	}
	pkg, _ := config.Check(path, l.fset, files, nil) // Error has seen every error
	return pkg, fault
}
