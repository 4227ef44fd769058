package advice

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/patch"
	"github.com/slicelab/slicelab/kernelext/profile/internal/source"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// longestLength is the most characters of a length that a reviewer would check.
const longestLength = 60

// reservation is the code that makes room for a length which the code knows.
type reservation struct {
	edit patch.Edit
	// The length is known after the lines of sum, at the edit's place, if guard holds.
	length string
	sum    []string
	guard  string
	at     ast.Stmt
	made   bool // by make, and not by growing
}

func (p *Plan) reserve() []change {
	r := p.reservation()
	if r == nil || len(p.counted[notEmpty]) > 0 {
		return nil
	}
	c := change{Advice: report.Advice{Action: report.Reserve, Length: r.length}, edits: []patch.Edit{r.edit}}
	if p.room.Cap > 0 && r.edit.Start != r.edit.End {
		c.replaces = p.lines.Making(p.Var.Origins[0], p.Read.Rules)
	}
	var prices []func(ladder.Ladder, ladder.Guess) report.Cost
	for _, each := range append([]*Plan{p}, p.others...) {
		price := each.reserving(p.room, r)
		if prices = append(prices, price); price == nil {
			return nil
		}
	}
	for _, other := range p.others {
		c.replaces = c.replaces.Plus(other.Cost).Plus(other.moved())
	}
	c.price = func(l ladder.Ladder, g ladder.Guess) report.Cost {
		sum := prices[0](l, g)
		for i, other := range p.others {
			sum = sum.Plus(prices[1+i](other.Read, g))
		}
		return sum
	}
	return []change{c}
}

// reserving returns the price of a reservation for the site's element, or nil if it cannot be known.
func (p *Plan) reserving(room *source.Room, r *reservation) func(ladder.Ladder, ladder.Guess) report.Cost {
	switch lengths, exact := p.counted[reserved], room.Amount.Exact; {
	case p.Elem.Size == 0:
	case len(lengths) > 0:
		if exact && room.Own {
			p.Counted = counts(lengths)
		}
		return func(ladder.Ladder, ladder.Guess) report.Cost { return p.making(lengths, room, r) }
	case p.counted == nil && exact && p.Ladder.Unread == "" && (room.Own || p.Read.FromEmpty()) && room.Cap == 0:
		return func(l ladder.Ladder, g ladder.Guess) report.Cost { return l.Exact(g).Plus(p.moved()) }
	}
	return nil
}

// staysOnStack reports whether the slice is seen not to escape, so that an
// array of a constant size, or of a few bytes, takes no block.
func (p *Plan) staysOnStack() bool { return p.Read.Hidden() && len(p.Var.Returns) == 0 }

// making prices one array for each of the lengths.
func (p *Plan) making(lengths map[int64]int64, room *source.Room, r *reservation) (c report.Cost) {
	staysOnStack := r.made && room.Own && r.at == room.Before && p.staysOnStack()
	for length, n := range lengths {
		switch {
		case room.Cap > 0 && !r.made:
			c = c.Plus(p.Read.Extending(n, room.Cap, length))
		case !staysOnStack || length*p.Elem.Size > sim.StackBuffer && !room.Amount.Constant():
			c = c.Plus(p.Read.Making(n, length))
		}
	}
	if r.at != room.Before && room.Own && len(p.Var.Writes) > 1 { // the slices that only the last append adds to
		c = c.Plus(p.Read.Making(p.counted[fresh][1], p.Var.Writes[1].Count))
	}
	return c
}

func (p *Plan) reservation() *reservation {
	if p.room == nil || p.room.Amount == nil {
		return nil
	}
	room, amount := p.room, p.room.Amount
	r := &reservation{length: amount.String(), at: room.Before}
	if amount.Loop != nil {
		r.length, r.sum = p.summing()
	}
	var positive []string
	for _, n := range slices.Compact(slices.Sorted(slices.Values(amount.Signed))) {
		positive = append(positive, n+" > 0")
	}
	r.guard = strings.Join(positive, " && ")
	var ok bool
	if r.edit, ok = p.roomFor(r.length, r.sum, r.guard, amount.Certain, amount.Const > 0); !ok && r.sum == nil && r.guard == "" {
		r.edit, r.at, ok = p.roomAtAppend(r.length)
	}
	if !ok || r.length == "" || len(amount.String()) > longestLength {
		return nil
	}
	r.made = strings.Contains(strings.Join(r.edit.Lines, ""), "make(")
	return r
}

// summing returns the lines that add up a length before the loop that needs it.
func (p *Plan) summing() (name string, lines []string) {
	f, amount := p.room.File, p.room.Amount
	name = f.FreeName(p.room.Before.Pos(), "size", "total", "capacity")
	key, value := "_", ""
	if f.Mentions(*amount.Each, amount.Loop.Key) {
		key = f.Text(amount.Loop.Key)
	}
	if f.Mentions(*amount.Each, amount.Loop.Value) {
		value = ", " + f.Text(amount.Loop.Value)
	}
	return name, []string{name + " := " + amount.String(),
		fmt.Sprintf("for %s%s := range %s {", key, value, f.Text(amount.Loop.X)), "\t" + name + " += " + amount.Each.String(), "}"}
}
