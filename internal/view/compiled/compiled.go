// Package compiled is the picture of what the compiler made of each line.
package compiled

import (
	"context"
	"errors"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/kernelext/trace"
)

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("compiled", view.Each(document), view.Request(answer), view.AsIs[trace.Compilation]())
}

func answer(ctx context.Context, env view.Env, q request.Compiled) (all []trace.Compilation, err error) {
	if q.Targets.Go != nil {
		//nolint:staticcheck // it starts with the helper's name
		return nil, errors.New("Compiled does not take the option Go: it asks the go command that is on PATH")
	}
	targets, err := q.Targets.List(env.Host)
	if err != nil {
		return nil, err
	}
	for _, t := range targets {
		if t.Arch != env.Host.Arch {
			env.Progress("Compiling for " + t.Arch + ". The first time, that takes in the standard library.")
		}
		c, err := trace.CompileFor(ctx, q.Source, t.Arch)
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}
