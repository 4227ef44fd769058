// Package sandbox is the picture of statements that a reader can edit, step by step.
package sandbox

import (
	"context"

	"github.com/slicelab/slicelab/internal/sandbox"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/sim"
)

// Result is a program's steps, with the rules that account for its capacities.
type Result struct {
	sandbox.Result
	Rules sim.Rules `json:"rules"`
}

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("sandbox", view.Each(document), view.Request(answer))
	p.Noise.Wording = []string{"detail"}
	return p
}

func answer(_ context.Context, env view.Env, q request.Sandbox) ([]Result, error) {
	target, err := q.One(env.Host, "a sandbox")
	if err != nil {
		return nil, err
	}
	run, err := sandbox.Run(q.Code, target)
	return []Result{{run, target.Rules()}}, err
}
