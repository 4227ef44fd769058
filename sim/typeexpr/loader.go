package typeexpr

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/decls"
	"github.com/slicelab/slicelab/internal/gocode/gotool"
)

// loader type-checks packages from source, without their function bodies or the
// imports that only those need. Export data would need the standard library compiled
// for the target first, and go/packages checks every body: both take several times as long.
type loader struct {
	ctx     context.Context
	arch    string
	file    string       // declares the bare names, if not empty
	cell    *decls.Index // the file, once it is needed
	fset    *token.FileSet
	listed  map[string]*listed
	checked map[string]*types.Package
}

func newLoader(ctx context.Context, arch, file string) *loader {
	return &loader{ctx: ctx, arch: arch, file: file, fset: token.NewFileSet(), listed: map[string]*listed{},
		checked: map[string]*types.Package{"unsafe": types.Unsafe}}
}

// listed is the part of go list's output that the loader reads.
type listed struct {
	ImportPath, Name, Dir string
	GoFiles               []string
	ImportMap             map[string]string
	Error                 *struct{ Err string }
}

func (l *loader) lookup(qualifier, name string) (types.Object, error) {
	if qualifier == "" {
		return l.declared(name)
	}
	pkg, err := l.qualifiedBy(qualifier)
	switch {
	case err != nil:
		return nil, err
	case pkg == nil:
		return nil, fmt.Errorf("no standard package is named %s: give its folder or import path, as in ./%[1]s.%s",
			qualifier, name)
	case pkg.Scope().Lookup(name) == nil:
		return nil, fmt.Errorf("package %s declares no %s", pkg.Path(), name)
	}
	return pkg.Scope().Lookup(name), nil
}

// qualifiedBy returns nil for a name that no package is known by.
func (l *loader) qualifiedBy(qualifier string) (*types.Package, error) {
	if strings.HasPrefix(qualifier, ".") || filepath.IsAbs(qualifier) {
		if _, err := os.Stat(qualifier); err != nil {
			return nil, err
		}
		return l.load(qualifier, ".") // so that the folder's own module is used
	}
	if strings.Contains(qualifier, "/") {
		return l.load("", qualifier)
	}
	if pkg, err := l.importedAs(qualifier); pkg != nil || err != nil {
		return pkg, err
	}
	path, err := gotool.StandardPath(qualifier)
	if path == "" {
		return nil, err
	}
	return l.load("", path)
}

func (l *loader) load(dir, path string) (*types.Package, error) {
	if pkg := l.checked[path]; pkg != nil {
		return pkg, nil
	}
	if p := l.listed[path]; p != nil {
		return l.checkListed(p)
	}
	out, err := gotool.Output(l.ctx, dir, l.env(), "list", "-e", "-deps",
		"-json=ImportPath,Name,Dir,GoFiles,ImportMap,Error", "--", path)
	if err != nil {
		return nil, err
	}
	var last *listed // the package itself
	for list := json.NewDecoder(bytes.NewReader(out)); list.More(); {
		last = new(listed)
		if err := list.Decode(last); err != nil {
			return nil, err
		}
		if last.Error != nil {
			return nil, errors.New(strings.Join(strings.Fields(last.Error.Err), " "))
		}
		l.listed[last.ImportPath] = last
	}
	if last == nil {
		return nil, fmt.Errorf("no package matches %s", path)
	}
	return l.checkListed(last)
}

func (l *loader) env() []string {
	env := []string{"GOARCH=" + l.arch, "CGO_ENABLED=0"}
	switch l.arch {
	case "amd64", "arm64":
		return env
	case "wasm":
		return append(env, "GOOS=js")
	}
	return append(env, "GOOS=linux") // the one system that has every port
}

func (l *loader) checkListed(p *listed) (*types.Package, error) {
	if pkg := l.checked[p.ImportPath]; pkg != nil {
		return pkg, nil
	}
	var files []*ast.File
	for _, name := range p.GoFiles {
		file, err := l.parse(filepath.Join(p.Dir, name))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	matters := importsThatMatter(files)
	for _, file := range files {
		for _, spec := range file.Imports {
			path := decls.ImportPath(spec)
			if imported := l.listed[cmp.Or(p.ImportMap[path], path)]; imported != nil && matters(spec, imported.Name) {
				if _, err := l.checkListed(imported); err != nil {
					return nil, err
				}
			}
		}
	}
	pkg, err := l.check(p.ImportPath, files, p.ImportMap)
	if err == nil {
		l.checked[p.ImportPath] = pkg
	}
	return pkg, err
}
