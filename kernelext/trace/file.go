package trace

import (
	"context"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
)

// RunFile is [Run] for a file, in the module that it lies in. If it needs the
// other files of its package, they are built with it and are not traced. It
// runs in a copy of its folder.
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
		if o.workDir, err = filepath.EvalSymlinks(filepath.Dir(path)); err != nil {
			return Result{}, err
		}
		o.Dir, o.file = o.workDir, filepath.Join(o.workDir, filepath.Base(path))
	}
	return Run(ctx, string(text), o)
}

// siblings returns the other files of package main that the go command would build
// with the code's file, except those that have a main of their own.
func (o Options) siblings(ctx context.Context) (paths []string) {
	if !strings.HasSuffix(o.file, ".go") {
		return nil
	}
	flags := slices.DeleteFunc(slices.Clone(o.BuildFlags), func(flag string) bool { return strings.HasPrefix(flag, "-mod") })
	// With modules off it answers for any folder. If it fails, the error that led here stands.
	out, _ := gotool.Output(ctx, o.Dir, []string{"GO111MODULE=off"}, slices.Concat([]string{"list", "-e", "-find", "-json=false", `-f={{join .GoFiles "\n"}}`}, flags)...)
	for name := range strings.Lines(string(out)) {
		path := filepath.Join(o.Dir, strings.TrimSpace(name))
		syntax, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err == nil && path != o.file && syntax.Name.Name == "main" && syntax.Scope.Lookup("main") == nil {
			paths = append(paths, path)
		}
	}
	return paths
}
