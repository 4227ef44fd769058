package advice

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/patch"
	"github.com/slicelab/slicelab/kernelext/profile/internal/source"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// long returns the writes at which slices grow by less than doubling, if all can be changed.
func (p *Plan) long() (writes []*source.Write) {
	if !p.Read.Straight || p.Ladder.Unread != "" {
		return nil
	}
	below, _ := p.Read.Target.Doubling()
	for _, w := range p.Seen {
		if !slices.ContainsFunc(p.Ladder.Rungs, func(r report.Rung) bool { return r.From >= below && p.ByWrite[w][r.Block].Bytes > 0 }) {
			continue
		}
		if w.Statement() == nil || added(w) == "" || !w.File.Editable() || len(writes) == mostGuards {
			return nil
		}
		writes = append(writes, w)
	}
	return writes
}

// added returns an expression for the number of elements that an append adds, or "".
func added(w *source.Write) string {
	switch {
	case w.Unsized || w.Spread != nil && !w.File.Pure(w.Spread):
		return ""
	case w.Spread != nil:
		return "len(" + w.File.Text(w.Spread) + ")"
	}
	return fmt.Sprint(w.Count)
}

func (p *Plan) double() []change {
	c := change{Advice: report.Advice{Action: report.Double}}
	for _, w := range p.long() {
		c.edits = append(c.edits, doubling(w))
	}
	if c.edits == nil {
		return nil
	}
	outgrown := p.counted[outgrew]
	if p.counted != nil && outgrown == nil {
		outgrown = map[int64]int64{}
	}
	c.price = func(l ladder.Ladder, g ladder.Guess) report.Cost {
		return l.Doubling(outgrown, g).Plus(p.offTheStack(l))
	}
	return []change{c}
}

// offTheStack is the cost of the rungs that the compiler hides for a slice that
// is returned, as long as nothing but appends touch it.
func (p *Plan) offTheStack(l ladder.Ladder) (c report.Cost) {
	if !l.Hidden() || len(p.Var.Returns) == 0 || p.Var.Local == nil {
		return c
	}
	for step := l.Next(0); step.Cap <= l.OnStack(); step = l.Next(step.Cap) {
		c = c.Plus(l.Making(max(p.empties(l), l.Climbers()), step.Cap))
	}
	return c
}

func doubling(w *source.Write) patch.Edit {
	f, s := w.File, w.Statement()
	x, pos := f.Text(w.Target), f.Above(s)
	full := fmt.Sprintf("len(%s) == cap(%[1]s)", x)
	if added(w) != "1" {
		full = fmt.Sprintf("len(%s)+%s > cap(%[1]s)", x, added(w))
	}
	grow := fmt.Sprintf("%s = slices.Grow(%[1]s, len(%[1]s))", x)
	usable, imported := f.HasSlices(s.Pos())
	if !usable {
		grow = fmt.Sprintf("%s = append(%[1]s, make(%s, len(%[1]s))...)[:len(%[1]s)]", x, f.Spell(w.Type, s.Pos()))
	}
	return patch.Edit{File: f, Start: pos, End: pos, Slices: usable && !imported,
		Lines: when(full, "// Double it: append adds only about a quarter to a long slice.", grow)}
}
