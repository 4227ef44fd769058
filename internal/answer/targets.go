package answer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
	"github.com/slicelab/slicelab/sim/typeexpr"
)

const maxTargets = 500

// Targets returns each release of q on each of its architectures.
func Targets(q query.Query) (targets []sim.Target, err error) {
	releases, archs := orAll(q.Go, q.Host.Go.String(), knownReleases), orAll(q.Arch, q.Host.Arch, sim.Architectures)
	if n := len(releases) * len(archs); n > maxTargets {
		return nil, fmt.Errorf("%d combinations of release and architecture: the limit is %d", n, maxTargets)
	}
	for _, arch := range archs {
		for _, release := range releases {
			t, err := sim.ParseTarget(release, arch)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(targets, t) {
				targets = append(targets, t)
			}
		}
	}
	return targets, nil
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

// typer lays out the element of a query, once per architecture.
type typer struct {
	ctx  context.Context
	q    query.Query
	laid map[string]layout.Type
}

func (ty *typer) on(t sim.Target) (laid layout.Type, err error) {
	laid, known := ty.laid[t.Arch]
	switch elem := ty.q.Elem; {
	case known:
	case elem.From == query.FromSize:
		laid.Elem = sim.Elem{Size: elem.Size, Pointers: ty.q.Pointers}
	case elem.From == query.FromShape:
		laid, err = elem.Shape.On(t)
		laid.Inferred = t.Arch != ty.q.Host.Arch
	case elem.From == query.FromExpr:
		laid, err = typeexpr.Parse(ty.ctx, elem.Expr, t)
	}
	if ty.laid == nil {
		ty.laid = map[string]layout.Type{}
	}
	laid.Target, ty.laid[t.Arch] = t, laid
	return laid, err
}
