package blame

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// patch tests all the fixes together, in every package. If that fails, it takes them in one at a time.
func (s *session) patch(proven findings) *Patch {
	wanted := findings(xslices.Filter(proven, func(f *finding) bool { return f.unfitForPatch() == "" }))
	kept, p := wanted, s.tryTogether(wanted)
	if p == nil {
		kept, p = nil, &Patch{}
		for _, group := range xslices.GroupBy(wanted, func(f *finding) string { return trial.Key(f.fixes) }) {
			if larger := s.tryTogether(slices.Concat(kept, group)); larger != nil {
				kept, p = append(kept, group...), larger
			}
		}
	}
	if s.err() != nil {
		return nil
	}
	p.Cures, p.Diff = len(kept), edit.Diff(proven.root(s.Module.Root), cure.Edits(kept.sites()...)...)
	for _, f := range xslices.Without(proven, kept) {
		p.LeftOut = append(p.LeftOut, LeftOut{describe(f.sites[0]).Place, cmp.Or(f.unfitForPatch(), "conflict")})
	}
	return p
}

// unfitForPatch returns the [LeftOut.Reason] that no test can overrule, if there is one.
func (f *finding) unfitForPatch() string {
	hidesWrite := f.Freedom == caller.Argument && !f.event.Later ||
		slices.ContainsFunc(f.sites, func(s *cure.Site) bool {
			return s.Kind == cure.InPlace || s.Kind == cure.Written || s.Kind == cure.Passed
		})
	switch {
	case f.sites[0].File.Downloaded:
		return "downloaded"
	case hidesWrite && f.Latent:
		return "hides-write"
	case f.Freedom == caller.Range && f.suspect.Points.All[f.event.Point].UsesIndex():
		return "uses-index"
	}
	return ""
}

// tryTogether returns nil if some fixes break a test, or leave one failing that they fixed alone.
func (s *session) tryTogether(some findings) *Patch {
	p, diffs := &Patch{}, some.sites()
	for i := 0; i < len(s.suites) && len(some) > 0; i++ {
		v := s.suites[i]
		v.report(Patching, "")
		var fixed []string
		for _, f := range some {
			p.Outdated = xslices.Union(p.Outdated, f.Outdated)
			for _, test := range f.Tests {
				if !f.Latent && test.Package == v.pkg.PkgPath && len(xslices.Without(f.With, places(diffs))) == 0 {
					fixed = append(fixed, test.Name)
				}
			}
		}
		outcomes := v.rerun(withDiffs(diffs), append(xslices.Map(fixed, run.TopLevel), v.passing...))
		for _, o := range outcomes {
			fixed = slices.DeleteFunc(fixed, func(name string) bool { return o.Endings[name] == run.Passed })
		}
		if p.Passed += len(testsThat(passed, outcomes)); len(fixed)+len(
			xslices.Without(v.broken(diffs), p.Outdated),
		) > 0 {
			return nil
		}
	}
	return p
}
