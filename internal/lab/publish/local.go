package publish

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MaxFileBytes is the size of the largest file that is published with a notebook.
const MaxFileBytes = 64 << 20

// Why a file is not published.
var (
	ErrMissing  = errors.New("was not found")
	ErrOutside  = errors.New("is outside the notebook's folder")
	ErrNotAFile = errors.New("is not a file")
	ErrTooLarge = fmt.Errorf("is over the limit of %d MiB", MaxFileBytes>>20)
	errHidden   = errors.New("is hidden, or in a hidden folder")
)

// Local is a file that a notebook names.
type Local struct {
	Path    string // with every link followed
	Outside bool   // of the notebook's folder
}

// Locate finds a file that may be published. It judges by the name and by where that really leads.
func Locate(dir, name string) (Local, error) {
	path := name
	if !filepath.IsAbs(name) {
		path = dir + string(filepath.Separator) + name
	}
	path, err := RealPath(path)
	if err != nil {
		return Local{}, ErrMissing
	}
	dir, _ = RealPath(dir) // without it, every file is outside
	within, _ := filepath.Rel(dir, path)
	switch info, err := os.Stat(path); {
	case err != nil:
		return Local{}, ErrMissing
	case isHidden(within) || !filepath.IsAbs(name) && isHidden(name):
		return Local{}, errHidden
	case !info.Mode().IsRegular():
		return Local{}, ErrNotAFile
	case info.Size() > MaxFileBytes:
		return Local{}, ErrTooLarge
	}
	return Local{path, !filepath.IsLocal(within)}, nil
}

// Read returns the file's contents.
func (l Local) Read() ([]byte, error) {
	data, err := os.ReadFile(l.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	return data, nil
}

// RealPath returns the absolute path of a file that exists, with no link in it.
func RealPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = here + string(filepath.Separator) + path // Join would take a ".." before the link that it follows
	}
	return filepath.EvalSymlinks(path)
}

func isHidden(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && part != "." && part != ".."
	})
}
