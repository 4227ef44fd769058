// Package sites joins a heap profile with the source: it charges slices and strings
// to the module's lines, and gathers those that grow one variable into a site.
package sites

import (
	"cmp"
	"go/types"
	"maps"
	"path"
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// Reading is a profile in terms of the source. Its report has no sites until [Reading.ListSites].
type Reading struct {
	report.Report
	Profile *heap.Profile
	Found   []*Site // the most bytes first
	Foreign bool    // the profile has nothing of the module
}

// Site is a site with what advice needs to know of it.
type Site struct {
	report.Site
	usage
	Op       *sliceindex.Op // the one that allocates most
	ByOp     usageBy[*sliceindex.Op]
	ElemType types.Type
	Regrows  bool // a slice may take more than one of its blocks
	Read     ladder.Ladder
	// ByCaller has the ladder of each of the Callers.
	ByCaller []ladder.Ladder

	lines, callers byLine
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
func Read(p *heap.Profile, x sliceindex.Index, t sim.Target, trust Trust) *Reading {
	if trust != Certain {
		undoLineDirectives(p, x)
	}
	c := charge(p, x)
	r := &Reading{Profile: p, Foreign: len(c.lines) == 0, Report: report.Report{Source: sim.Measured, Target: t,
		Rate: p.Rate, Total: p.Total(), InUse: p.InUse(), Notices: []report.Notice{}}}
	var leftOut stale
	if trust != Certain {
		leftOut = c.staleFunctions()
		r.Notices = append(r.Notices, leftOut.notices()...)
		if likely := c.likeliest(t); likely != t {
			r.Notices = append(r.Notices, report.Notice{Kind: report.OtherTarget, Assumed: &t, Likely: &likely})
			if trust == Assumed {
				r.Target = likely
			}
		}
	}
	c.assign(r.Target)
	r.gather(c, leftOut)
	r.split(c.atNoSite)
	return r
}

// ListSites copies the sites, as they now are, into the report.
func (r *Reading) ListSites() {
	r.Sites = xslices.Map(r.Found, func(s *Site) report.Site { return s.Site })
}

// gather makes a site of each variable that grows, and of each other op, for each size of element.
func (r *Reading) gather(c *charger, leftOut stale) {
	type key struct {
		subject  any
		size     int64
		pointers bool
	}
	found, others := map[key]*Site{}, byLine{}
	for _, at := range c.spots {
		if at.called == nil && (at.op == nil || at.op.Via != report.Append) {
			others.join(at.Line, at.usage)
		}
		if slices.Contains(leftOut[at.Rel], at.frame.Name) {
			c.atNoSite.join(report.Outside, at.usage)
			continue
		}
		if at.op == nil || at.frame.Line == 0 {
			continue
		}
		elem := at.rules(at.op, r.Target).Elem
		k := key{at.op, elem.Size, elem.Pointers}
		if at.op.Via.Grows() {
			k.subject = at.op.Var
		}
		s := found[k]
		if s == nil {
			s = &Site{Site: report.Site{Elem: elem}, ElemType: at.elemOf(at.op),
				ByOp: usageBy[*sliceindex.Op]{}, lines: byLine{}, callers: byLine{}}
			found[k], r.Found = s, append(r.Found, s)
		}
		s.Elem.Name = min(s.Elem.Name, elem.Name) // whatever order the samples are in
		s.add(at)
	}
	for _, s := range r.Found {
		s.describe(r, others)
	}
	slices.SortFunc(r.Found, func(a, b *Site) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), comparePlaces(a.Place, b.Place),
			cmp.Compare(a.Elem.Name+a.Variable+string(a.Via), b.Elem.Name+b.Variable+string(b.Via)))
	})
}

func (s *Site) add(at *spot) {
	s.usage, s.Regrows = s.join(at.usage), s.Regrows || at.op.Via.Grows() && !at.op.Copies
	s.ByOp.join(at.op, at.usage)
	s.lines.join(at.Line, at.usage)
	for line, u := range at.callers {
		s.callers.join(line, u)
	}
	if at.op.Via == report.Call {
		name := path.Base(at.called.Package) + "." + plainName(at.called)
		s.Callee = min(cmp.Or(s.Callee, name), name) // whatever order the samples are in
	}
}

const linesAround = 4

func (s *Site) describe(r *Reading, others byLine) {
	s.Op = slices.MinFunc(slices.Collect(maps.Keys(s.ByOp)), func(a, b *sliceindex.Op) int {
		return cmp.Or(cmp.Compare(s.ByOp[b].Total().Bytes, s.ByOp[a].Total().Bytes), comparePlaces(a.Place, b.Place))
	})
	s.Place, s.Function, s.Variable, s.Via = s.Op.Place, s.Op.FunctionName, s.Op.Name(), s.Op.Via
	if s.Callee == "io.ReadAll" || s.Callee == "ioutil.ReadAll" {
		s.Via = report.ReadAll
	}
	s.Cost, s.InUse, s.Sampled = s.Total(), s.inUse, s.Blocks.Sampled(r.Rate)
	s.Share, s.Excerpt = float64(s.Bytes)/float64(r.Total.Bytes), s.Op.Excerpt(linesAround)
	for _, line := range costliestFirst(s.lines) {
		part := report.Line{Place: line.Place, Cost: s.lines[line].Total(), Code: line.Code()}
		if s.Via.Grows() {
			part.Other = others[line].Total()
		}
		s.Lines = append(s.Lines, part)
	}
	s.Read.Rules = ladder.Rules{Target: r.Target, Elem: s.Elem, Via: s.Via, Rate: r.Rate}
	s.take(s.infer(s.Blocks))
	s.splitByCaller()
}

// split divides the whole profile among the kinds, given those that have no sites.
func (r *Reading) split(byVia usageBy[report.Via]) {
	delete(byVia, report.NotSlices)
	for _, s := range r.Found {
		byVia.join(s.Via, s.usage)
	}
	rest := report.Kind{Via: report.NotSlices, Cost: r.Total, InUse: r.InUse}
	for via, u := range byVia {
		r.Kinds = append(r.Kinds, report.Kind{Via: via, Cost: u.Total(), InUse: u.inUse})
		rest.Cost, rest.InUse = rest.Minus(u.Total()), rest.InUse.Minus(u.inUse)
	}
	slices.SortFunc(r.Kinds, func(a, b report.Kind) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Via, b.Via))
	})
	r.Kinds = append(r.Kinds, rest)
}
