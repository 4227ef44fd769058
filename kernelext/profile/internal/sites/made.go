package sites

import (
	"cmp"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// gatherMade makes a site of each expression that allocates a slice or a string and does not grow one.
func (r *Reading) gatherMade(c *charger, rate int64) {
	type key struct {
		making *sliceindex.Making
		size   int64
	}
	found := map[key]*Site{}
	rest := slices.DeleteFunc(slices.Clone(c.spots), func(s *spot) bool { return s.grows || c.isStale(s.frame) || s.frame.Line == 0 })
	for _, rivals := range xslices.GroupBy(rest, (*spot).copyOf) {
		for i, m := range assign(rivals, r.Target) {
			if m == nil {
				continue
			}
			elem := m.File.Layout(rivals[i].elemOf(m), r.Target.Arch)
			k := key{m, elem.Size}
			if found[k] == nil {
				found[k] = &Site{Making: m, Site: report.Site{Place: rivals[i].place(), Via: m.Via, Variable: m.Name(), Elem: elem}}
				r.Made = append(r.Made, found[k])
			}
			if found[k].add(rivals[i], c); m.Via == report.Call {
				found[k].called(rivals[i].called)
			}
		}
	}
	for _, s := range r.Made {
		s.describeMade(r, rate)
	}
	slices.SortFunc(r.Made, mostBytesFirst)
}

func (s *spot) elemOf(m *sliceindex.Making) types.Type {
	if s.elem != nil && s.write == nil && m.Elem == s.file.GenericElem(s.frame.Line) {
		return s.elem
	}
	return m.Elem
}

func (s *Site) called(f *heap.Frame) {
	name := path.Base(f.Package()) + "." + strings.NewReplacer("(*", "", ")", "").Replace(f.Name())
	if s.Callee == "" || name < s.Callee { // whatever order the samples are in
		s.Callee = name
	}
	if f.Function == "io.ReadAll" || f.Function == "io/ioutil.ReadAll" {
		s.Via = report.ReadAll
	}
}

func (s *Site) describeMade(r *Reading, rate int64) {
	f := s.Making.File
	s.locate(f, s.Line, r.Total, rate)
	s.Lines = []report.Line{{Place: s.Place, Cost: s.Cost, Code: f.Code(s.Line)}}
	s.Advice = report.Advice{Source: sim.Simulated, Action: report.Leave, Reason: report.NoRegrowth, Before: s.Cost, Predicted: s.Cost}
	s.Read.Rules, s.Read.Known = ladder.Rules{Target: r.Target, Elem: s.Elem, Via: s.Via}, ladder.Known{Once: true, Rate: rate}
	switch {
	case s.Making.Via == report.Call:
		s.Read.Known.Unread, s.Advice.Reason = report.NotSeen, report.InLibrary
	case s.Making.Accumulates():
		s.Read.Known.Unread, s.Advice.Reason = report.NotSeen, report.Accumulates
	case s.Elem.Size == 0:
		s.Read.Known.Unread = report.UnknownElem
	}
	s.Recount(0, nil)
	s.splitByCaller()
}

// split divides the whole profile among the kinds.
func (r *Reading) split(c *charger, p *heap.Profile) {
	kinds := map[report.Via]report.Kind{}
	rest := report.Kind{Via: report.NotSlices, Cost: r.Total, InUse: p.InUse()}
	add := func(via report.Via, u usage) {
		if cost := u.blocks.Total(); cost.Allocations > 0 {
			kinds[via] = report.Kind{Via: via, Cost: kinds[via].Plus(cost), InUse: kinds[via].InUse.Plus(u.inUse)}
			rest.Cost, rest.InUse = rest.Minus(cost), rest.InUse.Minus(u.inUse)
		}
	}
	for _, s := range slices.Concat(r.Sites, r.Made) {
		add(s.Via, s.usage)
	}
	for _, s := range c.spots {
		if c.isStale(s.frame) {
			add(report.Outside, s.usage)
		}
	}
	delete(c.atNoSite, report.NotSlices)
	for via, u := range c.atNoSite {
		add(via, u)
	}
	r.Kinds = append(slices.SortedFunc(maps.Values(kinds), func(a, b report.Kind) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Via, b.Via))
	}), rest)
}
