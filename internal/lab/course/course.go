// Package course carries the numbered notebooks inside the binary.
package course

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

// Archive is the name of the packed course among the embedded files.
const Archive = "course.zip"

// Lessons are the notebooks of the course, in order.
var Lessons = []string{
	"01-tour.ipynb", "06-header.ipynb", "02-sharing.ipynb", "07-make.ipynb", "08-append.ipynb",
	"09-size-classes.ipynb", "10-releases.ipynb", "11-stack-or-heap.ipynb", "04-classic-bugs.ipynb", "13-preallocating.ipynb",
	"16-blame.ipynb", "15-profile.ipynb", "14-footprint.ipynb", "05-goroutines.ipynb",
}

// Pack returns the archive of the lessons in dir, and of their modules.
func Pack(dir string) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Concat(Lessons, moduleFiles(os.DirFS(dir))) {
		lesson, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		entry, err := archive.Create(name)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(lesson); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

// moduleFiles returns the source in each folder that is named after a lesson, as 16-blame is.
func moduleFiles(dir fs.FS) (names []string) {
	for _, lesson := range Lessons {
		_ = fs.WalkDir(dir, strings.TrimSuffix(lesson, ".ipynb"), func(name string, entry fs.DirEntry, err error) error { // most have none
			if err == nil && !entry.IsDir() && !strings.Contains(name, "/.") && slices.Contains([]string{".go", ".mod"}, filepath.Ext(name)) {
				names = append(names, name)
			}
			return err
		})
	}
	return names
}

// LayOut writes each file of the course that dir does not have. It never replaces a file.
func LayOut(files fs.FS, dir string) error {
	packed, err := fs.ReadFile(files, Archive)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		path := filepath.Join(dir, entry.Name)
		if _, err := os.Lstat(path); !os.IsNotExist(err) {
			continue
		}
		lesson, err := fs.ReadFile(archive, entry.Name)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := safefile.Write(path, lesson, 0o644); err != nil {
			return err
		}
	}
	return nil
}
