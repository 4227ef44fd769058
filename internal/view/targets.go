package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/sim"
)

const maxTargets = 500

// Targets is the releases and architectures of a request, as people write them.
// Either may be "all". One that is left out is the asker's.
type Targets struct{ Go, Arch []string }

// List returns each release on each architecture.
func (t Targets) List(host sim.Target) (targets []sim.Target, err error) {
	releases, archs := orAll(t.Go, host.Go.String(), knownReleases), orAll(t.Arch, host.Arch, sim.Architectures)
	if n := len(releases) * len(archs); n > maxTargets {
		return nil, fmt.Errorf("%d combinations of release and architecture: the limit is %d", n, maxTargets)
	}
	for _, arch := range archs {
		for _, release := range releases {
			target, err := sim.ParseTarget(release, arch)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(targets, target) {
				targets = append(targets, target)
			}
		}
	}
	return targets, nil
}

// One returns the only target. The error for several says that what takes one.
func (t Targets) One(host sim.Target, what string) (sim.Target, error) {
	targets, err := t.List(host)
	if err != nil {
		return sim.Target{}, err
	}
	if len(targets) > 1 {
		return sim.Target{}, fmt.Errorf("%s takes one release and one architecture", what)
	}
	return targets[0], nil
}

func orAll(names []string, host string, all func() []string) []string {
	switch {
	case len(names) == 0:
		return []string{host}
	case len(names) == 1 && strings.EqualFold(strings.TrimSpace(names[0]), "all"):
		return all()
	}
	return names
}

func knownReleases() (names []string) {
	for r := sim.Oldest; r <= sim.Newest; r++ {
		names = append(names, r.String())
	}
	return names
}
