// Package course carries the numbered notebooks inside the binary.
package course

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/safefile"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// The course comes from an archive and not from notebooks/, so that nothing a
// user saves, renames or deletes there can break the build or end up in it.
//go:generate go run ./pack ../../../notebooks course.zip

// Archive is the name of the packed course among the embedded files.
const Archive = "internal/lab/course/course.zip"

// Lessons are the notebooks of the course, in order.
var Lessons = []string{
	"01-tour.ipynb",
	"02-sharing.ipynb",
	"03-functions.ipynb",
	"04-classic-bugs.ipynb",
	"05-goroutines.ipynb",
	"06-header.ipynb",
	"07-make.ipynb",
	"08-append.ipynb",
	"09-size-classes.ipynb",
	"10-releases.ipynb",
	"11-stack-or-heap.ipynb",
	"12-exploring.ipynb",
	"13-preallocating.ipynb",
	"14-footprint.ipynb",
	"15-profile.ipynb",
	"16-blame.ipynb",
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
	collect := func(name string, entry fs.DirEntry, err error) error {
		isSource := slices.Contains([]string{".go", ".mod"}, filepath.Ext(name)) && !strings.Contains(name, "/.")
		if err == nil && !entry.IsDir() && isSource {
			names = append(names, name)
		}
		return err
	}
	for _, lesson := range Lessons {
		_ = fs.WalkDir(dir, strings.TrimSuffix(lesson, ".ipynb"), collect) // most lessons have no folder
	}
	return names
}

// Provide lays the course out for a lab in dir, and returns the path of its first lesson from there.
// A folder that has only other notebooks gets no course, and the path is then empty.
// One that has the lessons under other numbers keeps them, and gets the course in a subfolder.
func Provide(files fs.FS, dir string) (first string, err error) {
	notebooks, err := fs.Glob(os.DirFS(dir), "*.ipynb")
	lessons := xslices.Filter(notebooks, func(name string) bool {
		return slices.ContainsFunc(Lessons,
			func(lesson string) bool { return lesson[2:] == strings.TrimLeft(name, "0123456789") })
	})
	if err != nil || len(notebooks) > 0 && len(lessons) == 0 {
		return "", err
	}
	folder := "."
	isLater := func(name string) bool { return slices.Index(Lessons, name) > 0 } // the first lesson has always had its number
	hasRenumbered, hasCourse := len(xslices.Without(lessons, Lessons)) > 0, slices.ContainsFunc(lessons, isLater)
	if hasRenumbered && !hasCourse {
		folder = "course"
	}
	return path.Join(folder, Lessons[0]), LayOut(files, filepath.Join(dir, folder))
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
		file := filepath.Join(dir, entry.Name)
		if _, err := os.Lstat(file); !os.IsNotExist(err) {
			continue
		}
		lesson, err := fs.ReadFile(archive, entry.Name)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := safefile.Write(file, lesson, 0o644); err != nil {
			return err
		}
	}
	return nil
}
