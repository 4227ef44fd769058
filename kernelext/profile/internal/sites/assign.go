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
	for _, rivals := range xslices.GroupBy(direct, (*spot).copyOf) {
		// The compiler emits them in the order in which they run.
		slices.SortStableFunc(rivals, func(a, b *spot) int { return cmp.Compare(a.frame.Address, b.frame.Address) })
		l := line{c.files[rivals[0].frame.File], rivals[0].frame.Line, t}
		free := slices.Clone(l.Ops(l.number))
		take := func(s *spot, fits func(*sliceindex.Op) bool) {
			if i := slices.IndexFunc(free, fits); i >= 0 && s.op == nil {
				s.op = free[i]
				free = slices.Delete(free, i, i+1)
			}
		}
		for _, fits := range []func(*spot, *sliceindex.Op) bool{l.isPlainly, l.mayBe} {
			for _, s := range rivals {
				take(s, func(op *sliceindex.Op) bool { return fits(s, op) })
			}
		}
		for _, s := range rivals {
			if via := madeBy(s.frame.Maker); s.op == nil && via != "" && via != report.NotSlices {
				s.op = l.another(via)
			}
		}
	}
}

// copyOf names one compiled copy of a line: inlining, generics and test binaries make several.
func (s *spot) copyOf() string {
	name := fmt.Sprint(s.frame.Program, s.elem)
	for f := s.frame; f != nil; f = f.InlinedIn {
		name += fmt.Sprint(" ", f.Function, f.Line)
	}
	return name
}

// elemOf returns the element of an op, as the spot's callers have set it.
func (s *spot) elemOf(op *sliceindex.Op) types.Type {
	if s.elem != nil && op.Elem == op.File.GenericElem(op.Line) {
		return s.elem
	}
	return op.Elem
}

func (s *spot) rules(op *sliceindex.Op, t sim.Target) ladder.Rules {
	return ladder.Rules{Target: t, Elem: op.File.Layout(s.elemOf(op), t.Arch), Via: op.Via}
}

type line struct {
	*sliceindex.File
	number int
	target sim.Target
}

// isPlainly reports whether a spot has just the block of an op of a constant size, or climbs an append's ladder.
func (l line) isPlainly(s *spot, op *sliceindex.Op) bool {
	via, rules := madeBy(s.frame.Maker), s.rules(op, l.target)
	switch {
	case via != "" && via != op.Via:
		return false
	case op.Via == report.Append:
		return 2*rules.Climbed(s.Blocks) > len(s.Blocks)+1
	}
	return !op.Via.Grows() && op.Count > 0 && s.Blocks.Only(rules.BlockOf(op.Count))
}

// mayBe reports whether a spot can be an op. In slicelab's own runs the runtime tells what it allocated for.
func (l line) mayBe(s *spot, op *sliceindex.Op) bool {
	if s.frame.Maker != "" {
		return madeBy(s.frame.Maker) == op.Via
	}
	isValue := slices.ContainsFunc(l.Values(l.number), func(t types.Type) bool {
		return s.Blocks.Only(ladder.Rules{Target: l.target, Elem: l.Layout(t, l.target.Arch)}.BlockOf(1))
	})
	sizes, rules := s.Blocks.Sizes(), s.rules(op, l.target)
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
func (l line) another(via report.Via) *sliceindex.Op {
	ops := l.Ops(l.number)
	if i := slices.IndexFunc(ops, func(op *sliceindex.Op) bool { return op.Via == via }); i >= 0 {
		return ops[i]
	}
	if via == report.Append {
		return l.another(report.Moved)
	}
	return l.Unwritten(l.number, via)
}
