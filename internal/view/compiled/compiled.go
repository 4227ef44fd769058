// Package compiled is the picture of what the compiler made of each line.
package compiled

import (
	"context"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/compiled/request"
	"github.com/slicelab/slicelab/kernelext/trace"
)

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("compiled", view.Each(document), view.Request(answer), view.AsIs[trace.Compilation]())
}

func answer(ctx context.Context, _ view.Env, q request.Compiled) ([]trace.Compilation, error) {
	result, err := trace.Compile(ctx, q.Source)
	return []trace.Compilation{result}, err
}
