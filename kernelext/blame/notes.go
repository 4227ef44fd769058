package blame

import (
	"cmp"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// likeliestSite returns the site of a harm's slice in the function at which it was seen, or nil. It takes no run.
func (t *suspect) likeliestSite() *cure.Site {
	point := t.Points.All[t.harm.Point]
	return cmp.Or(bySuspicion(xslices.Filter(t.Sites, func(s *cure.Site) bool {
		writes := s.Kind == cure.Append || s.Kind == cure.InPlace || s.Kind == cure.Written
		return syntax.Within(point.Node, s.Expr.Pos()) && writes && strings.HasPrefix(s.Slice(), t.harm.Slice)
	}))...)
}

// note tells of a harm that led to no proof, unless its function is not to be tried.
func (t *suspect) note() []Finding {
	point := t.Points.All[t.harm.Point]
	f, line := point.File, point.File.Line(point.Node.Pos())
	if !t.holds(f.File, point.Node) {
		return nil
	}
	code := strings.TrimSpace(strings.Split(string(f.Source), "\n")[line-1])
	note := Finding{
		Site: Site{
			Place: Place{f.Name, line, f.FullName(point.Node), code},
			Slice: cmp.Or(t.harm.Slice, "its result"),
		},
		Latent:  true,
		Freedom: t.harm.Freedom,
		Tests:   []Test{t.describe(t.name)},
		Excuse:  cmp.Or(t.harm.Excuse, "unproven"),
	}
	if site := t.likeliestSite(); site != nil {
		note.Site = describe(site)
	}
	return []Finding{note}
}
