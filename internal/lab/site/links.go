package site

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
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
	if errors.Is(err, publish.ErrNotAFile) && s.isSubfolder(name) {
		data, err = s.linkedFolder(name)
		name += ".zip"
	}
	if err != nil {
		return "", err
	}
	s.files["files/"+name] = data
	return "files/" + name, nil
}

// isSubfolder is false for a symbolic link, which may lead to far more than its name says.
func (s *Site) isSubfolder(name string) bool {
	root, _ := publish.RealPath(s.Dir)
	found, err := publish.RealPath(filepath.Join(s.Dir, name))
	return err == nil && name != "." && filepath.IsLocal(name) && found == filepath.Join(root, name)
}

// linkedFolder packs those of a folder's files that a link of their own would publish.
func (s *Site) linkedFolder(name string) ([]byte, error) {
	var packed bytes.Buffer
	archive, size := zip.NewWriter(&packed), 0
	err := fs.WalkDir(os.DirFS(s.Dir), name, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, refusal := s.linkedFile(file)
		if size += len(data); size > publish.MaxFileBytes {
			return publish.ErrTooLarge
		}
		if refusal == nil {
			var w io.Writer
			if w, err = archive.Create(file); err == nil {
				_, err = w.Write(data)
			}
		}
		return err
	})
	if err = errors.Join(err, archive.Close()); err == nil && size == 0 {
		err = errors.New("is a folder with nothing that may be published")
	}
	return packed.Bytes(), err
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
