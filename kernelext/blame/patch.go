package blame

import (
	"cmp"
	"context"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// patch tests all the cures together, in every package. If that fails, it takes them in one at a time.
func patch(ctx context.Context, root string, suites []*suite, found findings) (*Patch, error) {
	wanted := findings(xslices.Filter(found.proven(), func(f *finding) bool { return f.unfitForPatch() == "" }))
	kept := wanted
	p, err := tryTogether(ctx, suites, kept)
	if p == nil {
		kept, p = nil, &Patch{}
		for _, group := range xslices.GroupBy(wanted, func(f *finding) string { return trial.Key(f.proof.sites) }) {
			var larger *Patch
			if err == nil {
				larger, err = tryTogether(ctx, suites, slices.Concat(kept, group))
			}
			if larger != nil {
				kept, p = slices.Concat(kept, group), larger
			}
		}
	}
	if err != nil {
		return nil, err
	}
	p.Diff = edit.Diff(found.root(root), cure.Edits(kept.sites()...)...)
	p.Cures = len(kept)
	for _, f := range xslices.Without(found.proven(), kept) {
		p.LeftOut = append(p.LeftOut, LeftOut{f.facts.Place, cmp.Or(f.unfitForPatch(), "conflict")})
	}
	return p, nil
}

// unfitForPatch returns the [LeftOut.Reason] that no test can overrule, if there is one.
func (f *finding) unfitForPatch() string {
	kind := f.site.Kind
	hidesWrite := kind == cure.InPlace || kind == cure.Written || kind == cure.Passed ||
		f.facts.Freedom == "argument" && kind != cure.Stored
	switch {
	case edit.IsDownloaded(f.site.File):
		return "downloaded"
	case hidesWrite && f.facts.Latent:
		return "hides-write"
	}
	return ""
}

// tryTogether returns nil if some cures break a test, or leave one failing that they cured alone.
func tryTogether(ctx context.Context, suites []*suite, some findings) (*Patch, error) {
	p, diffs := &Patch{}, some.sites()
	for i := 0; i < len(suites) && len(some) > 0; i++ {
		s := suites[i]
		s.report(Patching, "")
		broken, err := s.broken(ctx, diffs)
		if err != nil {
			return nil, err
		}
		var cured []string
		for _, f := range some {
			broken, p.Outdated = xslices.Without(broken, f.proof.outdated), xslices.Union(p.Outdated, f.proof.outdated)
			for _, test := range f.facts.Tests {
				if !f.facts.Latent && test.Package == s.pkg.PkgPath && len(xslices.Without(f.facts.With, places(diffs))) == 0 {
					cured = xslices.Union(cured, []string{test.Name})
				}
			}
		}
		tests := xslices.Union(xslices.Map(cured, run.TopLevel), s.passing)
		err = s.sweep(ctx, trial.Launch{Version: trial.Version{Diffs: diffs}}, tests, func(o *trial.Outcome) {
			cured = slices.DeleteFunc(cured, func(name string) bool { return o.Endings[name] == run.Passed })
			p.Passed += len(o.Tests(func(e run.Ending) bool { return e == run.Passed }))
		})
		if err != nil || len(broken)+len(cured) > 0 {
			return nil, err
		}
	}
	return p, nil
}
