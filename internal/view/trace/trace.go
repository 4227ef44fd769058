// Package trace is the picture of a run, step by step.
package trace

import (
	"context"
	"errors"
	"os"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/kernelext/trace"
)

// Report is a result, and how it is to be shown.
type Report struct {
	trace.Result
	HeldBack bool `json:"heldBack,omitempty"`
}

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("trace", view.Each(document), view.Request(answer), view.Result(report))
	p.NoiseOf = noise
	return p
}

// noise leaves to check only the findings and the real output of a program with goroutines: the rest follows their
// order.
func noise(result any) outputmeta.Noise {
	n, r := outputmeta.Noise{Addresses: []string{"data", "value"}, Varies: []string{"runs", "block.offset",
		"freedBytes"}, Wording: []string{"message", "cure", "notices", "stopped"}}, result.(Report)
	if r.Concurrent() {
		n.Wording = append(n.Wording, "steps", "step", "other", "goroutines",
			"trials", "len", "cleared") // not Varies, as some may be absent
	}
	if r.ForcedRace {
		n.Varies = append(n.Varies, "stdout")
	}
	return n
}

func report(r trace.Result) Report { return Report{Result: r} }

func answer(ctx context.Context, env view.Env, q request.Trace) ([]Report, error) {
	if q.Packages != nil {
		return nil, errors.New("a trace takes no Packages: give it the folder of one")
	}
	target, err := q.One(env.Host, "a trace")
	if err != nil {
		return nil, err
	}
	options := trace.Options{Timeout: q.TimeLimit, BuildFlags: q.BuildFlags,
		NoCures: q.NoCures, From: q.From, TestFlags: q.TestFlags}
	if q.Go != nil { // what was not asked for is left to the toolchain that runs it
		options.Go = target.Go
	}
	if q.Arch != nil {
		options.Arch = target.Arch
	}
	if q.Stdin {
		options.Stdin = os.Stdin
	}
	result, err := run(ctx, q, options)
	return []Report{{result, q.HoldBack}}, err
}

func run(ctx context.Context, q request.Trace, options trace.Options) (trace.Result, error) {
	switch {
	case q.Line > 0:
		return trace.RunFunc(ctx, q.File, q.Line, options)
	case q.File != "":
		return trace.RunFile(ctx, q.File, options)
	}
	return trace.Run(ctx, q.Source, options)
}
