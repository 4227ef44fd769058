package advice

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/internal/tally"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// doubler is one way to write doubling. Which overshoots less depends on the lengths.
type doubler struct {
	growth ladder.Growth
	edit   func(*sliceindex.Write) ([]edit.Edit, bool)
}

func (p *Plan) doublers() []doubler {
	return []doubler{{p.Read.GrownByLen, growByLen}, {p.Read.Twice, p.makeTwice}}
}

// long returns the writes at which slices were seen to grow by less than doubling.
func (p *Plan) long() []*sliceindex.Write {
	below, _ := p.Read.Target.Doubling()
	return xslices.Filter(p.Seen, func(w *sliceindex.Write) bool {
		return p.Read.Straight && slices.ContainsFunc(p.Ladder.Rungs, func(r report.Rung) bool { return r.From >= below && p.ByWrite[w][r.Block].Bytes > 0 })
	})
}

func (p *Plan) double() (changes []change) {
	if len(p.long()) == 0 || slices.ContainsFunc(p.long(), func(w *sliceindex.Write) bool { return room.Added(w) == "" }) {
		return nil
	}
	for _, d := range p.doublers() {
		writes, outgrown := p.outgrown(d.growth)
		c := change{Advice: report.Advice{Action: report.Double}}
		c.price = func(l ladder.Ladder, g ladder.Guess) report.Cost {
			return l.Doubling(d.growth, outgrown, g).Plus(p.offTheStack(l))
		}
		if edits, ok := guard(writes, d.edit); ok {
			c.edits = edits
			changes = append(changes, c)
		}
	}
	return changes
}

// outgrown returns the writes at which long slices would be full if they grew
// in that way, and how many would outgrow each capacity, if that was counted.
func (p *Plan) outgrown(g ladder.Growth) (writes []*sliceindex.Write, slicesByCap map[int64]int64) {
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

const doubleIt = "// Double it: append adds only about a quarter to a long slice."

func whenFull(w *sliceindex.Write, also, grow string) ([]edit.Edit, bool) {
	x := w.File.Text(w.Target)
	full := fmt.Sprintf("len(%s) == cap(%[1]s)", x)
	if room.Added(w) != "1" {
		full = fmt.Sprintf("len(%s)+%s > cap(%[1]s)", x, room.Added(w))
	}
	return room.BeforeAppend(w, room.When(full+also, doubleIt, x+" = "+grow)...)
}

func growByLen(w *sliceindex.Write) ([]edit.Edit, bool) {
	prefix, usable := w.File.Edit.Qualifier("slices", w.Call.Pos())
	edits, ok := whenFull(w, "", fmt.Sprintf("%sGrow(%s, len(%[2]s))", prefix, w.File.Text(w.Target)))
	if ok {
		edits[0] = edits[0].Importing("slices")
	}
	return edits, ok && usable
}

func (p *Plan) makeTwice(w *sliceindex.Write) ([]edit.Edit, bool) {
	below, _ := p.Read.Target.Doubling()
	x, typ := w.File.Text(w.Target), w.File.Spell(w.Type, w.Call.Pos())
	edits, ok := whenFull(w, fmt.Sprintf(" && cap(%s) >= %d", x, below), fmt.Sprintf("append(make(%s, 0, 2*cap(%s)), %[2]s...)", typ, x))
	return edits, ok && typ != ""
}

// doubleBuilder has a long strings.Builder keep some room ahead of its writes. Its
// Grow doubles it, where a write adds a quarter.
func (p *Plan) doubleBuilder() []change {
	if p.Via != report.Builder || p.Ladder.Unread != "" {
		return nil
	}
	price := func(l ladder.Ladder, g ladder.Guess) report.Cost { return l.GrowingAhead(p.counted[final], g) }
	w := p.Seen[0] // the busiest write is enough
	x := w.File.Text(w.Target)
	edits, ok := room.BeforeWrite(w, room.When(fmt.Sprintf("%s.Cap() >= %d", x, ladder.LongBuilder),
		"// Grow doubles a full Builder, where a write adds only about a quarter.", fmt.Sprintf("%s.Grow(%[1]s.Len() / %d)", x, ladder.Ahead))...)
	if !ok {
		return nil
	}
	return []change{{Advice: report.Advice{Action: report.Double}, edits: edits, price: price}}
}
