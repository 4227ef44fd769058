// Package decls picks from a package, or from the program that gonb makes of a
// notebook's cells, the declarations that some code needs. It goes by names and
// loads no imports, since a notebook imports far more than one cell uses.
package decls

import (
	"go/ast"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// CellFile returns the program that gonb made of the running cell, or "".
func CellFile() string {
	dir := os.Getenv("GONB_TMP_DIR")
	for _, name := range []string{"main.go", "main_test.go"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil && dir != "" {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// Index holds the declarations and imports of some files by name.
type Index struct {
	Declared map[string][]ast.Decl
	Imports  map[string]*ast.ImportSpec
	attached map[string][]ast.Decl // a type's methods, and each init that mentions a variable
	files    []*ast.File
}

// New indexes the top level of a package's files.
func New(files ...*ast.File) *Index {
	x := &Index{map[string][]ast.Decl{}, map[string]*ast.ImportSpec{}, map[string][]ast.Decl{}, files}
	for _, file := range files {
		for _, d := range file.Decls {
			x.Add(d)
		}
	}
	for _, init := range x.Declared["init"] {
		for _, name := range x.Mentions(init) {
			if slices.ContainsFunc(x.Declared[name], isVar) {
				x.attached[name] = append(x.attached[name], init)
			}
		}
	}
	delete(x.Declared, "init")
	return x
}

func isVar(d ast.Decl) bool {
	group, ok := d.(*ast.GenDecl)
	return ok && group.Tok == token.VAR
}

// Add indexes one more declaration. A group is taken apart, since a notebook puts
// all its variables into one. Constants stay together, for iota.
func (x *Index) Add(d ast.Decl) {
	switch d := d.(type) {
	case *ast.FuncDecl:
		if d.Recv == nil {
			x.declare(d, d.Name)
		} else if receiver := InSignature(d.Recv); len(receiver) > 0 {
			x.attached[receiver[0]] = append(x.attached[receiver[0]], d)
		}
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			alone := d
			if d.Tok != token.CONST {
				alone = &ast.GenDecl{TokPos: spec.Pos(), Tok: d.Tok, Specs: []ast.Spec{spec}}
			}
			switch spec := spec.(type) {
			case *ast.ImportSpec:
				x.Imports[ImportName(spec)] = spec
			case *ast.TypeSpec:
				x.declare(alone, spec.Name)
			case *ast.ValueSpec:
				x.declare(alone, spec.Names...)
			}
		}
	}
}

func (x *Index) declare(d ast.Decl, names ...*ast.Ident) {
	for _, name := range names {
		if name.Name != "_" {
			x.Declared[name.Name] = append(x.Declared[name.Name], d)
		}
	}
}

// Needed returns the declarations that some names lead to, in the order of the
// source, and every name that was met. mentions says what a declaration leads to.
func (x *Index) Needed(names []string, mentions func(ast.Node) []string) (needed []ast.Decl, met map[string]bool) {
	met = map[string]bool{"_": true, "main": true}
	for ; len(names) > 0; names = names[1:] {
		if name := names[0]; !met[name] {
			met[name] = true
			for _, d := range slices.Concat(x.Declared[name], x.attached[name]) {
				if !slices.Contains(needed, d) {
					needed, names = append(needed, d), append(slices.Clip(names), mentions(d)...)
				}
			}
		}
	}
	delete(met, "_")
	slices.SortFunc(needed, func(a, b ast.Decl) int { return int(a.Pos() - b.Pos()) })
	return needed, met
}

// Mentions lists the names in some code that may be the package's or a method's.
func (x *Index) Mentions(code ast.Node) (names []string) {
	fn, _ := code.(*ast.FuncDecl)
	for n := range ast.Preorder(code) {
		if id, ok := n.(*ast.Ident); ok && (fn == nil || id != fn.Name) && !x.isLocal(id) {
			names = append(names, id.Name)
		}
	}
	return names
}

// isLocal reports whether the parser has resolved a name to one that is not the package's.
func (x *Index) isLocal(id *ast.Ident) bool {
	return id.Obj != nil && !slices.ContainsFunc(x.files, func(f *ast.File) bool {
		return f.Scope.Lookup(id.Name) == id.Obj
	})
}

// InSignature lists the names in some code, apart from fields and function bodies.
func InSignature(code ast.Node) (names []string) {
	ast.Inspect(code, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			names = append(names, n.Name)
		case *ast.Field:
			names = append(names, InSignature(n.Type)...)
		case *ast.SelectorExpr:
			names = append(names, InSignature(n.X)...)
		case *ast.BlockStmt:
		default:
			return true
		}
		return false
	})
	return names
}

// ImportPath returns an import's path.
func ImportPath(spec *ast.ImportSpec) string {
	imported, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
	return imported
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// ImportName returns the name that an import gives, or else the one that its path suggests.
func ImportName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	name, _, _ := strings.Cut(path.Base(majorVersion.ReplaceAllString(ImportPath(spec), "")), ".")
	return strings.TrimPrefix(name, "go-")
}
