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

// EachAnswer is [view.Each] for the answers that differ. Targets that agree share the document of
// the latest release among them, and the data keeps a row for each. It names the targets that are left out.
func EachAnswer[R any](document func(R) doc.Doc, gist func(R) Gist) view.Draw[R] {
	shared := func(alike []R) doc.Doc {
		gists := xslices.Map(alike, gist)
		latest := slices.MaxFunc(alike, func(a, b R) int { return int(gist(a).Target.Go - gist(b).Target.Go) })
		d, shown := document(latest), gist(latest)
		var above doc.Doc
		if shown.LeftOut == nil {
			LeftOut(&above, gists[0].LeftOut)
		}
		before, after, hasTarget := strings.Cut(d.Label, shown.Target.String()) // another language's list has none
		if len(alike) > 1 && hasTarget {
			d.Label = before + Targets(xslices.Map(gists, func(g Gist) sim.Target { return g.Target })) + after
			if !shown.Elem.Inferred && slices.ContainsFunc(gists, func(g Gist) bool { return g.Elem.Inferred }) {
				d.Label += " (layout inferred for the other architectures)"
			}
			above.Say("All of these have the same answer. The details are those of %v.", shown.Target)
		}
		LeftOut(&above, shown.LeftOut)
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
