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
	names := publish.Spellings(address)
	for _, name := range names {
		file, err := s.target(path.Clean(name))
		if errors.Is(err, publish.ErrMissing) {
			continue
		}
		if err != nil {
			nb.Warn("the link to %q leads nowhere: it %v", name, err)
			return address
		}
		if at := strings.IndexByte(address, '#'); at >= 0 && name == names[0] {
			return publish.Address(file) + address[at:]
		}
		return publish.Address(file)
	}
	nb.Warn("the link to %q leads nowhere: it %v", names[0], publish.ErrMissing)
	return address
}

// target returns the site's file for a name in the notebooks' folder, and adds it if need be.
func (s *Site) target(name string) (string, error) {
	for _, source := range s.Sources {
		if filepath.Base(source.Path) == name || source.Path == filepath.Join(s.Dir, name) {
			return source.page(), nil
		}
	}
	if slices.Contains(s.Files(), name) {
		return name, nil
	}
	data, err := s.linkedFile(name)
	if err != nil {
		return "", err
	}
	s.files["files/"+name] = data
	return "files/" + name, nil
}

// linkedFile reads only what is plainly the author's to publish.
func (s *Site) linkedFile(name string) ([]byte, error) {
	file, err := publish.Locate(s.Dir, name)
	switch {
	case err != nil:
		return nil, err
	case isNotebook(name) || isNotebook(file.Path):
		return nil, errors.New("is a notebook that is not part of the site")
	case file.Outside || !filepath.IsLocal(name):
		return nil, publish.ErrOutside
	}
	return file.Read()
}
