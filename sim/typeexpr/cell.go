package typeexpr

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/decls"
)

// readCell also takes in the types and constants that are local to a function, as those below a cell's %% are.
func (l *loader) readCell() error {
	if l.cell != nil {
		return nil
	}
	if l.file == "" {
		l.cell = decls.New()
		return nil
	}
	file, err := l.parse(l.file)
	if err != nil {
		return err
	}
	l.cell = decls.New(file)
	for n := range ast.Preorder(file) {
		if local, ok := n.(*ast.DeclStmt); ok && shapesLayout(local.Decl) {
			l.cell.Add(local.Decl)
		}
	}
	return nil
}

// importedAs returns the package that the file knows by that name, or nil.
func (l *loader) importedAs(name string) (*types.Package, error) {
	if err := l.readCell(); err != nil || l.cell.Imports[name] == nil {
		return nil, err
	}
	return l.load(filepath.Dir(l.file), decls.ImportPath(l.cell.Imports[name]))
}

// declared returns what the file declares by that name, or nil.
func (l *loader) declared(name string) (types.Object, error) {
	if err := l.readCell(); err != nil || l.cell.Declared[name] == nil {
		return nil, err
	}
	needed, met := l.cell.Needed([]string{name}, decls.InSignature)
	imports := &ast.GenDecl{Tok: token.IMPORT}
	for _, used := range slices.Sorted(maps.Keys(met)) {
		if len(l.cell.Declared[used]) > 1 {
			return nil, fmt.Errorf("%s is declared more than once: rename one, or give the type as the type parameter",
				used)
		}
		if pkg, err := l.importedAs(used); err != nil {
			return nil, err
		} else if pkg != nil {
			imports.Specs = append(imports.Specs,
				&ast.ImportSpec{Name: ast.NewIdent(used), Path: l.cell.Imports[used].Path})
		}
	}
	pkg, err := l.check("main",
		[]*ast.File{{Name: ast.NewIdent("main"), Decls: append([]ast.Decl{imports}, needed...)}}, nil)
	return pkg.Scope().Lookup(name), err
}
