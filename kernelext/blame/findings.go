package blame

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// findings gathers the proofs, by line.
type findings []*finding

// finding is a [Finding] in the making, with the first proof that led to it.
type finding struct {
	proof
	sites   []*cure.Site // on its line
	suspect *suspect
}

func (fs findings) sites() (all []*cure.Site) {
	for _, f := range fs {
		all = append(all, f.sites...)
	}
	return all
}

// proven leaves out the notes.
func (fs findings) proven() findings {
	return xslices.Filter(fs, func(f *finding) bool { return f.Excuse == "" })
}

func (fs *findings) add(t *suspect) {
	for _, p := range t.proofs {
		for _, site := range p.fixes {
			i := slices.IndexFunc(*fs,
				func(f *finding) bool { return onLineOf(site)(f.sites[0]) && f.Excuse == p.Excuse })
			if i < 0 {
				i, *fs = len(*fs), append(*fs, newFinding(site, p, t))
			}
			f := (*fs)[i]
			// Other evidence would need other words.
			if f.addSite(site); f.Latent == p.Latent && freedomOf(f.stress) == freedomOf(p.stress) {
				f.Tests = xslices.Union(f.Tests, []Test{t.describe(p.test)})
				f.With = xslices.Union(f.With, places(slices.DeleteFunc(slices.Clone(p.fixes), onLineOf(site))))
			}
		}
	}
}

// addSite takes in another fix on the finding's line. A piece that is cloned needs no clip.
func (f *finding) addSite(site *cure.Site) {
	i := slices.IndexFunc(f.sites, func(s *cure.Site) bool { return s.Slice() == site.Slice() && s.Expr == site.Expr })
	if i < 0 {
		f.sites = append(f.sites, site)
	} else if f.sites[i].Kind == cure.Piece {
		f.sites[i] = site
	}
}

func newFinding(site *cure.Site, p proof, t *suspect) *finding {
	if e := p.event; e != nil {
		point := t.Points.All[e.Point]
		if p.Freedom, p.Entry = e.Freedom, point.File.FullName(point.Node); !syntax.IsFunc(point.Node) {
			p.Entry = cmp.Or(decoration.ReplaceAllString(e.Entry, ""), p.Entry)
		}
		p.Array = readArray(e.Picture, p.stress)
	} else if p.Latent {
		p.Spare = places(p.stress.Switches.Spare)
	}
	return &finding{p, []*cure.Site{site}, t}
}

// decoration is what the runtime adds to "T.M" in "example.com/a.(*T).M.func1".
var decoration = regexp.MustCompile(`^(.*/)?[^.]*\.|\[\.\.\.\]|[(*)]|(\.(func|deferwrap|gowrap)?\d+|-range\d+|-fm)+$`)

// report puts first the bugs that fail a test as written. A line gets one finding, or else one note.
func (fs findings) report(r *Result) {
	root := fs.root(r.Root)
	if up, err := filepath.Rel(r.Root, root); err == nil && up != "." {
		r.DiffDir = filepath.ToSlash(up)
	}
	var all []Finding
	for _, f := range fs {
		f.Site, f.Diff = describe(f.sites[0], f.sites[1:]...), edit.Diff(root, cure.Edits(f.sites...)...)
		all = append(all, f.Finding)
	}
	all, r.Notes = append(all, r.Notes...), nil
	later := map[bool]int{true: 1}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(later[a.Excuse != ""]-later[b.Excuse != ""], later[a.Latent]-later[b.Latent],
			strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	for _, onLine := range xslices.GroupBy(all, func(f Finding) string { return fmt.Sprint(f.File, ":", f.Line) }) {
		if f := onLine[0]; f.Excuse == "" {
			r.Findings = append(r.Findings, f)
		} else {
			r.Notes = append(r.Notes, f)
		}
	}
}

// root returns the folder in which all the diffs apply: dir, or one above it.
func (fs findings) root(dir string) string {
	for _, site := range fs.sites() {
		dir = edit.Root(dir, site.File)
	}
	return dir
}

func describe(site *cure.Site, onItsLine ...*cure.Site) Site {
	written, cured := site.Lines(onItsLine...)
	return Site{Place{site.File.Name, site.Line, site.Func, written}, string(site.Kind), site.Slice(), cured}
}

func places(sites []*cure.Site) (all []Place) {
	for _, site := range sites {
		all = append(all, describe(site).Place)
	}
	return all
}
