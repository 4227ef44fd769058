// Package quiz is the picture of a question, which holds back another picture
// until the reader has answered.
package quiz

import (
	"context"
	"errors"
	"regexp"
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
	// Output has standard error within Stdout. Stamped says that log's dates and times are left out of it.
	trace.Output
	Stamped bool `json:"stamped,omitempty"`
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

// logStamp is the date and time that package log puts before a line. No reader can know them.
var logStamp = regexp.MustCompile(`\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(\.\d+)? `)

func unstamped(o trace.Output) trace.Output {
	o.Stdout, o.PanicLine = logStamp.ReplaceAllString(o.Stdout, ""), 0
	return o
}

func answerOutput(ctx context.Context, env view.Env, q request.Output) ([]Result, error) {
	run, err := trace.RunInNotebook(ctx, q.Source, trace.Options{Verbatim: true})
	switch {
	case err != nil:
		return nil, err
	case run.Stopped != "":
		return nil, errors.New("a quiz needs a program that ends: this one was stopped at a limit")
	case run.Other != nil && unstamped(*run.Other) != unstamped(run.Output):
		return nil, errors.New("a quiz needs one right answer: " +
			"this program printed something else when it ran again, " +
			"as one does that prints an address, a time or a map's order")
	case strings.TrimSpace(run.Stdout+run.Panic) == "":
		return nil, errors.New("a quiz needs a program that prints something")
	}
	run.Other = nil
	asked := &Run{run.Source, run.Target, run.Code, run.Output, logStamp.MatchString(run.Stdout)}
	asked.Stdout = unstamped(run.Output).Stdout
	traced, err := view.Gallery{traceview.Picture()}.Answer(ctx, env, run)
	return []Result{{Run: asked, Words: q.Words, heldBack: traced}}, err
}
