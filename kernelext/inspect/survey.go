package inspect

import (
	"reflect"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

// survey is every header within some values, with what is known of each.
type survey struct {
	views   []live.View
	regions []live.Region
	hasText bool // a string is drawn, so all bytes are in hexadecimal
	// By view:
	victims []int // how many views its next append would change
	roles   []role
}

// withinLen is the memory that a view can read.
func (s *survey) withinLen(view int) span {
	return span{s.views[view].Addr, s.views[view].At(s.views[view].Len)}
}

func snapshotOf(r *live.Reader, views []live.View) Snapshot {
	s := &survey{views: views, regions: r.Regions(views)}
	s.countVictims()
	s.choose(r)
	out := Snapshot{Contents: Contents{Headers: []Header{}, Arrays: []Array{}}}
	listed := map[int]int{}
	var pointedAt []uintptr
	for i, v := range s.views {
		switch s.roles[i] {
		case omitted:
			out.Omitted++
		case asValue:
			out.StringValues++
		case drawn:
			listed[i], out.Headers = len(out.Headers), append(out.Headers, v.Header())
			s.hasText = s.hasText || v.Type.Kind() == reflect.String && v.Len > 0
			if out.Headers[listed[i]].IsBare() {
				pointedAt = append(pointedAt, v.Addr)
			}
		}
	}
	for _, g := range s.regions {
		if s.count(g, drawn) > 0 {
			out.Arrays = append(out.Arrays, s.read(r, live.ArrayName(len(out.Arrays)), g, pointedAt))
		}
		if len(g.Members) > 1 {
			out.OmittedSharing += s.count(g, omitted)
		}
	}
	s.listOverwrites(&out, listed)
	out.Locate()
	return out
}

// read returns the cells near the boundaries of the drawn views, and near those
// of the addresses that lie in the region.
func (s *survey) read(r *live.Reader, name string, whole live.Region, addresses []uintptr) Array {
	g := live.Region{Start: whole.Start, End: whole.End, Hex: s.hasText,
		Backing: make([]live.View, 0, len(whole.Views))}
	others := make([]int, 0, len(whole.Views))
	for _, i := range whole.Members {
		if s.roles[i] == drawn {
			g.Views = append(g.Views, s.views[i])
		} else {
			g.Backing, others = append(g.Backing, s.views[i]), append(others, i)
		}
	}
	inside := slices.DeleteFunc(slices.Clone(addresses), func(at uintptr) bool { return at < g.Start || at >= g.End })
	a := r.Read(name, g, inside...)
	a.Omitted, a.Block = len(others), r.BlockOf(whole)
	s.claimCells(a, others)
	return a
}

// claimCells notes on each cell what the omitted rows have to do with it.
func (s *survey) claimCells(a Array, rows []int) {
	claim := func(c live.Claim, spanOf func(view int) span) {
		set := newSpanSet(len(rows), func(i int) span { return spanOf(rows[i]) })
		for i, cell := range a.Cells {
			at := uintptr(a.Data) + uintptr(cell.Index*a.CellSize)
			if set.meeting(span{at, at + uintptr(a.CellSize)}) > 0 {
				a.Cells[i].Omitted = c
			}
		}
	}
	claim(live.WithinCap, func(i int) span { return span{s.views[i].Addr, s.views[i].End()} })
	claim(live.WithinLen, s.withinLen)
	claim(live.Overwrites, func(i int) span {
		if s.victims[i] == 0 {
			return span{}
		}
		return nextAppend(s.views[i])
	})
}
