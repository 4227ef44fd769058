// Package sites joins a heap profile with the source: it charges slices and strings
// to the module's lines, and gathers those that grow one variable into a site.
package sites

import (
	"cmp"
	"go/types"
	"maps"
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// Reading is a profile in terms of the source.
type Reading struct {
	Target  sim.Target
	Total   report.Cost
	Sites   []*Site // those that grow a slice, the most bytes first
	Made    []*Site // the others, likewise
	Kinds   []report.Kind
	Notices []report.Notice
	Lines   Lines
	Foreign bool // the profile has nothing of the module
}

// Site is a site with what advice needs to know of it.
type Site struct {
	report.Site
	Var     *sliceindex.Variable
	Seen    []*sliceindex.Write // those that allocated, the most first
	ByWrite map[*sliceindex.Write]ladder.Blocks
	Read    ladder.Ladder
	// Making is set, in place of Var and its writes, if the site grows nothing.
	Making *sliceindex.Making

	usage
	callers map[caller]usage
}

type caller struct {
	report.Place
	function string
}

// Trust says how far the target that a profile is read by may be doubted.
type Trust int

// The degrees.
const (
	Certain Trust = iota // the profile was just made, from this source
	Assumed              // a likelier target replaces it
	Chosen               // a likelier target is only pointed out
)

// Read finds a profile's sites.
func Read(p *heap.Profile, x *sliceindex.Index, t sim.Target, trust Trust) *Reading {
	if trust != Certain {
		undoLineDirectives(p, x)
	}
	c := charge(p, x)
	r := &Reading{Target: t, Total: p.Total(), Lines: linesOf(c.spots), Foreign: !c.inside, Notices: []report.Notice{}}
	if trust == Certain {
		clear(c.stale)
	} else {
		c.rejectMoved()
		r.Notices = append(r.Notices, c.notices()...)
		if likely := c.likeliest(named(p, t)); likely != t {
			r.Notices = append(r.Notices, report.Notice{Kind: report.OtherTarget, Assumed: &t, Likely: &likely})
			if trust == Assumed {
				r.Target = likely
			}
		}
	}
	c.markGrowing(r.Target)
	r.gather(c, p.Rate)
	r.gatherMade(c, p.Rate)
	r.split(c, p)
	return r
}

func (r *Reading) gather(c *charger, rate int64) {
	type key struct {
		v    *sliceindex.Variable
		elem sim.Elem
	}
	found := map[key]*Site{}
	for _, at := range xslices.Filter(c.spots, func(s *spot) bool { return s.grows }) {
		rules := at.rules(r.Target)
		k := key{at.write.Var, sim.Elem{Size: rules.Elem.Size, Pointers: rules.Elem.Pointers}}
		if found[k] == nil {
			found[k] = &Site{Var: k.v, ByWrite: map[*sliceindex.Write]ladder.Blocks{}}
			found[k].Elem = rules.Elem
			r.Sites = append(r.Sites, found[k])
		}
		found[k].Elem.Name = min(found[k].Elem.Name, rules.Elem.Name) // whatever order the samples are in
		found[k].add(at, c)
		found[k].ByWrite[at.write] = found[k].ByWrite[at.write].Join(at.blocks)
	}
	others := linesOf(xslices.Filter(c.spots, func(s *spot) bool { return !s.grows }))
	for _, s := range r.Sites {
		s.describe(r, others, rate)
	}
	slices.SortFunc(r.Sites, mostBytesFirst)
}

func mostBytesFirst(a, b *Site) int {
	return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), comparePlaces(a.Place, b.Place), cmp.Compare(a.Elem.Name, b.Elem.Name), cmp.Compare(a.Variable, b.Variable), cmp.Compare(a.Via, b.Via))
}

func comparePlaces(a, b report.Place) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) }

func (s *Site) add(at *spot, c *charger) {
	if s.usage = s.join(at.usage); s.callers == nil {
		s.callers = map[caller]usage{}
	}
	for frame, u := range at.callers {
		if frame != nil {
			from := caller{c.place(frame), c.files[frame.File].FunctionName(frame.Line)}
			s.callers[from] = s.callers[from].join(u)
		}
	}
}

// Blocks returns the site's cost by size of block.
func (s *Site) Blocks() ladder.Blocks { return s.blocks }

const linesAround = 4

// locate fills in what every site has.
func (s *Site) locate(f *sliceindex.File, line int, total report.Cost, rate int64) {
	s.Place, s.Function = report.Place{File: f.Rel, Line: line}, f.FunctionName(line)
	s.Cost, s.InUse = s.blocks.Total(), s.inUse
	s.Share = float64(s.Bytes) / float64(total.Bytes)
	s.Excerpt.First = max(line-linesAround, 1)
	s.Excerpt.Lines = f.Lines(s.Excerpt.First, line+linesAround)
	if rate > 1 {
		s.Sampled = s.blocks.Sampled(rate)
	}
}

func (s *Site) describe(r *Reading, others Lines, rate int64) {
	s.Seen = slices.SortedFunc(maps.Keys(s.ByWrite), func(a, b *sliceindex.Write) int {
		return cmp.Or(cmp.Compare(s.ByWrite[b].Total().Bytes, s.ByWrite[a].Total().Bytes), comparePlaces(a.Place(), b.Place()))
	})
	w := s.Seen[0]
	s.Via, s.Variable = w.Via, types.ExprString(w.Target)
	s.locate(w.File, w.Place().Line, r.Total, rate)
	for _, w := range s.Seen {
		if i := slices.IndexFunc(s.Lines, func(l report.Line) bool { return l.Place == w.Place() }); i >= 0 {
			s.Lines[i].Cost = s.Lines[i].Plus(s.ByWrite[w].Total())
			continue
		}
		s.Lines = append(s.Lines, report.Line{Place: w.Place(), Cost: s.ByWrite[w].Total(), Code: w.File.Code(w.Place().Line), Other: others[w.Place()].Total()})
	}
	s.Read.Rules, s.Read.Known = ladder.Rules{Target: r.Target, Elem: s.Elem, Via: s.Via}, known(s.Var, s.Seen)
	if s.Read.Known.Rate = rate; s.Elem.Size == 0 {
		s.Read.Known.Unread = report.UnknownElem
	}
	s.Read.Known.Made = map[int64]int64{}
	for _, o := range s.Var.Origins {
		if o.Start == sliceindex.Fixed {
			s.Read.Known.Made[o.Cap] += r.Lines[o.File.Place(o.Value.Pos())][s.Read.BlockOf(o.Cap)].Allocations // none if it is on the stack
		}
	}
	s.Recount(0, nil)
	s.splitByCaller()
}
