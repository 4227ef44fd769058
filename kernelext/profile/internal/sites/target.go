package sites

import (
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// enough is the fewest sizes of block that show a ladder.
const enough = 4

// likeliest returns the target whose ladders the profile shows, which is the
// assumed one unless another explains all that it does, and more.
func (c *charger) likeliest(assumed sim.Target) sim.Target {
	otherWord := "386"
	if assumed.WordSize() == 4 {
		otherWord = "amd64"
	}
	best, explained := assumed, c.explained(assumed)
	for _, arch := range []string{assumed.Arch, otherWord} {
		for _, release := range []sim.Release{assumed.Go, sim.Newest, 21, 17, 15} { // the last of each set of rules
			t := sim.Target{Go: release, Arch: arch}
			if more := c.explained(t); len(more) > len(explained) && len(xslices.Without(explained, more)) == 0 {
				best, explained = t, more
			}
		}
	}
	return best
}

// explained returns the spots whose blocks, of which there are several, all lie on the ladder of an append.
func (c *charger) explained(t sim.Target) []*spot {
	return xslices.Filter(c.spots, func(s *spot) bool {
		climbs := func(w *sliceindex.Op) bool {
			return w.Via == report.Append && w.Count > 0 && s.rules(w, t).Climbed(s.Blocks) == len(s.Blocks)
		}
		return len(s.Blocks) >= enough && slices.ContainsFunc(s.Writes, climbs)
	})
}
