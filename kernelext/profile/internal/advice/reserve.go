package advice

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/internal/tally"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// longestLength is the most characters of a length that a reviewer would check.
const longestLength = 60

// reservation is the code that makes room for a length which the code knows.
type reservation struct {
	edits  []edit.Edit
	length string
	early  bool // before the first write, and not at it
	made   bool // by make, and not by growing
}

func (p *Plan) reservation() *reservation {
	if p.room == nil || p.room.Amount == nil {
		return nil
	}
	size := p.room.Size()
	if len(size.Length) > longestLength {
		return nil
	}
	if e, made, ok := p.room.Early(size); ok {
		return &reservation{[]edit.Edit{e}, size.Length, true, made}
	}
	writes := p.room.First()
	if p.counted != nil {
		writes = slices.DeleteFunc(writes, func(w *sliceindex.Write) bool { return !p.startsAt(w) && (p.room.Cap == 0 || p.ByWrite[w] == nil) })
	}
	if edits, ok := p.room.AtAppends(writes, p.room.Cap); ok && (p.counted == nil || len(writes) <= mostGuards) {
		return &reservation{edits, size.Length, false, true}
	}
	return nil
}

// startsAt reports whether a slice with no capacity was counted at a write, for any element.
func (p *Plan) startsAt(w *sliceindex.Write) bool {
	return p.counted[fresh][int64(slices.Index(p.Var.Writes, w))] > 0 || slices.ContainsFunc(p.others, func(other *Plan) bool { return other.startsAt(w) })
}

func (p *Plan) reserve() []change {
	r := p.reservation()
	if r == nil || len(p.counted[notEmpty]) > 0 {
		return nil
	}
	c := change{Advice: report.Advice{Action: report.Reserve, Length: r.length}, edits: r.edits, guess: !p.room.Amount.Exact}
	if c.price = p.reserving(p.room, r); c.price == nil {
		return nil
	}
	for _, other := range p.others {
		before, price := c.price, other.reserving(p.room, r)
		if price == nil {
			return nil
		}
		c.price = func(l ladder.Ladder, g ladder.Guess) report.Cost { return before(l, g).Plus(price(other.Read, g)) }
		c.replaces = c.replaces.Plus(other.Cost).Plus(other.moved())
	}
	return append([]change{c}, p.reserveLater(r.length)...)
}

// later returns the edits that keep a guess waiting until a function's own slice
// has outgrown its first array, and that array's capacity. It is 0 if they cannot.
func (p *Plan) later() (edits []edit.Edit, full int64) {
	r := p.room
	if !r.Own || r.Cap > 0 || r.Amount.Exact || len(r.First()) > mostGuards || len(p.others) > 0 || !p.Read.Straight || p.Read.Known.Spread {
		return nil, 0
	}
	full = cmp.Or(p.Ladder.Rungs[0].From, p.Ladder.Rungs[0].Cap)
	if edits, ok := r.AtAppends(r.First(), full); ok {
		return edits, full
	}
	return nil, 0
}

// reserveLater spares the slices that need only one array the cost of a guess.
func (p *Plan) reserveLater(length string) []change {
	edits, full := p.later()
	lengths := p.counted[reservedLater]
	if full == 0 || len(lengths) == 0 {
		return nil
	}
	price := func(l ladder.Ladder, g ladder.Guess) report.Cost {
		c := l.UpTo(full).Plus(p.offTheStack(l)).Plus(pastLimit(l, p.room.Amount, lengths, g))
		for length, n := range lengths {
			c = c.Plus(l.Making(n, length))
		}
		return c.Plus(l.Making(max(l.Outgrowing(full)-lengths.Times(), 0), l.Next(full).Cap)) // at a later append
	}
	return []change{{Advice: report.Advice{Action: report.Reserve, Length: length, Past: full}, edits: edits, price: price, guess: true}}
}

// isLimited reports whether some of the reserves that were counted stopped at the amount's limit.
func isLimited(amount *room.Amount, lengths tally.Histogram) bool {
	return amount.Limit > 0 && lengths.Max() >= amount.Limit
}

// pastLimit prices the growth of the slices for which that was too little.
func pastLimit(l ladder.Ladder, amount *room.Amount, lengths tally.Histogram, g ladder.Guess) (c report.Cost) {
	if isLimited(amount, lengths) {
		c = l.Beyond(lengths.Max(), g)
	}
	return c
}

// reserving returns the price of a reservation for the site's element, or nil if it cannot be known.
func (p *Plan) reserving(at *room.Room, r *reservation) price {
	switch lengths, amount := p.counted[reserved], at.Amount; {
	case p.Elem.Size == 0:
	case len(lengths) > 0:
		limited := isLimited(amount, lengths)
		if limited && p.Ladder.Unread != "" || !at.Own && p.fresh() > lengths.Times() {
			return nil
		}
		if amount.Exact && at.Own && !limited {
			p.Counted = counts(lengths)
		}
		return func(l ladder.Ladder, g ladder.Guess) report.Cost {
			return p.making(lengths, at, r).Plus(pastLimit(l, amount, lengths, g))
		}
	case p.counted == nil && amount.Exact && p.Ladder.Unread == "" && (at.Own || p.Read.FromEmpty()) && at.Cap == 0:
		return func(l ladder.Ladder, g ladder.Guess) report.Cost { return l.Exact(amount.Limit, g).Plus(p.moved()) }
	}
	return nil
}

// staysOnStack reports whether the slice is seen not to escape, so that an
// array of a constant size, or of a few bytes, takes no block.
func (p *Plan) staysOnStack() bool { return p.Read.Hidden() && len(p.Var.Returns) == 0 }

// making prices one array for each of the lengths.
func (p *Plan) making(lengths map[int64]int64, at *room.Room, r *reservation) (c report.Cost) {
	_, constant := at.Amount.Constant()
	staysOnStack := r.made && r.early && p.staysOnStack()
	for length, n := range lengths {
		switch {
		case at.Cap > 0 && r.early:
			c = c.Plus(p.Read.Extending(n, at.Cap, length))
		case !staysOnStack || length*p.Elem.Size > sim.StackBuffer && !constant:
			c = c.Plus(p.Read.Making(n, length))
		}
	}
	for i, w := range p.Var.Writes { // the slices that only a later append adds to
		if !r.early && at.Own && !slices.Contains(at.First(), w) {
			c = c.Plus(p.Read.Making(p.counted[fresh][int64(i)], w.Count))
		}
	}
	return c
}
