package trace

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/importer"
	"go/types"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/proc"
	"github.com/slicelab/slicelab/sim"
)

const plainFlags = "-m -S"

var compileError = regexp.MustCompile(sourceName + `:(\d+)(?::\d+)?: (.*)`)

// goOn runs a go command on the package in a folder, and returns its standard
// output and what the compiler reported.
func (w *workspace) goOn(ctx context.Context, name, gcflags, verb string, flags ...string) (listed, reported string, err error) {
	args := append([]string{verb, "-mod=mod", "-overlay=overlay.json", "-gcflags=-dwarf=false " + gcflags}, flags...)
	cmd := proc.Command(ctx, "go", append(args, "./"+name)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = w.dir, append(os.Environ(), w.env()...), &stderr
	stdout, err := cmd.Output()
	switch match := compileError.FindStringSubmatch(stderr.String()); {
	case err == nil:
		return string(stdout), stderr.String(), nil
	case ctx.Err() != nil:
		return "", "", context.Cause(ctx)
	case match != nil && gcflags != "":
		_, _, bare := w.goOn(ctx, name, "", verb, flags...) // without the verdicts, only errors are left
		return "", "", cmp.Or(bare, fmt.Errorf("go %s -gcflags=%s: %w", verb, gcflags, err))
	case match != nil:
		line, _ := strconv.Atoi(match[1])
		return "", "", &CompileError{line, match[2]}
	}
	return "", "", fmt.Errorf("go %s: %w: %.300s", verb, err, strings.Join(strings.Fields(stderr.String()), " "))
}

// compile compiles the plain program and does not link it, so that instrumenting
// can start sooner. It also returns the file of export data for each import.
func (w *workspace) compile(ctx context.Context) (*report, map[string]string, error) {
	listed, reported, err := w.goOn(ctx, "plain", plainFlags, "list", "-deps", "-export", "-f={{.ImportPath}} {{.Export}}")
	exports := map[string]string{}
	for line := range strings.Lines(listed) {
		imported, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[imported] = file
	}
	return parseReport(reported), exports, err
}

// build makes the binary "program" in a folder, and returns what the compiler reported.
func (w *workspace) build(ctx context.Context, name, gcflags string) (string, error) {
	_, reported, err := w.goOn(ctx, name, gcflags, "build", "-ldflags=-s", "-o="+name+"/program")
	return reported, err
}

func (w *workspace) typeCheck(p *program, exports map[string]string) (*types.Info, error) {
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{},
	}
	config := types.Config{
		Sizes:    types.SizesFor("gc", w.toolchain.Arch),
		Importer: importer.ForCompiler(p.fset, "gc", func(imported string) (io.ReadCloser, error) { return os.Open(exports[imported]) }),
	}
	_, err := config.Check("main", p.fset, []*ast.File{p.file}, info)
	if err != nil && w.toolchain.Go != sim.Host().Go {
		err = fmt.Errorf("slicelab was built with Go %v, and must be built again to read code for Go %v", sim.Host().Go, w.toolchain.Go)
	}
	return info, err
}
