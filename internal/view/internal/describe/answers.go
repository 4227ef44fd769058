package describe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
)

// Gist is what [EachAnswer] knows of a result.
type Gist struct {
	Target sim.Target
	Elem   sim.Elem
	view.Omitted
	Answer string // equal for results with the same question and the same answer, whatever their reasons
}

// EachAnswer is [view.Each] for the answers that differ. Targets that agree share
// the document of the latest release among them. The data keeps a row for each.
func EachAnswer[R any](document func(R) doc.Doc, gist func(R) Gist) view.Draw[R] {
	target := func(r R) sim.Target { return gist(r).Target }
	shared := func(alike []R) doc.Doc {
		latest := slices.MaxFunc(alike, func(a, b R) int { return int(target(a).Go - target(b).Go) })
		d, shown := document(latest), target(latest)
		if len(alike) == 1 || !strings.Contains(d.Label, shown.String()) { // another language's list has no target
			return d
		}
		d.Label = strings.Replace(d.Label, shown.String(), Targets(xslices.Map(alike, target)), 1)
		if slices.ContainsFunc(alike, func(r R) bool { return gist(r).Elem.Inferred }) && !gist(latest).Elem.Inferred {
			d.Label += " (layout inferred for the other architectures)"
		}
		var above doc.Doc
		if gist(latest).LeftOut == nil {
			LeftOut(&above, gist(alike[0]).LeftOut)
		}
		above.Say("All of these have the same answer. The details are those of %v.", shown)
		d.Blocks = append(above.Blocks, d.Blocks...)
		return d
	}
	return func(results []R, look view.Look) (doc.Doc, error) {
		answers := xslices.GroupBy(results, func(r R) string {
			g := gist(r)
			return fmt.Sprint(g.Elem.Name, g.Elem.Size, g.Elem.Pointers, g.Answer)
		})
		d, err := view.Each(shared)(answers, look)
		if err != nil || len(answers) == len(results) {
			return d, err
		}
		all, err := view.Each(document)(results, look)
		d.Data = all.Data
		return d, err
	}
}
