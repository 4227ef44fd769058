package setup

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

// files is contents by slash-separated path.
type files map[string][]byte

// readAll returns the files that are not for tests.
func readAll(sources fs.FS) (files, error) {
	all := files{}
	err := fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		forTests := strings.Contains(path, "/testdata/") || strings.HasSuffix(path, "_test.go")
		if err == nil && !entry.IsDir() && !forTests {
			all[path], err = fs.ReadFile(sources, path)
		}
		return err
	})
	return all, err
}

func (f files) digest() string {
	sums := map[string][sha256.Size]byte{}
	for path, data := range f {
		sums[path] = sha256.Sum256(data)
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, sums))) // fmt sorts a map
}

// areIn reports whether dir has all the files, unchanged.
func (f files) areIn(dir string) bool {
	for path, want := range f {
		if !bytes.Equal(read(dir+"/"+path), want) {
			return false
		}
	}
	return true
}

func (f files) write(dir string, perm fs.FileMode) error {
	for path, data := range f {
		path = filepath.Join(dir, path)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), safefile.Write(path, data, perm)); err != nil {
			return err
		}
	}
	return nil
}

// read returns nil for a file that cannot be read.
func read(path string) []byte {
	data, _ := os.ReadFile(path)
	return data
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
