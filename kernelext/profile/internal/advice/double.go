package advice

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/patch"
	"github.com/slicelab/slicelab/kernelext/profile/internal/source"
	"github.com/slicelab/slicelab/kernelext/profile/internal/tally"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// doubler is one way to write doubling. Which overshoots less depends on the lengths.
type doubler struct {
	growth ladder.Growth
	edit   func(*source.Write) (patch.Edit, bool)
}

func (p *Plan) doublers() []doubler {
	return []doubler{{p.Read.GrownByLen, growByLen}, {p.Read.Twice, p.makeTwice}}
}

// long returns the writes at which slices were seen to grow by less than doubling.
func (p *Plan) long() (writes []*source.Write) {
	below, _ := p.Read.Target.Doubling()
	for _, w := range p.Seen {
		if p.Read.Straight && slices.ContainsFunc(p.Ladder.Rungs, func(r report.Rung) bool { return r.From >= below && p.ByWrite[w][r.Block].Bytes > 0 }) {
			writes = append(writes, w)
		}
	}
	return writes
}

// added returns an expression for the number of elements that an append adds,
// or "" if there is none or no statement can go before the append.
func added(w *source.Write) string {
	switch {
	case w.Unsized || w.Spread != nil && !w.File.Pure(w.Spread) || w.Statement() == nil || !w.File.Editable():
		return ""
	case w.Spread != nil:
		return "len(" + w.File.Text(w.Spread) + ")"
	}
	return fmt.Sprint(w.Count)
}

func (p *Plan) double() (changes []change) {
	if len(p.long()) == 0 || slices.ContainsFunc(p.long(), func(w *source.Write) bool { return added(w) == "" }) {
		return nil
	}
	for _, d := range p.doublers() {
		writes, outgrown := p.outgrown(d.growth)
		c := change{Advice: report.Advice{Action: report.Double}}
		for _, w := range writes {
			if edit, ok := d.edit(w); ok {
				c.edits = append(c.edits, edit)
			}
		}
		c.price = func(l ladder.Ladder, g ladder.Guess) report.Cost {
			return l.Doubling(d.growth, outgrown, g).Plus(p.offTheStack(l))
		}
		if n := len(c.edits); n == len(writes) && 0 < n && n <= mostGuards {
			changes = append(changes, c)
		}
	}
	return changes
}

// outgrown returns the writes at which long slices would be full if they grew
// in that way, and how many would outgrow each capacity, if that was counted.
func (p *Plan) outgrown(g ladder.Growth) (writes []*source.Write, slicesByCap map[int64]int64) {
	if p.counted == nil {
		return p.long(), nil
	}
	slicesByCap = map[int64]int64{}
	for i, w := range p.Var.Writes[:min(len(p.Var.Writes), tally.Tags)] {
		for _, capacity := range p.Read.LongCaps(g) {
			n := p.counted[outgrew][capacity*tally.Tags+int64(i)]
			if slicesByCap[capacity] += n; n > 0 && !slices.Contains(writes, w) {
				writes = append(writes, w)
			}
		}
	}
	return writes, slicesByCap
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

func whenFull(w *source.Write, also, grow string) patch.Edit {
	x, pos := w.File.Text(w.Target), w.File.Above(w.Statement())
	full := fmt.Sprintf("len(%s) == cap(%[1]s)", x)
	if added(w) != "1" {
		full = fmt.Sprintf("len(%s)+%s > cap(%[1]s)", x, added(w))
	}
	return patch.Edit{File: w.File, Start: pos, End: pos,
		Lines: when(full+also, "// Double it: append adds only about a quarter to a long slice.", x+" = "+grow)}
}

func growByLen(w *source.Write) (patch.Edit, bool) {
	usable, imported := w.File.HasSlices(w.Call.Pos())
	e := whenFull(w, "", fmt.Sprintf("slices.Grow(%s, len(%[1]s))", w.File.Text(w.Target)))
	e.Slices = !imported
	return e, usable
}

func (p *Plan) makeTwice(w *source.Write) (patch.Edit, bool) {
	below, _ := p.Read.Target.Doubling()
	x, typ := w.File.Text(w.Target), w.File.Spell(w.Type, w.Call.Pos())
	return whenFull(w, fmt.Sprintf(" && cap(%s) >= %d", x, below), fmt.Sprintf("append(make(%s, 0, 2*cap(%s)), %[2]s...)", typ, x)), typ != ""
}
