package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/sim"
)

// offHeap returns the first caps of a heap growth in each of the stackPlaces, or
// "" where they are no different.
func offHeap(g sim.Growth) []string {
	return mapped(stackPlaces, func(place sim.Place) string {
		w := g.Workload
		w.Place = place
		other, err := g.Target.Growth(g.Elem, w)
		if err != nil || g.Workload.Place != sim.Heap || slices.Equal(capsSeen(other), capsSeen(g)) {
			return ""
		}
		if other.Cap != g.Cap && len(capsSeen(other)) > firstCapsShown {
			return fmt.Sprintf("%s and ends at %s", firstCaps(other), Number(other.Cap))
		}
		return firstCaps(other)
	})
}

const firstCapsShown = 5

// capsSeen includes the starting cap where the user did not choose it.
func capsSeen(g sim.Growth) []string {
	if g.Workload.Conversion != "" {
		return append([]string{Number(g.Workload.Cap)}, capsOf(g)...)
	}
	return capsOf(g)
}

func firstCaps(g sim.Growth) string {
	caps := capsSeen(g)
	return fmt.Sprint(caps[:min(len(caps), firstCapsShown)])
}

// stackNote says where a slice that stays off the heap would grow otherwise.
func (d *Doc) stackNote(models []sim.Growth, name func([]sim.Growth) string) {
	differing := slices.DeleteFunc(slices.Clone(models), func(g sim.Growth) bool { return cmp.Or(offHeap(g)...) == "" })
	groups := groupBy(differing, func(g sim.Growth) string { return fmt.Sprintf("%q %q", firstCaps(g), offHeap(g)) })
	if len(groups) == 1 {
		var others []string
		for i, caps := range offHeap(differing[0]) {
			if caps != "" {
				others = append(others, sliceIn[stackPlaces[i]]+" gets "+caps)
			}
		}
		d.say("You may see other numbers on %s, which has a %s. Where the heap starts with caps %s, %s.",
			nameTargets(targetsOf(differing)), nameBuffer(differing[0].Workload.Conversion), firstCaps(differing[0]), list(others))
	} else if len(groups) > 1 {
		d.say("You may see other numbers: a slice that stays off the heap can start in a %s.",
			strings.Join(describeAll(differing, func(g sim.Growth) string { return nameBuffer(g.Workload.Conversion) }), " or a "))
		t := d.table("first caps", describePlace(sim.Heap), describePlace(sim.Stack), describePlace(sim.Returned))
		for _, same := range groups {
			caps := offHeap(same[0])
			t.row(name(same), firstCaps(same[0]), cmp.Or(caps[0], "the same"), cmp.Or(caps[1], "the same"))
		}
	}
}
