package view

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

const maxPolicies = 20

// Policies is the rules of growth of a request. With none, it is Go's own.
type Policies []sim.Policy

// Add adds policies as people write them.
func (all *Policies) Add(names ...string) error {
	for _, name := range names {
		p, err := sim.ParsePolicy(name)
		if err != nil {
			return err
		}
		if !slices.Contains(*all, p) {
			*all = append(*all, p)
		}
	}
	return nil
}

// ForEachWay is [ForEach] for each way to add and each policy. All of those must have an answer.
func ForEachWay[R any, P omitter[R]](
	ctx context.Context, env Env, t Targets, e Element, w Writer, policies Policies,
	answer func(layout.Type, sim.Via, sim.Policy) (R, error),
) (all []R, err error) {
	if len(policies) > maxPolicies {
		return nil, fmt.Errorf("%d policies: the limit is %d", len(policies), maxPolicies)
	}
	if len(policies) == 0 {
		policies = Policies{{}}
	}
	ways, err := w.Ways()
	if _, unknownTarget := t.List(env.Host); err != nil || unknownTarget != nil {
		return nil, cmp.Or(err, unknownTarget)
	}
	for _, via := range ways {
		for _, p := range policies {
			targets := t
			if p.Library() != "" {
				targets.Go = nil // its answer is the same on every release
			}
			results, err := ForEach[R, P](ctx, env, targets, e,
				func(t layout.Type) (R, error) { return answer(t, via, p) })
			if err != nil {
				return nil, err
			}
			all = append(all, results...)
		}
	}
	return all, nil
}
