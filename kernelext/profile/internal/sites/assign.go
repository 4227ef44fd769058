package sites

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// assign gives each spot that allocates on its own line the expression there that it belongs to.
// One that is no slice or string gets none. A line may have several, as append(s, &T{}) does.
func (c *charger) assign(t sim.Target) {
	direct := xslices.Filter(c.spots, func(s *spot) bool { return s.called == nil })
	copyOf := func(s *spot) string { return fmt.Sprint(s.Place, s.frame.Copy, s.elemName) }
	for _, rivals := range xslices.GroupBy(direct, copyOf) {
		// The compiler emits them in the order in which they run.
		slices.SortStableFunc(rivals, func(a, b *spot) int { return cmp.Compare(a.frame.Address, b.frame.Address) })
		free := slices.Clone(rivals[0].Ops())
		for _, fits := range []func(*spot, *sliceindex.Op, sim.Target) bool{isPlainly, mayBe} {
			for _, s := range rivals {
				i := slices.IndexFunc(free, func(op *sliceindex.Op) bool { return fits(s, op, t) })
				if i >= 0 && s.op == nil {
					s.op = free[i]
					free = slices.Delete(free, i, i+1)
				}
			}
		}
	}
	for _, s := range direct {
		if via := madeBy(s.frame.Maker); s.op == nil && via != "" && via != report.NotSlices {
			s.op = s.another(via)
		}
	}
}

// elemOf returns the element of an op, as the spot's callers have set it.
func (s *spot) elemOf(op *sliceindex.Op) types.Type {
	if s.elem != nil && op.Elem == op.GenericElem() {
		return s.elem
	}
	return op.Elem
}

func (s *spot) rules(op *sliceindex.Op, t sim.Target) ladder.Rules {
	return ladder.Rules{Target: t, Elem: op.Layout(s.elemOf(op), t.Arch), Via: op.Via}
}

// isPlainly reports whether a spot has just the block of an op of a constant size, or climbs an append's ladder.
func isPlainly(s *spot, op *sliceindex.Op, t sim.Target) bool {
	via, rules := madeBy(s.frame.Maker), s.rules(op, t)
	switch {
	case via != "" && via != op.Via:
		return false
	case op.Via == report.Append:
		return 2*rules.Climbed(s.Blocks) > len(s.Blocks)+1
	}
	return !op.Via.Grows() && op.Count > 0 && s.Only(rules.BlockOf(op.Count))
}

// mayBe reports whether a spot can be an op. In slicelab's own runs the runtime tells what it allocated for.
func mayBe(s *spot, op *sliceindex.Op, t sim.Target) bool {
	if s.frame.Maker != "" {
		return madeBy(s.frame.Maker) == op.Via
	}
	isValue := slices.ContainsFunc(s.Values(), func(value types.Type) bool {
		return s.Only(ladder.Rules{Target: t, Elem: s.Layout(value, t.Arch)}.BlockOf(1))
	})
	sizes, rules := s.Sizes(), s.rules(op, t)
	largest := sizes[len(sizes)-1]
	switch op.Via {
	case report.Append:
		return !isValue && (rules.Elem.Size == 0 || rules.Cap(largest) > 0 || len(sizes) > 2)
	case report.Moved:
		return !isValue && largest <= sim.StackBuffer
	case report.Make, report.Concat, report.Conversion:
		return !isValue && op.Count < 0
	}
	return false
}

// another is for what the runtime has seen more often on a line than the source shows it.
func (s *spot) another(via report.Via) *sliceindex.Op {
	for _, op := range s.Ops() {
		if op.Via == via {
			return op
		}
	}
	if via == report.Append {
		return s.another(report.Moved)
	}
	return s.Unwritten(via)
}
