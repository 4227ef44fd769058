package typeexpr

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// cell is a file's declarations by name. Only those that a type needs are checked,
// since a notebook imports far more than its types use.
type cell struct {
	decls   map[string][]ast.Decl
	methods map[string][]ast.Decl // by receiver
	imports map[string]string     // paths
}

// cellFile returns the program that gonb made of the running cell, or "".
func cellFile() string {
	dir := os.Getenv("GONB_TMP_DIR")
	for _, name := range []string{"main.go", "main_test.go"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil && dir != "" {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

func index(file *ast.File) *cell {
	c := &cell{map[string][]ast.Decl{}, map[string][]ast.Decl{}, map[string]string{}}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
		name := path.Base(majorVersion.ReplaceAllString(imported, ""))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		c.imports[name] = imported
	}
	for n := range ast.Preorder(file) {
		switch d := n.(type) {
		case *ast.FuncDecl:
			c.addFunc(d)
		case *ast.GenDecl:
			if d.Tok != token.VAR || slices.Contains(file.Decls, ast.Decl(d)) {
				c.add(d)
			}
		}
	}
	return c
}

func (c *cell) addFunc(d *ast.FuncDecl) {
	if d.Recv == nil {
		c.decls[d.Name.Name] = append(c.decls[d.Name.Name], d)
	} else if receiver := namesIn(d.Recv); len(receiver) > 0 {
		c.methods[receiver[0]] = append(c.methods[receiver[0]], d)
	}
}

func (c *cell) add(d *ast.GenDecl) {
	for _, spec := range d.Specs {
		alone := &ast.GenDecl{TokPos: spec.Pos(), Tok: d.Tok, Specs: []ast.Spec{spec}}
		if d.Tok == token.CONST {
			alone = d // for iota
		}
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			c.decls[spec.Name.Name] = append(c.decls[spec.Name.Name], alone)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				c.decls[name.Name] = append(c.decls[name.Name], alone)
			}
		}
	}
	delete(c.decls, "_")
}

// namesIn lists the identifiers of a declaration, but for fields and function bodies.
func namesIn(node ast.Node) (names []string) {
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			names = append(names, n.Name)
		case *ast.Field:
			names = append(names, namesIn(n.Type)...)
		case *ast.SelectorExpr:
			names = append(names, namesIn(n.X)...)
		case *ast.BlockStmt:
		default:
			return true
		}
		return false
	})
	return names
}

// needs returns the declarations that name depends on, and the packages they use.
func (c *cell) needs(name string) (decls []ast.Decl, packages []string, err error) {
	seen := map[string]bool{}
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		switch name := queue[0]; {
		case seen[name]:
			continue
		case len(c.decls[name]) > 1:
			return nil, nil, fmt.Errorf("%s is declared more than once: rename one, or give the type as the type parameter", name)
		case c.imports[name] != "":
			packages = append(packages, name)
		}
		seen[queue[0]] = true
		for _, d := range slices.Concat(c.decls[queue[0]], c.methods[queue[0]]) {
			if !slices.Contains(decls, d) {
				decls, queue = append(decls, d), append(queue, namesIn(d)...)
			}
		}
	}
	return decls, packages, nil
}

func (l *loader) readCell() error {
	if l.cell != nil {
		return nil
	}
	if l.file == "" {
		l.cell = &cell{}
		return nil
	}
	file, err := l.parse(l.file)
	if err == nil {
		l.cell = index(file)
	}
	return err
}

// importedAs returns the package that the file knows by that name, or nil.
func (l *loader) importedAs(name string) (*types.Package, error) {
	if err := l.readCell(); err != nil || l.cell.imports[name] == "" {
		return nil, err
	}
	return l.load(filepath.Dir(l.file), l.cell.imports[name])
}

// declared returns what the file declares by that name, or nil.
func (l *loader) declared(name string) (types.Object, error) {
	if err := l.readCell(); err != nil || l.cell.decls[name] == nil {
		return nil, err
	}
	decls, packages, err := l.cell.needs(name)
	if err != nil {
		return nil, err
	}
	imports := &ast.GenDecl{Tok: token.IMPORT}
	for _, p := range packages {
		if _, err := l.importedAs(p); err != nil {
			return nil, err
		}
		imports.Specs = append(imports.Specs, &ast.ImportSpec{Name: ast.NewIdent(p), Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(l.cell.imports[p])}})
	}
	pkg, err := l.check("main", []*ast.File{{Name: ast.NewIdent("main"), Decls: append([]ast.Decl{imports}, decls...)}}, nil)
	return pkg.Scope().Lookup(name), err
}
