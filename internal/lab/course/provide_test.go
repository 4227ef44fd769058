package course_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/slicelab/slicelab/internal/lab/course"
	"github.com/slicelab/slicelab/internal/testenv"
)

func TestProvideKeepsEveryFileAndNeverMixesTwoCourses(t *testing.T) {
	all := len(course.Lessons)
	for _, c := range []struct {
		has       []string
		first     string
		notebooks int // in the folder itself, afterwards
	}{
		{nil, "01-tour.ipynb", all},
		{[]string{"mine.ipynb"}, "", 1},
		{[]string{"01-tour.ipynb", "mine.ipynb"}, "01-tour.ipynb", all + 1},
		{[]string{"01-tour.ipynb", "02-header.ipynb", "14-goroutines.ipynb"}, "course/01-tour.ipynb", 3},
		{[]string{"10-preallocating.ipynb"}, "course/01-tour.ipynb", 1},
		{[]string{"06-header.ipynb", "02-header.ipynb"}, "01-tour.ipynb", all + 1},
	} {
		dir := t.TempDir()
		for _, name := range c.has {
			testenv.WriteFile(t, filepath.Join(dir, name), "my edits")
		}
		for range 2 {
			first := testenv.Must(course.Provide(os.DirFS("../../.."), dir))
			_, err := os.Stat(filepath.Join(dir, first))
			if got := testenv.Must(filepath.Glob(filepath.Join(dir, "*.ipynb"))); first != c.first || err != nil ||
				len(got) != c.notebooks {
				t.Errorf("%v: opens %q (%v), and has %v", c.has, first, err, got)
			}
		}
		for _, name := range c.has {
			if string(testenv.Must(os.ReadFile(filepath.Join(dir, name)))) != "my edits" {
				t.Errorf("%v: %s was replaced", c.has, name)
			}
		}
	}
}
