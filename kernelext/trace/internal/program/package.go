package program

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"path/filepath"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// LoadPackage loads the main package in c.Dir, or with c.Test its tests, and the module's packages that they import.
func LoadPackage(ctx context.Context, c Config) (p *Program, err error) {
	if p, err = newProgram(c); err != nil {
		return nil, err
	}
	if err := p.openPackage(ctx); err != nil {
		p.Close()
		return nil, p.explain(err)
	}
	return p, nil
}

func (p *Program) openPackage(ctx context.Context) (err error) {
	config := p.loadConfig()
	config.Dir, config.Patterns, config.Tests = p.config.Dir, []string{"."}, p.IsTest()
	if p.Module, err = load.Packages(ctx, config); err != nil {
		return err
	}
	p.InModule, p.Unfollowed = true, p.Module.Unread
	root := p.Module.Packages[0]
	switch {
	case p.IsTest() && len(p.Module.Tested) == 0:
		return fmt.Errorf("package %s has no tests", root.PkgPath)
	case !p.IsTest() && root.Name != "main":
		return fmt.Errorf("package %s has no func main: to trace one of its tests, name it, as in -- -run TestX",
			root.PkgPath)
	}
	p.Module.CheckTogether()
	first := slices.IndexFunc(p.Module.Files, func(f *load.File) bool {
		return filepath.Dir(f.Path) == p.Module.Dir && (p.IsTest() && f.IsTest() || !p.IsTest() && hasMain(f.Syntax))
	})
	if first < 0 {
		return errUnreadable
	}
	p.Code = syntax.New(p.Module.Files[first], slices.Delete(slices.Clone(p.Module.Files), first, first+1)...)
	return nil
}

var errUnreadable = errors.New("a program that uses cgo, or syntax newer than this slicelab, cannot be traced")

// hasMain reports whether a file declares func main.
func hasMain(file *ast.File) bool {
	return slices.ContainsFunc(file.Decls, func(d ast.Decl) bool {
		fn, ok := d.(*ast.FuncDecl)
		return ok && fn.Recv == nil && fn.Name.Name == "main"
	})
}

// IsTest reports whether the program is a package's tests.
func (p *Program) IsTest() bool { return p.config.Test != nil }

// Followed returns the import paths of the packages whose files are in Code.
func (p *Program) Followed() (paths []string) {
	for _, f := range p.Code.Files {
		paths = append(paths, f.Package.PkgPath)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}
