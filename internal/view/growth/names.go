package growth

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

func holder(g Result) string { return describe.Holder(g.Elem, g.Workload.Via) }

func elemSize(g Result) string { return doc.Size(g.Elem.Size) }

func targetsOf(all []Result) []sim.Target {
	return xslices.Map(all, func(g Result) sim.Target { return g.Target })
}

func describeAll(all []Result, describe func(Result) string) []string {
	return xslices.Distinct(xslices.Map(all, describe))
}

func title(all []Result) string {
	return fmt.Sprintf("Growing a %s %s", doc.List(describeAll(all, holder)),
		strings.Join(describeAll(all, describeWorkload), "; "))
}

func describeWorkload(g Result) string {
	w, text := g.Workload, ""
	if w.Conversion != "" {
		text = fmt.Sprintf("from a string %s, at len %s, ", w.Conversion, doc.Number(w.Len))
	} else if w.Cap > 0 {
		text = fmt.Sprintf("from len %s, cap %s ", doc.Number(w.Len), doc.Number(w.Cap))
	}
	if text += "to " + doc.Count(w.N, "element"); w.Batch > 1 {
		text += fmt.Sprintf(", %s at a time", doc.Number(w.Batch))
	}
	if w.Grow > 0 {
		text += fmt.Sprintf(", after Grow(%d)", w.Grow)
	}
	return text
}

// under names the policies of some growths, each with its targets.
func under(some []Result, name func(sim.Policy, []Result) string) string {
	policies := xslices.GroupBy(some, func(g Result) string { return describe.Policy(g.Workload.Policy) })
	return strings.Join(xslices.Map(policies, func(same []Result) string { return name(same[0].Workload.Policy, same) }), "; ")
}

func label(all []Result) string {
	parts := xslices.Map(xslices.GroupBy(all, func(g Result) string { return string(g.Source) }), func(same []Result) string {
		return string(same[0].Source) + " · " + under(same, func(p sim.Policy, some []Result) string { return describe.Under(p, describe.Targets(targetsOf(some))) })
	})
	parts = append(parts, describeAll(all, func(g Result) string { return describe.Place(g.Workload.Place) })...)
	return strings.Join(append(parts, describeAll(all, func(g Result) string { return describe.Elem(g.Elem) })...), " · ")
}

// namer returns a function that names some of the growths by their targets and
// by whatever else tells them from the rest.
func namer(all []Result) func([]Result) string {
	traits := slices.DeleteFunc([]func(Result) string{
		func(g Result) string { return string(g.Source) },
		func(g Result) string {
			if g.Elem.Name == "" && g.Workload.Via == sim.ViaAppend {
				return describe.Elem(g.Elem)
			}
			return holder(g)
		},
		func(g Result) string { return describe.Place(g.Workload.Place) },
		describeWorkload,
	}, func(trait func(Result) string) bool { return len(describeAll(all, trait)) == 1 })
	prefix := func(g Result) string {
		return strings.Join(xslices.Map(traits, func(trait func(Result) string) string { return trait(g) }), ", ")
	}
	oneTarget := len(describeAll(all, func(g Result) string { return g.Target.String() })) == 1
	targets := func(same []Result) string {
		return under(same, func(p sim.Policy, some []Result) string {
			switch {
			case oneTarget && !p.IsGo():
				return describe.Policy(p)
			case p.Library() != "" && len(describeAll(all, elemSize)) > 1: // it has no target to tell them apart
				return p.Library() + ", " + doc.List(describeAll(some, elemSize)) + " elements"
			}
			return describe.Under(p, describe.TargetsInBrief(targetsOf(some)))
		})
	}
	return func(some []Result) string {
		names := xslices.Map(xslices.GroupBy(xslices.GroupBy(some, prefix), targets), func(kinds [][]Result) string {
			prefixes := doc.List(xslices.Map(kinds, func(same []Result) string { return prefix(same[0]) }))
			return strings.TrimPrefix(prefixes+", "+targets(kinds[0]), ", ")
		})
		return doc.OneLine(strings.Join(names, "; "))
	}
}
