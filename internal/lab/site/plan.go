// Package site makes a static site of a folder of notebooks.
package site

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/lab/publish"
)

const (
	indexPage      = "index.html"
	playgroundPage = "playground.html"
)

// Source is a notebook and its place in the site.
type Source struct {
	Path string
	stem string
}

func (s Source) page() string     { return s.stem + ".html" }
func (s Source) download() string { return "download/" + s.stem + ".ipynb" }

// Plan is the notebooks of a site, in the order of reading.
type Plan struct {
	Dir     string
	Sources []Source
}

// Find plans a site of the notebooks in dir. Hidden files and subfolders are left out.
func Find(dir string) (Plan, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return Plan{}, fmt.Errorf("%s is not a folder: for one notebook, use slicelab run", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Plan{}, err
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return e.IsDir() || strings.HasPrefix(e.Name(), ".") || !isNotebook(e.Name())
	})
	if len(entries) == 0 {
		return Plan{}, fmt.Errorf("%s has no .ipynb file (subfolders are not searched)", dir)
	}
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int { return cmp.Compare(sortKey(a.Name()), sortKey(b.Name())) })
	plan := Plan{Dir: dir}
	for _, entry := range entries {
		plan.Sources = append(plan.Sources, Source{filepath.Join(dir, entry.Name()), plan.freeStem(entry.Name())})
	}
	return plan, nil
}

func isNotebook(name string) bool { return strings.EqualFold(filepath.Ext(name), ".ipynb") }

var number = regexp.MustCompile(`\d+`)

// sortKey puts lesson 2 before lesson 10.
func sortKey(name string) string {
	return number.ReplaceAllStringFunc(strings.ToLower(publish.Stem(name)), func(digits string) string { return fmt.Sprintf("%020s", digits) })
}

// freeStem returns a name that no other page has, even where letter case does not count.
func (p Plan) freeStem(name string) string {
	// GitHub Pages would leave out a name that starts with one of these.
	wanted := cmp.Or(strings.TrimLeft(strings.ToValidUTF8(publish.Stem(name), "-"), "_#~."), "notebook")
	stem := wanted
	for n := 2; slices.ContainsFunc(p.Files(), func(taken string) bool { return strings.EqualFold(taken, stem+".html") }); n++ {
		stem = fmt.Sprint(wanted, "-", n)
	}
	return stem
}

// Files returns the site's files whose names are known before any notebook has run.
func (p Plan) Files() []string {
	names := []string{indexPage, playgroundPage}
	for _, source := range p.Sources {
		names = append(names, source.page(), source.download())
	}
	return names
}

// Title returns the folder's name, as the title of a site that is given none.
func (p Plan) Title() string {
	dir, _ := filepath.Abs(p.Dir)
	name := []rune(strings.NewReplacer("-", " ", "_", " ").Replace(filepath.Base(dir)))
	return strings.ToUpper(string(name[0])) + string(name[1:])
}
