package view

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/sim"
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

// EachPolicy joins the answers for each policy. All of them must have one.
func EachPolicy[R any](env Env, policies Policies, t Targets, answer func(sim.Policy, Targets) ([]R, error)) (all []R, err error) {
	if len(policies) > maxPolicies {
		return nil, fmt.Errorf("%d policies: the limit is %d", len(policies), maxPolicies)
	}
	if len(policies) == 0 {
		return answer(sim.Policy{}, t)
	}
	if _, err := t.List(env.Host); err != nil {
		return nil, err
	}
	for _, p := range policies {
		targets := t
		if p.Library() != "" {
			targets.Go = nil // its answer is the same on every release
		}
		results, err := answer(p, targets)
		if err != nil {
			return nil, err
		}
		all = append(all, results...)
	}
	return all, nil
}
