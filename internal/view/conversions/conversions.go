// Package conversions is the picture of the capacity of []byte(s) and []rune(s).
package conversions

import (
	"cmp"
	"context"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
)

// Request asks about every conversion of one string.
type Request struct {
	view.Targets
	Text string
}

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("conversions", document, view.ListRequest(answer), view.AsIs[sim.Converted]())
}

func answer(_ context.Context, env view.Env, q Request) (all []sim.Converted, err error) {
	targets, err := q.List(env.Host)
	for _, convert := range []func(sim.Target, string, sim.Use) (sim.Converted, error){
		sim.Target.Bytes, sim.Target.Runes,
	} {
		for _, use := range []sim.Use{sim.Escapes, sim.Written, sim.ReadOnly, sim.Literal} {
			for _, t := range targets {
				c, failed := convert(t, q.Text, use)
				all, err = append(all, c), cmp.Or(err, failed)
			}
		}
	}
	return all, err
}
