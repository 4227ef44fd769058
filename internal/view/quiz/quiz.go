// Package quiz is the picture of a question, which holds back another picture
// until the reader has answered.
package quiz

import (
	"context"
	"errors"
	"strings"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/explain"
	"github.com/slicelab/slicelab/internal/view/request"
	traceview "github.com/slicelab/slicelab/internal/view/trace"
	"github.com/slicelab/slicelab/kernelext/trace"
	"github.com/slicelab/slicelab/sim"
)

// Result is a question's answer. Either Append or Run is set.
type Result struct {
	Append *explain.Result `json:"append,omitempty"`
	Run    *Run            `json:"run,omitempty"`
	request.Words
	heldBack view.Answer // the picture that explains it
}

// Run is what a program really printed.
type Run struct {
	Source sim.Source `json:"source"`
	Target sim.Target `json:"target"`
	Code   string     `json:"code"`
	trace.Output
}

// Picture returns the picture.
func Picture() *view.Picture {
	p := view.New("quiz", document, view.Request(answerCap), view.Request(answerOutput))
	p.Noise.Wording = []string{"question", "explanation"}
	return p
}

func answerCap(ctx context.Context, env view.Env, q request.Cap) ([]Result, error) {
	if _, err := q.Append.One(env.Host, "a quiz"); err != nil {
		return nil, err
	}
	explained, err := view.Gallery{explain.Picture()}.Answer(ctx, env, q.Append)
	if err != nil {
		return nil, err
	}
	appended, single := explained.Result.(explain.Result)
	if !single {
		return nil, errors.New("a quiz asks about one append")
	}
	return []Result{{Append: &appended, Words: q.Words, heldBack: explained}}, nil
}

func answerOutput(ctx context.Context, env view.Env, q request.Output) ([]Result, error) {
	run, err := trace.Run(ctx, q.Source, trace.Options{})
	switch {
	case err != nil:
		return nil, err
	case run.Stopped != "":
		return nil, errors.New("a quiz needs a program that ends: this one was stopped at a limit")
	case run.Other != nil:
		return nil, errors.New("a quiz needs one right answer: this program printed something else when it ran again")
	case strings.TrimSpace(run.Stdout+run.Stderr+run.Panic) == "":
		return nil, errors.New("a quiz needs a program that prints something")
	}
	traced, err := view.Gallery{traceview.Picture()}.Answer(ctx, env, run)
	return []Result{{Run: &Run{run.Source, run.Target, run.Code, run.Output}, Words: q.Words, heldBack: traced}}, err
}
