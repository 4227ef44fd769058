package program

import (
	"context"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
)

// siblings returns the other files of package main that the go command would build
// with the code's file, except those that have a main of their own.
func (c Config) siblings(ctx context.Context) []string {
	if !strings.HasSuffix(c.File, ".go") {
		return nil
	}
	_, others := c.MainFiles(ctx)
	return slices.DeleteFunc(others, func(path string) bool { return path == c.File })
}

// MainFiles returns the files of package main in Dir: those with a func main, and the others.
func (c Config) MainFiles(ctx context.Context) (mains, others []string) {
	flags := slices.DeleteFunc(slices.Clone(c.BuildFlags), func(flag string) bool {
		return strings.HasPrefix(flag, "-mod")
	})
	// With modules off it answers for any folder. If it fails, the error that led here stands.
	out, _ := gotool.Output(ctx, c.Dir, []string{"GO111MODULE=off"},
		slices.Concat([]string{"list", "-e", "-find", "-json=false", `-f={{join .GoFiles "\n"}}`}, flags)...)
	for name := range strings.Lines(string(out)) {
		path := filepath.Join(c.Dir, strings.TrimSpace(name))
		syntax, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		switch {
		case err != nil || syntax.Name.Name != "main":
		case hasMain(syntax):
			mains = append(mains, path)
		default:
			others = append(others, path)
		}
	}
	return mains, others
}
