package typeexpr

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gotool"
)

// loader type-checks packages from source. Export data would need the standard
// library compiled for the target first, which takes far longer.
type loader struct {
	ctx     context.Context
	arch    string
	fset    *token.FileSet
	checked map[string]*types.Package
}

// listed is the part of go list's output that the loader reads.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
	Error           *struct{ Err string }
}

// declare puts the package that qualifies sel into scope.
func (l *loader) declare(scope *types.Package, sel *ast.SelectorExpr, paths map[string]string) (err error) {
	id, ok := sel.X.(*ast.Ident)
	if !ok {
		return nil
	}
	path := paths[id.Name]
	if path == "" {
		if path, err = gotool.StandardPath(id.Name); err != nil {
			return err
		}
	}
	if path == "" {
		return fmt.Errorf("no standard package is named %s: give its folder or import path, as in ./%[1]s.%s", id.Name, sel.Sel.Name)
	}
	pkg, err := l.load(path)
	if err != nil {
		return err
	}
	found := pkg.Scope().Lookup(sel.Sel.Name)
	if found == nil {
		return fmt.Errorf("package %s declares no %s", path, sel.Sel.Name)
	}
	if !found.Exported() { // a user's own unexported type has a size all the same
		pkg = types.NewPackage(pkg.Path(), pkg.Name())
		sel.Sel.Name = "X" + found.Name()
		pkg.Scope().Insert(types.NewTypeName(token.NoPos, pkg, sel.Sel.Name, found.Type()))
	}
	id.Name = fmt.Sprintf("%s·%d", pkg.Name(), scope.Scope().Len())
	scope.Scope().Insert(types.NewPkgName(token.NoPos, scope, id.Name, pkg))
	return nil
}

func (l *loader) load(path string) (pkg *types.Package, err error) {
	if l.checked == nil {
		l.checked = map[string]*types.Package{"unsafe": types.Unsafe}
	}
	if pkg := l.checked[path]; pkg != nil {
		return pkg, nil
	}
	dir := ""
	if strings.HasPrefix(path, ".") || filepath.IsAbs(path) {
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
		dir, path = path, "." // so that the folder's own module is used
	}
	out, err := gotool.Output(l.ctx, dir, l.env(), "list", "-e", "-deps",
		"-json=ImportPath,Dir,GoFiles,ImportMap,Error", "--", path)
	if err != nil {
		return nil, err
	}
	for list := json.NewDecoder(bytes.NewReader(out)); list.More(); {
		var p listed
		if err := list.Decode(&p); err != nil {
			return nil, err
		}
		if pkg, err = l.check(p); err != nil {
			return nil, err
		}
	}
	if pkg == nil {
		return nil, fmt.Errorf("no package matches %s", path)
	}
	return pkg, nil
}

func (l *loader) env() []string {
	env := []string{"GOARCH=" + l.arch, "CGO_ENABLED=0"}
	if l.arch == "wasm" {
		return append(env, "GOOS=js")
	}
	if !slices.Contains([]string{"amd64", "arm64"}, l.arch) {
		return append(env, "GOOS=linux") // the one system that has every port
	}
	return env
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

func (l *loader) check(p listed) (*types.Package, error) {
	if pkg := l.checked[p.ImportPath]; pkg != nil {
		return pkg, nil
	}
	if p.Error != nil {
		return nil, errors.New(strings.Join(strings.Fields(p.Error.Err), " "))
	}
	var files []*ast.File
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(l.fset, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	config := types.Config{
		IgnoreFuncBodies: true,
		Sizes:            types.SizesFor("gc", l.arch),
		Importer: importerFunc(func(path string) (*types.Package, error) {
			if mapped, ok := p.ImportMap[path]; ok {
				path = mapped
			}
			return l.checked[path], nil // go list names a package after those it imports
		}),
	}
	pkg, err := config.Check(p.ImportPath, l.fset, files, nil)
	if err != nil {
		message, _, _ := strings.Cut(err.Error(), "\n")
		return nil, errors.New(message)
	}
	l.checked[p.ImportPath] = pkg
	return pkg, nil
}
