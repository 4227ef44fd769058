package trace

import (
	"context"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
)

// RunFile is [Run] for a file, in the module that it lies in. If it needs the
// other files of its package, they are built with it and are not traced.
func RunFile(ctx context.Context, path string, o Options) (Result, error) {
	file, err := os.Open(path)
	if err != nil {
		return Result{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, MaxSource+1))
	if err != nil {
		return Result{}, err
	}
	if len(text) > MaxSource {
		return Result{}, fmt.Errorf("%s is over the limit of %d bytes", path, MaxSource)
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() { // a pipe is in no module
		if path, err = filepath.Abs(path); err != nil {
			return Result{}, err
		}
		o.Dir, o.siblings = filepath.Dir(path), siblingsOf(path)
	}
	return Run(ctx, string(text), o)
}

// siblingsOf returns the other files of package main beside a file, except those that have a main of their own.
func siblingsOf(path string) (siblings []string) {
	if !strings.HasSuffix(path, ".go") {
		return nil
	}
	for other, syntax := range packageFiles(token.NewFileSet(), filepath.Dir(path), "main") {
		hasMain := slices.ContainsFunc(syntax.Decls, func(d ast.Decl) bool { return slices.Contains(declaredBy(d), "main") })
		if other != path && !hasMain && !load.IsTestFile(other) {
			siblings = append(siblings, other)
		}
	}
	slices.Sort(siblings)
	return siblings
}

// packageFiles parses the files of a package that are built on this machine. It passes over what it cannot read.
func packageFiles(fset *token.FileSet, dir, name string) map[string]*ast.File {
	files := map[string]*ast.File{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if match, _ := build.Default.MatchFile(dir, entry.Name()); match && strings.HasSuffix(entry.Name(), ".go") {
			path := filepath.Join(dir, entry.Name())
			if syntax, err := parser.ParseFile(fset, path, nil, parser.ParseComments); err == nil && syntax.Name.Name == name {
				files[path] = syntax
			}
		}
	}
	return files
}
