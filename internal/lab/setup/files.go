package setup

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/lab/course"
	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

// files is contents by slash-separated path.
type files map[string][]byte

// readLibrary returns the part of the module that cells import.
func readLibrary(sources fs.FS) (files, error) {
	library := files{}
	err := fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir(), strings.HasSuffix(path, "_test.go"), path == course.Archive:
		default:
			library[path], err = fs.ReadFile(sources, path)
		}
		return err
	})
	return library, err
}

func (f files) digest() string {
	sum := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(f)) {
		fmt.Fprintf(sum, "%s %d %s", path, len(f[path]), f[path])
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func (f files) equal(dir string) bool {
	for path, want := range f {
		if got, err := os.ReadFile(filepath.Join(dir, path)); err != nil || !bytes.Equal(got, want) {
			return false
		}
	}
	return true
}

func (f files) write(dir string, perm fs.FileMode) error {
	for path, data := range f {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := safefile.Write(path, data, perm); err != nil {
			return err
		}
	}
	return nil
}

// replace also removes the files that an earlier version had.
func (f files) replace(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return f.write(dir, 0o644)
}
