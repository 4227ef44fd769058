package blame

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/slicelab/slicelab/internal/bug/cure"
)

// culprit is a finding with the sites behind it.
type culprit struct {
	Finding
	site  *cure.Site
	group []*cure.Site // site, and those that must be cured with it
}

// accuse records that curing a group of sites makes the test pass.
func (t *suspect) accuse(group []*cure.Site, alternatives func() []*cure.Site) {
	for _, site := range group {
		i := slices.IndexFunc(t.culprits, func(c *culprit) bool { return c.site == site })
		if i < 0 {
			i, t.culprits = len(t.culprits), append(t.culprits, &culprit{t.finding(site, alternatives()), site, group})
		}
		if c := t.culprits[i]; c.Latent == t.latent { // a bug that fails a test as written is not latent
			c.Tests, c.With = append(c.Tests, t.describe()), union(c.With, places(without(group, []*cure.Site{site})))
		}
	}
}

func (t *suspect) finding(site *cure.Site, others []*cure.Site) Finding {
	f := Finding{Site: describe(site), Diff: diff(site), Latent: t.latent, Rounds: rounds}
	if t.latent {
		f.Spare = places(t.spare)
	}
	for _, other := range others {
		f.Also = append(f.Also, describe(other))
	}
	return f
}

// isExplained reports whether a finding covers a subtest, or a test above it.
func (s *suite) isExplained(name string) bool {
	return slices.ContainsFunc(s.culprits, func(c *culprit) bool {
		return slices.ContainsFunc(c.Tests, func(t Test) bool { return t.Package == s.path && strings.HasPrefix(name+"/", t.Name+"/") })
	})
}

func describe(site *cure.Site) Site {
	written, cured := site.Lines()
	return Site{Place{site.File.Name, site.Line, site.Func, written}, string(site.Kind), site.Slice(), cured}
}

func places(sites []*cure.Site) (all []Place) {
	for _, site := range sites {
		all = append(all, describe(site).Place)
	}
	return all
}

func diff(site *cure.Site) string {
	file := site.File
	return udiff.Unified("a/"+file.Name, "b/"+file.Name, string(file.Source), string(cure.Cured(site)[file.Path]))
}
