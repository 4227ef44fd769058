package advice

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/patch"
	"github.com/slicelab/slicelab/kernelext/profile/internal/source"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

const (
	// largestStart bounds, in bytes, what a number from one profile can waste on other input.
	largestStart = 4096
	mostGuards   = 2
)

func (p *Plan) start() (changes []change) {
	for _, capacity := range p.startingCaps() {
		for _, way := range []func(int64) (change, bool){p.enlargeMake, p.startBefore, p.startAtOnce, p.startAtAppend} {
			if c, ok := way(capacity); ok {
				c.Action, c.Cap = report.StartAt, capacity
				changes = append(changes, c)
				break
			}
		}
	}
	return changes
}

func (p *Plan) startingCaps() (caps []int64) {
	fits := func(capacity int64) bool { return capacity*p.Elem.Size <= max(largestStart, 4*p.Elem.Size) }
	if len(p.counted[final]) > 0 {
		for c := p.Read.Next(0).Cap; c > 0 && fits(c); c = p.Read.Holding(2 * c).Cap {
			caps = append(caps, c)
		}
		return caps
	}
	for _, r := range p.Ladder.Rungs {
		if p.Read.Straight && fits(r.Cap) && r.Cap > 1 {
			caps = append(caps, r.Cap)
		}
	}
	return caps
}

// fixedOrigin returns the one make that the site's slices start from, if its capacity is a constant.
func (p *Plan) fixedOrigin() (o source.Origin, ok bool) {
	made := slices.DeleteFunc(slices.Clone(p.Var.Origins), func(o source.Origin) bool { return o.Start == source.Nil })
	if !p.Read.Straight || len(made) != 1 || made[0].Start != source.Fixed || p.fresh() > 0 {
		return o, false
	}
	return made[0], made[0].Cap == p.Ladder.Rungs[0].From && made[0].Capacity() != nil && made[0].File.Editable()
}

func (p *Plan) enlargeMake(capacity int64) (c change, ok bool) {
	o, ok := p.fixedOrigin()
	if !ok {
		return c, false
	}
	old := o.Capacity()
	if _, err := strconv.Atoi(o.File.Text(old)); err != nil {
		return c, false // a named constant may mean something
	}
	c.replaces = p.lines.Making(o, p.Read.Rules)
	made := c.replaces.Allocations
	if made > 0 && p.counted != nil {
		made = p.counted[remade][0]
		c.replaces = p.Read.Making(made, o.Cap)
	}
	c.edits = []patch.Edit{{File: o.File, Start: old.Pos(), End: old.End(), Lines: []string{fmt.Sprint(capacity)}}}
	c.price = func(l ladder.Ladder, _ ladder.Guess) report.Cost {
		if p.Sampled != nil {
			return l.Making(max(made, l.Climbers()), capacity).Plus(l.Above(capacity))
		}
		return l.Making(made, capacity).Plus(l.Above(capacity))
	}
	return c, true
}

// fillsFreely reports whether the site is a function's own writer, or its own
// slice to which several elements are appended at once.
func (p *Plan) fillsFreely() bool { return p.room != nil && p.room.Own && p.Read.Known.Spread }

// startBefore starts such a slice before its first write.
func (p *Plan) startBefore(capacity int64) (c change, ok bool) {
	if !p.fillsFreely() || p.room.Cap > 0 {
		return c, false
	}
	within := 0.0
	switch lengths := p.counted[final]; {
	case len(lengths) > 0:
		within = shareWithin(lengths, capacity)
		c.price = func(l ladder.Ladder, g ladder.Guess) report.Cost { return l.Filling(capacity, lengths, g) }
	case p.counted == nil:
		within = p.Read.Within(capacity)
		c.price = func(l ladder.Ladder, _ ladder.Guess) report.Cost { return l.StartingAt(capacity, l.Climbers()) }
	default:
		return c, false
	}
	c.edits, ok = p.fixedRoom(capacity, within)
	return c, ok
}

func (p *Plan) fixedRoom(capacity int64, within float64) ([]patch.Edit, bool) {
	edit, ok := p.roomFor(fmt.Sprint(capacity), nil, "", p.room.Always, true)
	if edit.Start == edit.End {
		edit.Lines = slices.Insert(edit.Lines, 0, p.comment(capacity, within))
	}
	return []patch.Edit{edit}, ok
}

// needsNoGuard reports whether a function's own slice can be given room
// unconditionally without turning nil into empty.
func (p *Plan) needsNoGuard() bool {
	return p.room != nil && p.room.Own && p.room.Cap == 0 && !p.Read.Known.Spread &&
		(p.room.Always || p.room.Origin != nil && p.room.Origin.Start == source.Empty)
}

// startAtOnce starts such a slice, unless many would stay empty and pay for nothing.
func (p *Plan) startAtOnce(capacity int64) (c change, ok bool) {
	if !p.needsNoGuard() || !p.Read.Straight || p.empties(p.Read) == 0 {
		return c, false
	}
	idle := p.counted[begun][0] - p.fresh()
	if !p.room.Always && (p.counted == nil || 10*idle > p.fresh()) {
		return c, false
	}
	c.price = func(l ladder.Ladder, _ ladder.Guess) report.Cost {
		if p.staysOnStack() {
			return l.Above(capacity)
		}
		return l.StartingAt(capacity, p.empties(l)+max(idle, 0))
	}
	c.edits, ok = p.fixedRoom(capacity, p.Read.Within(capacity))
	return c, ok
}

func shareWithin(lengths map[int64]int64, capacity int64) float64 {
	var within, all float64
	for length, n := range lengths {
		if all += float64(n); length <= capacity {
			within += float64(n)
		}
	}
	return within / all
}

func (p *Plan) comment(capacity int64, within float64) string {
	switch {
	case within == 1:
		return fmt.Sprintf("// When profiled, none outgrew %d.", capacity)
	case within < 0.5:
		return fmt.Sprintf("// When profiled, most outgrew %d: skip the steps up to it.", capacity)
	}
	return fmt.Sprintf("// When profiled, %d%% fitted in %d.", int(100*within), capacity)
}

// startingCosts prices a start on each rung, whether or not an edit can bring it about.
func (p *Plan) startingCosts() []report.Start {
	if !p.Read.Straight || p.Ladder.Unread != "" {
		return nil
	}
	starts := []report.Start{{Cost: p.Read.Above(0).Plus(p.moved())}}
	n := max(p.empties(p.Read), p.Read.Climbers())
	for _, r := range p.Ladder.Rungs {
		starts = append(starts, report.Start{Cap: r.Cap, Cost: p.Read.StartingAt(r.Cap, n)})
	}
	return starts
}
