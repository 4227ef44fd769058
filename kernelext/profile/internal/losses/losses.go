// Package losses works out what a site takes beyond the need of its elements, besides regrowth.
package losses

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"math"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/internal/tally"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// Account is what is known of the sites, besides their blocks.
type Account struct {
	target sim.Target
	sites  []*sites.Site
	large  []*sites.Site // of those that grow nothing, the ones worth counting for
	counts map[*sites.Site][questions]tally.Histogram
	local  map[*sites.Site]bool // the compiler says that it does not escape
}

// A site is looked at more closely if it has one part in this many of the program's bytes.
const worthALook = 500

// New opens the account of a reading.
func New(r *sites.Reading) *Account {
	a := &Account{target: r.Target, sites: slices.Concat(r.Sites, r.Made), counts: map[*sites.Site][questions]tally.Histogram{}, local: map[*sites.Site]bool{}}
	instances := map[*sliceindex.Making]int{}
	for _, s := range r.Made {
		instances[s.Making]++
	}
	a.large = xslices.Filter(r.Made, func(s *sites.Site) bool {
		return s.Bytes*worthALook >= r.Total.Bytes && s.Making.Expr != nil && s.Making.File.Editable() && instances[s.Making] == 1 && s.Elem.Size > 0
	})
	return a
}

// Settle fills in the losses of each site.
func (a *Account) Settle() {
	for _, s := range a.sites {
		var all []report.Loss
		if s.Making != nil {
			all = []report.Loss{a.padding(s, s.Making.Elem), a.unused(s), a.rounding(s), a.offStack(s)}
		} else {
			all = []report.Loss{a.padding(s, s.Seen[0].Elem()), spare(s)}
		}
		for _, loss := range all {
			if loss.Source, loss.Bytes = sim.Simulated, min(loss.Bytes, s.Bytes); loss.Bytes > 0 {
				s.Losses = append(s.Losses, loss)
			}
		}
		slices.SortStableFunc(s.Losses, func(a, b report.Loss) int { return cmp.Compare(b.Bytes, a.Bytes) })
	}
}

// spare is the room in the last blocks of slices that grew.
func spare(s *sites.Site) report.Loss {
	loss := report.Loss{Kind: report.UnusedRoom}
	if s.Ladder.Unread != "" || s.Ladder.Slices == 0 || s.Read.Known.Once {
		return loss
	}
	var capacity, length, counted int64
	for _, c := range s.Counted {
		if c.Len > 0 {
			length, counted = length+c.Len*c.Slices, counted+c.Slices
		}
	}
	if counted != s.Ladder.Slices {
		loss.Bound, length = report.AtMost, 0
	}
	for _, r := range s.Ladder.Rungs {
		if capacity += r.Ended * r.Cap; loss.Bound != "" {
			length += r.Ended * (r.From + 1)
		}
	}
	loss.Bytes, loss.Has, loss.Needs = min((capacity-length)*s.Elem.Size, s.Kept), capacity/s.Ladder.Slices, length/s.Ladder.Slices
	return loss
}

// unused is the room of a make that no append to its variable fills.
func (a *Account) unused(s *sites.Site) report.Loss {
	loss := report.Loss{Kind: report.UnusedRoom}
	if !isFilledByAppends(s.Making) {
		return loss
	}
	var made, capacity, length int64
	if c := a.counts[s]; len(c[asked]) > 0 {
		made, capacity, length = c[asked].Times(), c[asked].Sum(), c[initial].Sum()+c[appended].Sum()
	} else if n, ok := constantLength(s); ok {
		made, capacity, length = 1, s.Making.Count, n
	} else {
		return loss
	}
	v := s.Making.Variable()
	if len(v.Origins) > 1 || made > s.Allocations || slices.ContainsFunc(a.sites, func(other *sites.Site) bool { return other.Var == v }) {
		loss.Bound = report.AtLeast // some of the appends went to other arrays
	}
	loss.Has, loss.Needs = capacity/made, length/made
	loss.Bytes = int64(float64(capacity-length) / float64(made) * float64(s.Allocations*s.Elem.Size))
	return loss
}

// isFilledByAppends reports whether a make has spare room, and its variable gets longer only by appends that can be counted.
func isFilledByAppends(m *sliceindex.Making) bool {
	call, _ := m.Expr.(*ast.CallExpr)
	v := m.Variable()
	return m.Via == report.Make && call != nil && len(call.Args) == 3 && v != nil && !v.Managed && !v.Forked && len(v.Writes) > 0 &&
		!slices.ContainsFunc(v.Writes, func(w *sliceindex.Write) bool { return room.Added(w) == "" || !w.File.Editable() || !room.Plain(w) })
}

// constantLength returns the length that the source gives a slice of a constant capacity.
func constantLength(s *sites.Site) (n int64, ok bool) {
	m := s.Making
	n, ok = m.File.Constant(m.Expr.(*ast.CallExpr).Args[1])
	r := room.Find(m.Variable().Writes, max(s.Elem.Size, 1))
	if !ok || m.Count < 0 || r == nil || !r.Own || r.Amount == nil || !r.Amount.Exact || r.Amount.Limit > 0 {
		return 0, false
	}
	added, ok := r.Amount.Constant()
	return n + added, ok
}

// rounding is what the allocator adds to the size that was asked for.
func (a *Account) rounding(s *sites.Site) report.Loss {
	loss := report.Loss{Kind: report.Rounding}
	if s.Making.Via == report.Call || s.Elem.Size == 0 {
		return loss
	}
	rules, sizes := s.Read.Rules, map[int64]int64{s.Making.Count: 1}
	if s.Making.Count < 0 {
		sizes = a.counts[s][asked]
	}
	bytes, times := map[int64]int64{}, map[int64]int64{}
	for n, often := range sizes {
		if n > 0 {
			bytes[rules.BlockOf(n)] += n * s.Elem.Size * often
			times[rules.BlockOf(n)] += often
		}
	}
	var most int64
	for _, block := range slices.Sorted(maps.Keys(s.Blocks())) {
		if block <= ladder.PackedBlock && !s.Elem.Pointers {
			continue // small arrays share such blocks
		}
		needs := float64(bytes[block]) / float64(times[block])
		if times[block] == 0 {
			loss.Bound, needs = report.AtMost, float64(rules.Least(block)*s.Elem.Size)
		}
		lost := int64((float64(block) - needs) * float64(s.Blocks()[block].Allocations))
		if loss.Bytes += lost; lost > most {
			most, loss.Has, loss.Needs = lost, block, int64(math.Round(needs))
		}
	}
	return loss
}

// padding is the gaps that alignment leaves between an element's fields.
func (a *Account) padding(s *sites.Site, elem types.Type) report.Loss {
	loss := report.Loss{Kind: report.Padding, Has: s.Elem.Size}
	if !sliceindex.Concrete(elem) || s.Elem.Size == 0 || !syntax.Is[*types.Struct](elem.Underlying()) {
		return loss
	}
	sizes, fields := types.SizesFor("gc", a.target.Arch), int64(0)
	for field := range elem.Underlying().(*types.Struct).Fields() {
		fields += sizes.Sizeof(field.Type())
	}
	align := sizes.Alignof(elem)
	loss.Bytes, loss.Needs = s.Bytes/s.Elem.Size*(s.Elem.Size-fields), (fields+align-1)/align*align
	return loss
}
