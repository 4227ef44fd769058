package kernelext

import (
	"context"
	"errors"
	"slices"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Policies chooses rules of growth for [Growth], [Explain] and [Strategies]: "go", a
// factor such as "1.5x", or the lists of "c++", "rust", "java" and "python". See [sim.Policy].
func Policies(names ...string) Option {
	copied := cloned(names)
	return option("Policies", func(p *view.Policies) { check(p.Add(copied...)) })
}

// Policy adds a rule of growth of your own. When need elements do not fit in oldCap,
// guess returns at least need. That is then rounded up to a block, as Go's own guess is.
func Policy(name string, guess func(oldCap, need int64) int64) Option {
	return option("Policy", func(p *view.Policies) { *p = append(*p, sim.NewPolicy(name, guess)) })
}

// hasFunc reports whether a request must be answered in this process, since no other can call the function.
func hasFunc(policies view.Policies) bool {
	return slices.ContainsFunc(policies, func(p sim.Policy) bool { return p.IsFunc })
}

func answerHere[Q, R any](q Q, answer func(context.Context, view.Env, Q) ([]R, error)) []R {
	env := view.Env{Host: sim.Host(), ParseType: func(context.Context, string, sim.Target) (layout.Type, error) {
		return layout.Type{}, errors.New(
			"the option Policy does not go with Type: give the element as a type parameter, or by Bytes",
		)
	}}
	return must(answer(context.Background(), env, q))
}

// requestOrAnswer returns what to send for a picture whose JSON is a list only if it has several results.
func requestOrAnswer[Q, R any](
	q Q,
	policies view.Policies,
	answer func(context.Context, view.Env, Q) ([]R, error),
) any {
	if !hasFunc(policies) {
		return q
	}
	results := answerHere(q, answer)
	if len(results) == 1 {
		return results[0]
	}
	return results
}
