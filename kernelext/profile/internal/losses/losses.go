// Package losses works out what a site takes beyond the need of its elements, besides regrowth.
package losses

import (
	"cmp"
	"context"
	"go/types"
	"math"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/count"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// Account has an entry for each site.
type Account []*entry

// entry is what is known of a site, besides its blocks.
type entry struct {
	*sites.Site
	counts *count.Probes
	large  bool // it grows nothing, and is worth counting for
	filled bool // it is a make, and all that is appended to it is counted
	local  bool // the compiler says that it does not escape
}

// A site is looked at more closely if it has one part in this many of the program's bytes.
const worthALook = 500

// New opens the account of a reading, and adds to the probes what it needs to have counted.
func New(r *sites.Reading, probes *count.Probes) Account {
	return xslices.Map(r.Found, func(site *sites.Site) *entry {
		s := &entry{Site: site, counts: probes}
		hasOwnSize := s.Via == report.Make || s.Via == report.Concat || s.Via == report.Conversion
		if hasOwnSize && s.Bytes*worthALook >= r.Total.Bytes && s.Op.Expr != nil && s.Op.Editable() {
			probes.Making(s.Op)
			s.large, s.filled = true, isFilledByAppends(s.Op) && probes.Variable(s.Op.Var)
		}
		return s
	})
}

// Settle fills in the losses of each site.
func (a Account) Settle(ctx context.Context, m *load.Module) {
	a.askCompiler(ctx, m)
	for _, s := range a {
		all := []report.Loss{s.padding(), s.spare()}
		if !s.Via.Grows() {
			all = append(all, s.unused(a), s.rounding(), s.offStack())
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
func (s *entry) spare() report.Loss {
	loss := report.Loss{Kind: report.UnusedRoom}
	if !s.Regrows || s.Ladder.Slices == 0 {
		return loss
	}
	if s.Read.Counted == nil {
		loss.Bound = report.AtMost
	}
	var capacity, length int64
	for _, c := range s.Read.Lengths(ladder.Shortest) {
		length += c.Len * c.Slices
	}
	for _, r := range s.Ladder.Rungs {
		capacity += r.Ended * r.Cap
	}
	loss.Bytes = min((capacity-length)*s.Elem.Size, s.Kept)
	loss.Has, loss.Needs = capacity/s.Ladder.Slices, length/s.Ladder.Slices
	return loss
}

// unused is the room of a make that no append to its variable fills.
func (s *entry) unused(all Account) report.Loss {
	loss, v := report.Loss{Kind: report.UnusedRoom}, s.Op.Var
	var made, capacity, length int64
	for _, r := range s.made() {
		made, capacity, length = made+r.Times, capacity+r.Times*r.Cap, length+r.Times*r.Len
	}
	if made > 0 && s.filled {
		for _, r := range s.counts.Of(v, s.Elem.Size) {
			if r.Need == 0 { // where slices ended, less where they began
				length += r.Times * r.Len
			}
		}
	} else if n, ok := constantLength(s.Op); ok {
		made, capacity, length = 1, s.Op.Count, n
	} else {
		return loss
	}
	outgrown := slices.ContainsFunc(all, func(other *entry) bool { return other.Op.Var == v && other.Via.Grows() })
	if v.Origins > 1 || outgrown {
		loss.Bound = report.AtLeast // some of the appends went to other arrays
	}
	loss.Has, loss.Needs = capacity/made, length/made
	loss.Bytes = int64(float64(capacity-length) / float64(made) * float64(s.Allocations*s.Elem.Size))
	return loss
}

// made returns the Len and the Cap of each slice or string that the site was counted to make.
func (s *entry) made() []ladder.Record {
	return xslices.Filter(s.counts.Of(s.Op, s.Elem.Size),
		func(r ladder.Record) bool { return r.Need == 0 && r.Times > 0 })
}

// isFilledByAppends reports whether a make has spare room, and its variable gets longer only by its writes.
func isFilledByAppends(op *sliceindex.Op) bool {
	v := op.Var
	return op.Via == report.Make && v != nil && len(op.Call().Args) == 3 && len(v.Writes) > 0 && !v.Managed && !v.Forked
}

// constantLength returns the most elements that the source gives a local slice of a constant capacity.
func constantLength(op *sliceindex.Op) (n int64, ok bool) {
	if !isFilledByAppends(op) || op.Count < 0 || op.Var.Local == nil {
		return 0, false
	}
	f := op.File
	n, ok = f.Constant(op.Call().Args[1])
	for _, w := range op.Var.Writes {
		runsOnce := f.FuncAt(w.Expr) == f.FuncAt(op.Expr) && f.LoopAround(w.Expr) == f.LoopAround(op.Expr)
		n, ok = n+w.Count, ok && w.Count >= 0 && runsOnce
	}
	return n, ok
}

// rounding is what the allocator adds to the size that was asked for.
func (s *entry) rounding() report.Loss {
	loss := report.Loss{Kind: report.Rounding}
	if s.Op.Via == report.Call || s.Elem.Size == 0 {
		return loss
	}
	rules, made := s.Read.Rules, s.made()
	if s.Op.Count >= 0 {
		made = []ladder.Record{{Len: s.Op.Count, Cap: s.Op.Count, Times: 1}}
	}
	bytes, times := map[int64]int64{}, map[int64]int64{}
	for _, r := range made {
		n := r.Cap
		if s.Via == report.Conversion { // its cap is rounded already
			n = r.Len
		}
		bytes[rules.BlockOf(n)] += n * s.Elem.Size * r.Times
		times[rules.BlockOf(n)] += r.Times
	}
	var most int64
	for _, block := range s.Sizes() {
		if block <= ladder.PackedBlock && !s.Elem.Pointers {
			continue // small arrays share such blocks
		}
		needs := float64(bytes[block]) / float64(times[block])
		if times[block] == 0 {
			loss.Bound, needs = report.AtMost, float64(rules.Least(block)*s.Elem.Size)
		}
		lost := int64((float64(block) - needs) * float64(s.Blocks[block].Allocations))
		if loss.Bytes += lost; lost > most {
			most, loss.Has, loss.Needs = lost, block, int64(math.Round(needs))
		}
	}
	return loss
}

// padding is the gaps that alignment leaves between an element's fields.
func (s *entry) padding() report.Loss {
	loss, elem := report.Loss{Kind: report.Padding, Has: s.Elem.Size}, s.ElemType
	if s.Elem.Size == 0 || !syntax.Is[*types.Struct](elem.Underlying()) {
		return loss
	}
	sizes, fields := types.SizesFor("gc", s.Read.Target.Arch), int64(0)
	for field := range elem.Underlying().(*types.Struct).Fields() {
		fields += sizes.Sizeof(field.Type())
	}
	align := sizes.Alignof(elem)
	loss.Bytes, loss.Needs = s.Bytes/s.Elem.Size*(s.Elem.Size-fields), (fields+align-1)/align*align
	return loss
}
