package site

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/lab/publish"
)

// relink returns where a notebook's relative link leads in the site.
func (s *Site) relink(nb *publish.Notebook, address string) string {
	name := publish.Find(s.dir, address)
	file, err := s.target(nb, path.Clean(name))
	if err != nil {
		nb.Warn("the link to %q leads nowhere: it %v", name, err)
		return address
	}
	if _, fragment, found := strings.Cut(address, "#"); found && name == publish.Spellings(address)[0] {
		return publish.Address(file) + "#" + fragment
	}
	return publish.Address(file)
}

// target returns the site's file for a name in the notebooks' folder, and adds it if need be.
func (s *Site) target(nb *publish.Notebook, name string) (file string, err error) {
	for _, source := range s.Sources {
		if source.Path == filepath.Join(s.dir, name) || filepath.Base(source.Path) == name {
			return source.Page, nil
		}
	}
	if slices.Contains(s.Planned(), name) {
		return name, nil
	}
	file = "files/" + name
	data, err := s.linkedFile(name)
	// A symbolic link to a folder may lead to far more than its name says.
	isSubfolder := name != "." && filepath.IsLocal(name) && s.realPath(name) == filepath.Join(s.realPath("."), name)
	if errors.Is(err, publish.ErrNotAFile) && isSubfolder {
		if file += ".zip"; s.files[file] != nil {
			return file, nil
		}
		data, err = s.zipFolder(nb, name)
	}
	if err == nil {
		s.files[file] = data
	}
	return file, err
}

func (s *Site) realPath(name string) string { return publish.RealPath(s.dir, name) }

// linkedFile reads only what is plainly the author's to publish.
func (s *Site) linkedFile(name string) ([]byte, error) {
	data, outside, err := publish.Read(s.dir, name)
	switch {
	case err != nil:
		return nil, err
	case isNotebook(name) || isNotebook(s.realPath(name)):
		return nil, errors.New("is a notebook that is not part of the site")
	case outside || !filepath.IsLocal(name):
		return nil, publish.ErrOutside
	}
	return data, nil
}
