// Package trace is the picture of a run, step by step.
package trace

import (
	"context"

	"github.com/slicelab/slicelab/internal/stored"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/trace/request"
	"github.com/slicelab/slicelab/kernelext/trace"
)

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("trace", view.Each(document), view.Request(answer), view.AsIs[trace.Result]())
	p.Noise = stored.Noise{Addresses: []string{"data", "value"}, Wording: []string{"message", "cure", "notices"}}
	return p
}

func answer(ctx context.Context, env view.Env, q request.Trace) ([]trace.Result, error) {
	target, err := q.One(env.Host, "a trace")
	if err != nil {
		return nil, err
	}
	var options trace.Options // what was not asked for is left to the toolchain that runs it
	if q.Go != nil {
		options.Go = target.Go
	}
	if q.Arch != nil {
		options.Arch = target.Arch
	}
	result, err := trace.Run(ctx, q.Source, options)
	return []trace.Result{result}, err
}
