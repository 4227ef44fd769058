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

func (s *spot) rules(t sim.Target) ladder.Rules {
	return ladder.Rules{Target: t, Elem: s.file.Layout(s.elem, t.Arch), Via: s.via}
}

// blockOf returns the size of block that n values of a type take.
func (s *spot) blockOf(n int64, typ types.Type, t sim.Target) int64 {
	return ladder.Rules{Target: t, Elem: s.file.Layout(typ, t.Arch)}.BlockOf(n)
}

// copyOf names one compiled copy of a line: inlining and generics make several.
func (s *spot) copyOf() string {
	name := fmt.Sprint(s.via, s.elem)
	for f := s.frame; f != nil; f = f.InlinedIn {
		name += fmt.Sprint(" ", f.Function, f.Line)
	}
	return name
}

// markGrowing marks the spots that grow a slice. A saved profile hides the runtime's
// frames, so there, in `append(x, &T{})` only their blocks tell the append from the T.
func (c *charger) markGrowing(t sim.Target) {
	writing := xslices.Filter(c.spots, func(s *spot) bool { return s.write != nil && !c.isStale(s.frame) })
	for _, rivals := range xslices.GroupBy(writing, (*spot).copyOf) {
		for _, s := range sift(rivals, t) {
			s.grows = true
		}
	}
}

// instruction is the spots at one address, which each profiled program may have.
type instruction struct {
	spots   []*spot
	blocks  ladder.Blocks
	climbed int
}

func sift(rivals []*spot, t sim.Target) (kept []*spot) {
	first := rivals[0]
	others, rules := first.file.Others(first.frame.Line), first.rules(t)
	switch {
	case first.via != report.Append:
		return rivals
	case first.frame.Maker != "":
		return slices.DeleteFunc(slices.Clone(rivals), func(s *spot) bool { return madeBy(s.frame.Maker) != report.Append })
	case !others.Any():
		return rivals
	}
	all := instructions(rivals, rules)
	appends := len(xslices.Filter(first.file.Writes[first.frame.Line], func(w *sliceindex.Write) bool { return w.Via == report.Append }))
	// An append's arguments are allocated before it is, at lower addresses.
	for i, in := range all {
		twin := slices.ContainsFunc(all[i+1:], func(earlier instruction) bool { return sameSize(earlier.blocks, in.blocks) })
		if appends > 0 && (in.climbed > 2 || len(all)-i > others.Makes && (twin || plausible(in, first, others, rules))) {
			kept, appends = append(kept, in.spots...), appends-1
		}
	}
	return kept
}

// instructions returns the likeliest to be an append first.
func instructions(rivals []*spot, rules ladder.Rules) (all []instruction) {
	for _, spots := range xslices.GroupBy(rivals, func(s *spot) string { return fmt.Sprint(s.frame.Address) }) {
		var blocks ladder.Blocks
		for _, s := range spots {
			blocks = blocks.Join(s.blocks)
		}
		blocks = rules.WithoutStrays(blocks, ladder.Known{Spread: true})
		all = append(all, instruction{spots, blocks, rules.Climbed(blocks)})
	}
	whole := func(in instruction) int { return in.climbed - (len(in.blocks) - in.climbed) }
	slices.SortFunc(all, func(a, b instruction) int {
		return cmp.Or(whole(b)-whole(a), cmp.Compare(b.spots[0].frame.Address, a.spots[0].frame.Address))
	})
	return all
}

func sameSize(a, b ladder.Blocks) bool {
	return len(a) == 1 && len(b) == 1 && a.Smallest() == b.Smallest()
}

// plausible reports whether blocks that climb little are an append's all the same.
func plausible(in instruction, s *spot, others sliceindex.Others, rules ladder.Rules) bool {
	block := in.blocks.Smallest()
	takes := func(t types.Type) bool { return s.blockOf(1, t, rules.Target) == block }
	switch {
	case len(in.blocks) == 1 && slices.ContainsFunc(others.Types, takes):
		return false
	case !others.Unsized:
		return true
	case rules.Elem.Size == 0:
		return len(in.blocks) > 2
	}
	return in.climbed > 0 && !s.write.Var.Presized() && (!s.write.Listed() || rules.First(block, known(s.write.Var, nil)))
}
