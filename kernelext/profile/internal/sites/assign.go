package sites

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// assign returns what each spot on one compiled copy of a line makes, or nil for
// what is no slice or string. Instructions take the line's expressions in their order.
func assign(rivals []*spot, t sim.Target) []*sliceindex.Making {
	slices.SortStableFunc(rivals, func(a, b *spot) int { return cmp.Compare(a.frame.Address, b.frame.Address) })
	assigned := make([]*sliceindex.Making, len(rivals))
	f, line := rivals[0].file, rivals[0].frame.Line
	for i, s := range rivals {
		via := madeBy(s.frame.Maker)
		switch {
		case s.via == report.Call:
			if assigned[i] = callOn(f, line, s.called); assigned[i] == nil {
				assigned[i] = f.Unwritten(line, report.Call)
			}
		case via == report.NotSlices:
		case i > 0 && s.frame.Address == rivals[i-1].frame.Address: // in another program
			assigned[i] = assigned[i-1]
		case via != "":
			assigned[i] = s.ofKind(via, assigned, t)
		default:
			assigned[i] = s.bySize(rivals, assigned, t)
		}
	}
	return assigned
}

// takes reports whether an expression of a constant size takes just the spot's blocks.
func (s *spot) takes(m *sliceindex.Making, t sim.Target) bool {
	return m.Count > 0 && len(s.blocks) == 1 && s.blocks.Smallest() == s.blockOf(m.Count, s.elemOf(m), t)
}

// ofKind is for a spot of which the runtime has told what it makes.
func (s *spot) ofKind(via report.Via, taken []*sliceindex.Making, t sim.Target) *sliceindex.Making {
	if via == report.Append { // its line has no append, or it would have been a grower
		via = report.Moved
	}
	candidates := slices.DeleteFunc(slices.Clone(s.file.Makings(s.frame.Line)), func(m *sliceindex.Making) bool { return m.Via != via })
	for _, fits := range []func(*sliceindex.Making) bool{
		func(m *sliceindex.Making) bool { return s.takes(m, t) && !slices.Contains(taken, m) },
		func(m *sliceindex.Making) bool { return m.Count < 0 && !slices.Contains(taken, m) },
		func(*sliceindex.Making) bool { return true },
	} {
		if i := slices.IndexFunc(candidates, fits); i >= 0 {
			return candidates[i]
		}
	}
	return s.file.Unwritten(s.frame.Line, via)
}

// bySize is for a spot that has only its blocks to tell it from the line's other values.
func (s *spot) bySize(rivals []*spot, taken []*sliceindex.Making, t sim.Target) *sliceindex.Making {
	alike := map[uint64]bool{}
	for _, other := range rivals {
		if sameSize(s.blocks, other.blocks) && madeBy(other.frame.Maker) == "" {
			alike[other.frame.Address] = true
		}
	}
	values := len(xslices.Filter(s.file.Others(s.frame.Line).Types, func(typ types.Type) bool { // that are no slices, and take such a block
		return !syntax.Is[*types.Array](typ) && len(s.blocks) == 1 && s.blockOf(1, typ, t) == s.blocks.Smallest()
	}))
	if values > 0 && len(alike) <= values {
		return nil
	}
	free := slices.DeleteFunc(slices.Clone(s.file.Makings(s.frame.Line)), func(m *sliceindex.Making) bool { return slices.Contains(taken, m) })
	i := slices.IndexFunc(free, func(m *sliceindex.Making) bool { return s.takes(m, t) })
	if i < 0 && s.frame.Maker == "" {
		i = slices.IndexFunc(free, func(m *sliceindex.Making) bool {
			return m.Count < 0 && m.Via != report.Call && (m.Via != report.Moved || s.blocks.Total().Bytes <= sim.StackBuffer*s.blocks.Total().Allocations)
		})
	}
	if i < 0 {
		return nil
	}
	return free[i]
}
