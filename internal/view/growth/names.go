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

func source(g Result) string { return string(g.Source) }

func place(g Result) string { return describe.Place(g.Workload.Place) }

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
		text = doc.Sprintf("from a string %s, at len %d, ", w.Conversion, w.Len)
	} else if w.Cap > 0 {
		text = doc.Sprintf("from len %d, cap %d ", w.Len, w.Cap)
	}
	if text += "to " + doc.Count(w.N, "element"); w.Batch > 1 {
		text += doc.Sprintf(", %d at a time", w.Batch)
	}
	if w.Grow > 0 {
		text += fmt.Sprintf(", after Grow(%d)", w.Grow)
	}
	return text
}

// under joins a name for each policy among some growths.
func under(some []Result, name func(sim.Policy, []Result) string) string {
	policies := xslices.GroupBy(some, func(g Result) string { return describe.Policy(g.Workload.Policy) })
	return strings.Join(
		xslices.Map(policies, func(same []Result) string { return name(same[0].Workload.Policy, same) }),
		"; ",
	)
}

func label(all []Result) string {
	parts := xslices.Map(xslices.GroupBy(all, source), func(same []Result) string {
		return source(same[0]) + " · " + under(same,
			func(p sim.Policy, some []Result) string { return describe.Under(p, describe.Targets(targetsOf(some))) })
	})
	parts = append(parts, describeAll(all, place)...)
	return strings.Join(append(parts, describeAll(all, func(g Result) string { return describe.Elem(g.Elem) })...),
		" · ")
}

// namer names some of a picture's growths, for a legend or a row: "measured, Go 1.26 amd64".
type namer func(some []Result) string

// namerOf names growths by their policies and targets, after any trait in which they are not all alike.
func namerOf(all []Result) namer {
	traits := slices.DeleteFunc([]func(Result) string{
		source,
		func(g Result) string {
			if g.Elem.Name == "" && g.Workload.Via == sim.ViaAppend {
				return describe.Elem(g.Elem)
			}
			return holder(g)
		},
		place,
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
