// Package sites joins a heap profile with the source: it charges slices and strings
// to the module's lines, and gathers those that grow one variable into a site.
package sites

import (
	"cmp"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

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
	Sites   []*Site // the most bytes first
	Kinds   []report.Kind
	Notices []report.Notice
	Foreign bool // the profile has nothing of the module
}

// Site is a site with what advice needs to know of it.
type Site struct {
	report.Site
	usage
	Op       *sliceindex.Op // the one that allocates most
	ByOp     map[*sliceindex.Op]ladder.Blocks
	ElemType types.Type
	Read     ladder.Ladder
	// ByCaller has the ladder of each of the Callers.
	ByCaller []ladder.Ladder

	rate    int64
	lines   map[report.Place]report.Line
	callers map[report.Place]caller
}

type caller struct {
	report.Place
	function string
	usage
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
	r := &Reading{Target: t, Total: p.Total(), Foreign: !c.inside, Notices: []report.Notice{}}
	if trust == Certain {
		clear(c.stale)
	} else {
		c.rejectMoved()
		r.Notices = append(r.Notices, c.notices()...)
		if likely := c.likeliest(t); likely != t {
			r.Notices = append(r.Notices, report.Notice{Kind: report.OtherTarget, Assumed: &t, Likely: &likely})
			if trust == Assumed {
				r.Target = likely
			}
		}
	}
	c.assign(r.Target)
	r.gather(c, p.Rate)
	r.split(c, p)
	return r
}

// gather makes a site of each variable that grows, and of each other op, for each size of element.
func (r *Reading) gather(c *charger, rate int64) {
	type key struct {
		subject any
		elem    sim.Elem
	}
	found, others := map[key]*Site{}, Lines{}
	for _, at := range c.spots {
		if at.called == nil && (at.op == nil || at.op.Via != report.Append) {
			others[c.place(at.frame)] = others[c.place(at.frame)].Plus(at.Blocks.Total())
		}
		if c.isStale(at.frame) {
			c.atNoSite[report.Outside] = c.atNoSite[report.Outside].join(at.usage)
			continue
		}
		if at.op == nil || at.frame.Line == 0 {
			continue
		}
		elem := at.rules(at.op, r.Target).Elem
		k := key{at.op, sim.Elem{Size: elem.Size, Pointers: elem.Pointers}}
		if at.op.Via.Grows() {
			k.subject = at.op.Var
		}
		if found[k] == nil {
			found[k] = &Site{Site: report.Site{Elem: elem}, ElemType: at.elemOf(at.op), rate: rate,
				ByOp: map[*sliceindex.Op]ladder.Blocks{}, lines: map[report.Place]report.Line{},
				callers: map[report.Place]caller{}}
			r.Sites = append(r.Sites, found[k])
		}
		found[k].Elem.Name = min(found[k].Elem.Name, elem.Name) // whatever order the samples are in
		found[k].add(at, c)
	}
	for _, s := range r.Sites {
		s.describe(r, others)
	}
	slices.SortFunc(r.Sites, func(a, b *Site) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), comparePlaces(a.Place, b.Place),
			cmp.Compare(a.Elem.Name+a.Variable+string(a.Via), b.Elem.Name+b.Variable+string(b.Via)))
	})
}

func comparePlaces(a, b report.Place) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) }

func (s *Site) add(at *spot, c *charger) {
	s.usage, s.ByOp[at.op] = s.join(at.usage), s.ByOp[at.op].Join(at.Blocks)
	place := c.place(at.frame)
	s.lines[place] = report.Line{Place: place, Cost: s.lines[place].Plus(at.Blocks.Total()),
		Code: c.files[at.frame.File].Code(place.Line)}
	for frame, u := range at.callers {
		if frame != nil {
			from := c.place(frame)
			s.callers[from] = caller{from, c.files[frame.File].FunctionName(frame.Line), s.callers[from].join(u)}
		}
	}
	if at.op.Via == report.Call {
		name := path.Base(at.called.Package()) + "." + strings.NewReplacer("(*", "", ")", "").Replace(at.called.Name())
		s.Callee = min(cmp.Or(s.Callee, name), name) // whatever order the samples are in
	}
}

const linesAround = 4

func (s *Site) describe(r *Reading, others Lines) {
	s.Op = slices.MinFunc(slices.Collect(maps.Keys(s.ByOp)), func(a, b *sliceindex.Op) int {
		return cmp.Or(cmp.Compare(s.ByOp[b].Total().Bytes, s.ByOp[a].Total().Bytes),
			comparePlaces(a.Place(), b.Place()))
	})
	f := s.Op.File
	s.Place, s.Function, s.Variable, s.Via = s.Op.Place(), f.FunctionName(s.Op.Line), s.Op.Name(), s.Op.Via
	if s.Callee == "io.ReadAll" || s.Callee == "ioutil.ReadAll" {
		s.Via = report.ReadAll
	}
	s.Cost, s.InUse, s.Sampled = s.Blocks.Total(), s.inUse, s.Blocks.Sampled(s.rate)
	s.Share = float64(s.Bytes) / float64(r.Total.Bytes)
	s.Excerpt.First = max(s.Line-linesAround, 1)
	s.Excerpt.Lines = f.Lines(s.Excerpt.First, s.Line+linesAround)
	for place, line := range s.lines {
		if s.Via.Grows() {
			line.Other = others[place]
		}
		s.Lines = append(s.Lines, line)
	}
	slices.SortFunc(s.Lines, func(a, b report.Line) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), comparePlaces(a.Place, b.Place))
	})
	s.Read.Rules = ladder.Rules{Target: r.Target, Elem: s.Elem, Via: s.Via}
	s.take(s.infer(s.Blocks))
	s.splitByCaller()
}

// split divides the whole profile among the kinds.
func (r *Reading) split(c *charger, p *heap.Profile) {
	byVia := c.atNoSite
	delete(byVia, report.NotSlices)
	for _, s := range r.Sites {
		byVia[s.Via] = byVia[s.Via].join(s.usage)
	}
	rest := report.Kind{Via: report.NotSlices, Cost: r.Total, InUse: p.InUse()}
	for via, u := range byVia {
		r.Kinds = append(r.Kinds, report.Kind{Via: via, Cost: u.Blocks.Total(), InUse: u.inUse})
		rest.Cost, rest.InUse = rest.Minus(u.Blocks.Total()), rest.InUse.Minus(u.inUse)
	}
	slices.SortFunc(r.Kinds, func(a, b report.Kind) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Via, b.Via))
	})
	r.Kinds = append(r.Kinds, rest)
}
