package blame

import (
	"context"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// patch tests all the cures together, in every package. If that fails, it takes them in one at a time.
func patch(ctx context.Context, suites []*suite, found findings) (*Patch, error) {
	proven := found.proven()
	wanted := findings(xslices.Filter(proven, func(f *finding) bool { return !edit.IsDownloaded(f.site.File) }))
	if len(wanted) == 0 {
		return &Patch{LeftOut: places(proven.sites())}, nil
	}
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
	p.Diff = edit.Diff(found.root(suites[0].runner.Module.Root), cure.Edits(kept.sites()...)...)
	p.Cures, p.LeftOut = len(kept), places(xslices.Without(proven.sites(), kept.sites()))
	return p, nil
}

// tryTogether returns nil if some cures break a test, or leave one failing that they cured alone.
func tryTogether(ctx context.Context, suites []*suite, some findings) (*Patch, error) {
	p, diffs := &Patch{}, some.sites()
	for _, s := range suites {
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
