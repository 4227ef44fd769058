// Package sites joins a heap profile with the source: it charges growth to the
// module's lines, and gathers the lines that grow one variable into a site.
package sites

import (
	"cmp"
	"errors"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// ErrForeign is the error for a profile that has nothing of the module.
var ErrForeign = errors.New("no function of these packages is in the profile")

// Reading is a profile in terms of the source.
type Reading struct {
	Target  sim.Target
	Total   report.Cost
	Sites   []*Site // the most bytes first
	Notices []report.Notice
	Lines   Lines
}

// Site is a site with what advice needs to know of it.
type Site struct {
	report.Site
	Var     *sliceindex.Variable
	Seen    []*sliceindex.Write // those that allocated, the most first
	ByWrite map[*sliceindex.Write]ladder.Blocks
	Read    ladder.Ladder

	blocks  ladder.Blocks
	callers map[caller]ladder.Blocks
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
func Read(p *heap.Profile, x *sliceindex.Index, t sim.Target, trust Trust) (*Reading, error) {
	c := charge(p, x)
	r := &Reading{Target: t, Total: p.Total(), Lines: c.lines()}
	if trust == Certain {
		clear(c.stale)
	} else {
		if !c.inside {
			return nil, ErrForeign
		}
		c.rejectMoved()
	}
	if r.Notices = c.notices(); trust != Certain {
		r.doubt(c.likeliest(named(p, t)), trust)
	}
	r.gather(c, p.Rate)
	return r, nil
}

func (r *Reading) doubt(likely sim.Target, trust Trust) {
	if likely == r.Target {
		return
	}
	r.Notices = append(r.Notices, report.Notice{Kind: report.OtherTarget, Assumed: new(r.Target), Likely: &likely})
	if trust == Assumed {
		r.Target = likely
	}
}

func (r *Reading) gather(c *charger, rate int64) {
	type key struct {
		v    *sliceindex.Variable
		elem sim.Elem
	}
	found := map[key]*Site{}
	for _, at := range c.growing(r.Target) {
		rules := at.rules(r.Target)
		k := key{at.write.Var, sim.Elem{Size: rules.Elem.Size, Pointers: rules.Elem.Pointers}}
		if found[k] == nil {
			found[k] = &Site{Var: k.v, ByWrite: map[*sliceindex.Write]ladder.Blocks{}, blocks: ladder.Blocks{}, callers: map[caller]ladder.Blocks{}}
			found[k].Elem = rules.Elem
			r.Sites = append(r.Sites, found[k])
		}
		found[k].Elem.Name = min(found[k].Elem.Name, rules.Elem.Name) // whatever order the samples are in
		found[k].add(at, c)
	}
	grown := map[report.Place]report.Cost{}
	for _, s := range r.Sites {
		s.describe(r, rate)
		for _, l := range s.Lines {
			grown[l.Place] = grown[l.Place].Plus(l.Cost)
		}
	}
	for _, s := range r.Sites {
		for i, l := range s.Lines {
			s.Lines[i].Other = r.Lines[l.Place].Total().Minus(grown[l.Place])
		}
	}
	slices.SortFunc(r.Sites, func(a, b *Site) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), comparePlaces(a.Place, b.Place), cmp.Compare(a.Elem.Name, b.Elem.Name))
	})
}

func comparePlaces(a, b report.Place) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) }

func (s *Site) add(at *spot, c *charger) {
	s.blocks.Join(at.blocks)
	if s.ByWrite[at.write] == nil {
		s.ByWrite[at.write] = ladder.Blocks{}
	}
	s.ByWrite[at.write].Join(at.blocks)
	for frame, blocks := range at.callers {
		var from caller
		if frame != nil {
			from = callerAt(c.files[frame.File], frame.Line)
		}
		if s.callers[from] == nil {
			s.callers[from] = ladder.Blocks{}
		}
		s.callers[from].Join(blocks)
	}
}

func callerAt(f *sliceindex.File, line int) caller {
	return caller{report.Place{File: f.Rel, Line: line}, functionAt(f, line)}
}

func functionAt(f *sliceindex.File, line int) string {
	fn := f.Function(line)
	switch {
	case fn == nil:
		return "init"
	case fn.Recv == nil || len(fn.Recv.List) == 0:
		return fn.Name.Name
	}
	receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(fn.Recv.List[0].Type), "*"), "[")
	return receiver + "." + fn.Name.Name
}

const linesAround = 4

func (s *Site) describe(r *Reading, rate int64) {
	s.Seen = slices.SortedFunc(maps.Keys(s.ByWrite), func(a, b *sliceindex.Write) int {
		return cmp.Or(cmp.Compare(s.ByWrite[b].Total().Bytes, s.ByWrite[a].Total().Bytes), comparePlaces(a.Place(), b.Place()))
	})
	w := s.Seen[0]
	s.Place, s.Cost, s.Via, s.Variable = w.Place(), s.blocks.Total(), w.Via, types.ExprString(w.Target)
	s.Function, s.Share = functionAt(w.File, s.Line), float64(s.Bytes)/float64(r.Total.Bytes)
	s.Excerpt.First = max(s.Line-linesAround, 1)
	s.Excerpt.Lines = w.File.Lines(s.Excerpt.First, s.Line+linesAround)
	for _, w := range s.Seen {
		if i := slices.IndexFunc(s.Lines, func(l report.Line) bool { return l.Place == w.Place() }); i >= 0 {
			s.Lines[i].Cost = s.Lines[i].Plus(s.ByWrite[w].Total())
			continue
		}
		code := strings.Join(w.File.Lines(w.Place().Line, w.Place().Line), "")
		s.Lines = append(s.Lines, report.Line{Place: w.Place(), Cost: s.ByWrite[w].Total(), Code: strings.TrimSpace(code)})
	}
	if rate > 1 {
		s.Sampled = s.blocks.Sampled(rate)
	}
	s.Read.Rules, s.Read.Known = ladder.Rules{Target: r.Target, Elem: s.Elem, Via: s.Via}, known(s.Var, s.Seen)
	if s.Read.Known.Rate = rate; s.Elem.Size == 0 {
		s.Read.Known.Unread = report.UnknownElem
	}
	s.Read.Known.Made = map[int64]int64{}
	for _, o := range s.Var.Origins {
		if o.Start == sliceindex.Fixed {
			s.Read.Known.Made[o.Cap] += r.Lines.Making(o, s.Read.Rules).Allocations
		}
	}
	s.Recount(0, nil)
	s.splitByCaller()
}
