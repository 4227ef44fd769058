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

// Source is a notebook, and the names of its files in the site.
type Source struct{ Path, Page, Download string }

// Find plans a site of the notebooks in dir. Hidden files and subfolders are left out.
func Find(dir string) (*Site, error) {
	entries, err := os.ReadDir(dir)
	if isNotebook(dir) && err != nil {
		return nil, fmt.Errorf("%s is not a folder: for one notebook, use slicelab run", dir)
	}
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int {
		return cmp.Compare(sortKey(a.Name()), sortKey(b.Name()))
	})
	s := &Site{dir: dir, files: publish.Files{}, fromRemoved: map[string]bool{}}
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && name[0] != '.' && isNotebook(name) {
			stem := s.freeStem(name)
			s.Sources = append(s.Sources, Source{filepath.Join(dir, name),
				stem + ".html", "download/" + stem + ".ipynb"})
		}
	}
	if s.Sources == nil {
		return nil, cmp.Or(err, fmt.Errorf("%s has no .ipynb file (subfolders are not searched)", dir))
	}
	return s, nil
}

func isNotebook(name string) bool { return strings.EqualFold(filepath.Ext(name), ".ipynb") }

var number = regexp.MustCompile(`\d+`)

// sortKey puts lesson 2 before lesson 10.
func sortKey(name string) string {
	padded := func(digits string) string { return fmt.Sprintf("%020s", digits) }
	return number.ReplaceAllStringFunc(strings.ToLower(publish.Stem(name)), padded)
}

// freeStem returns a name that no other page has, even where letter case does not count.
func (s *Site) freeStem(name string) string {
	// GitHub Pages would leave out a name that starts with one of these.
	wanted := cmp.Or(strings.TrimLeft(strings.ToValidUTF8(publish.Stem(name), "-"), "_#~."), "notebook")
	stem := wanted
	clashes := func(taken string) bool { return strings.EqualFold(taken, stem+".html") }
	for n := 2; slices.ContainsFunc(s.Planned(), clashes); n++ {
		stem = fmt.Sprint(wanted, "-", n)
	}
	return stem
}

// Planned returns the site's files whose names are known before any notebook has run.
func (s *Site) Planned() []string {
	names := []string{indexPage, playgroundPage}
	for _, source := range s.Sources {
		names = append(names, source.Page, source.Download)
	}
	return names
}

// folderTitle returns the folder's name, as the title of a site that is given none.
func (s *Site) folderTitle() string {
	dir, _ := filepath.Abs(s.dir)
	name := []rune(strings.NewReplacer("-", " ", "_", " ").Replace(filepath.Base(dir)))
	return strings.ToUpper(string(name[0])) + string(name[1:])
}
