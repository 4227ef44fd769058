package trace

import (
	"cmp"
	"context"

	"github.com/slicelab/slicelab/internal/gocode/decls"
	"github.com/slicelab/slicelab/kernelext/trace/internal/snippet"
)

// RunFunc is [Run] for the body of the function or function literal that starts on
// a line of a file, or else holds that line, with the declarations of its package that it needs.
func RunFunc(ctx context.Context, file string, line int, o Options) (Result, error) {
	x, err := decls.Function(file, line)
	if err != nil {
		return Result{}, err
	}
	o.Dir = cmp.Or(x.Dir, o.Dir)
	return Run(ctx, x.Code, o)
}

// RunInNotebook is [Run], and under gonb the code can also use what the notebook
// declares. The declarations that it needs become part of the result's Code.
func RunInNotebook(ctx context.Context, code string, o Options) (Result, error) {
	p, err := snippet.Prepare(code, false)
	if err != nil || decls.CellFile() == "" {
		return Run(ctx, code, o)
	}
	x, err := decls.Around(decls.CellFile(), p.Code, p.Undeclared())
	if err != nil {
		return Result{}, err
	}
	o.Dir = cmp.Or(x.Dir, o.Dir)
	return Run(ctx, x.Code, o)
}
