package blame

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// findings gathers the proofs, by site.
type findings []*finding

// finding is a [Finding] in the making, with the first proof that led to it.
type finding struct {
	facts Finding
	site  *cure.Site
	proof proof
	test  *suspect
}

func (fs findings) sites() []*cure.Site {
	return xslices.Map(fs, func(f *finding) *cure.Site { return f.site })
}

// proven leaves out the notes.
func (fs findings) proven() findings {
	return xslices.Filter(fs, func(f *finding) bool { return f.proof.excuse == "" })
}

// groups returns the sites of each proof.
func (fs findings) groups() [][]*cure.Site {
	return xslices.Map(fs, func(f *finding) []*cure.Site { return f.proof.sites })
}

func (fs *findings) add(t *suspect) {
	for _, p := range t.proofs {
		for _, site := range p.sites {
			i := slices.Index(fs.sites(), site)
			if i < 0 {
				i, *fs = len(*fs), append(*fs, newFinding(site, p, t))
			}
			if f := (*fs)[i]; f.test.latent == t.latent && f.proof.stress.freedom == p.stress.freedom { // other evidence would need other words
				f.facts.Tests = xslices.Union(f.facts.Tests, []Test{t.describe(p.test)})
				f.facts.With = xslices.Union(f.facts.With, places(xslices.Without(p.sites, []*cure.Site{site})))
			}
		}
	}
}

func newFinding(site *cure.Site, p proof, t *suspect) *finding {
	f := Finding{Site: describe(site), Latent: t.latent, Rounds: p.rounds, Outdated: p.outdated, Excuse: p.excuse}
	for _, other := range p.also {
		f.Also = append(f.Also, describe(other))
	}
	if t.repeats > 0 && p.excuse == "" {
		f.Failures, f.Odds = p.failures, 1<<enoughFailures
	}
	if p.stress.freedom != nil {
		f.Freedom, f.Entry = p.stress.freedom.Name, cmp.Or(declaredName(p.seen.Entry), t.suite.runner.Doors.All[p.seen.Door].Func)
		f.Array = readArray(p.seen.Picture)
	} else if t.latent {
		f.Spare = places(p.stress.Switches.Spare)
	}
	return &finding{f, site, p, t}
}

var decoration = regexp.MustCompile(`^(.*/)?[^.]*\.|\[\.\.\.\]|[(*)]|(\.(func|deferwrap|gowrap)?\d+|-range\d+|-fm)+$`)

// declaredName turns the runtime's "example.com/a.(*T).M.func1" into "T.M".
func declaredName(function string) string { return decoration.ReplaceAllString(function, "") }

func readArray(picture json.RawMessage) (a *Array) {
	_ = json.Unmarshal(picture, &a) // there may be none
	return a
}

// takePictures runs the test of each finding that has no picture yet, with its site tracked.
func (fs findings) takePictures(ctx context.Context) error {
	wanted := findings(xslices.Filter(fs.proven(), func(f *finding) bool { return f.facts.Array == nil }))
	for _, f := range wanted {
		t, l := f.test, f.proof.stress.Launch
		t.suite.report(Drawing, t.name)
		l.Level, l.Tracked, l.Caller.Track = trial.Watched, wanted.sites(), f.site
		l.Switches.Cured = xslices.Without(f.proof.sites, []*cure.Site{f.site}) // or the test might not get this far
		for i := 0; i < 2+t.repeats && f.facts.Array == nil; i++ {
			for _, seen := range t.run(ctx, l).Seen {
				if seen.Freedom == caller.Witness {
					f.facts.Array = readArray(seen.Picture)
				}
			}
			l.Switches.Spare = t.suite.runner.Sites // a slice that is watched gets no stack buffer, and so has less room
		}
		if t.err != nil && !trial.IsUnbuilt(t.err) { // a finding stands without its picture
			return t.err
		}
	}
	return nil
}

// report puts first the bugs that fail a test as written.
func (fs findings) report(r *Result) {
	root := fs.root(r.Root)
	if up, err := filepath.Rel(r.Root, root); err == nil && up != "." {
		r.DiffDir = filepath.ToSlash(up)
	}
	latent := map[bool]int{true: 1}
	slices.SortStableFunc(fs, func(a, b *finding) int {
		return cmp.Or(latent[a.facts.Latent]-latent[b.facts.Latent], strings.Compare(a.facts.File, b.facts.File), a.facts.Line-b.facts.Line)
	})
	for _, f := range fs {
		if f.facts.Diff = edit.Diff(root, f.site.Edit()); f.facts.Excuse == "" {
			r.Findings = append(r.Findings, f.facts)
		} else {
			r.Notes = append(r.Notes, f.facts)
		}
	}
}

// root is the folder in which all the diffs apply.
func (fs findings) root(module string) string {
	return edit.Root(module, xslices.Map(fs, func(f *finding) *load.File { return f.site.File })...)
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
