package publish

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func contents(f Folder) map[string]string {
	all := map[string]string{}
	_ = fs.WalkDir(os.DirFS(string(f)), ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && !entry.IsDir() && name != recordFile {
			all[name] = string(testenv.Must(os.ReadFile(f.path(name))))
		}
		return nil
	})
	return all
}

func update(f Folder, texts map[string]string) error {
	files := Files{}
	for name, text := range texts {
		files[name] = []byte(text)
	}
	return f.Update(files, io.Discard, proceed)
}

func proceed() error { return nil }

func TestOnlyItsOwnFilesAreReplacedAndRemoved(t *testing.T) {
	f := Folder(filepath.Join(t.TempDir(), "new", "out"))
	same(t, f.Check("index"), nil)
	same(t, update(f, map[string]string{"index": "1", "stale": "1", "edited": "1", "deep/stale": "1"}), nil)
	for name, text := range map[string]string{"CNAME": "mine", "edited": "mine", "equal": "same"} {
		testenv.WriteFile(t, f.path(name), text)
	}
	same(t, update(f, map[string]string{"index": "2", "equal": "same"}), nil)
	same(t, update(f, map[string]string{"index": "3"}), nil)
	same(t, contents(f), map[string]string{"index": "3", "CNAME": "mine", "edited": "mine", "equal": "same"})
	if _, err := os.Stat(f.path("deep")); err == nil {
		t.Error("an emptied folder is left")
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	f, elsewhere := Folder(t.TempDir()), t.TempDir()
	same(t, update(f, map[string]string{"a": "1", "edited": "1"}), nil)
	testenv.WriteFile(t, f.path("edited"), "mine")
	testenv.WriteFile(t, f.path("theirs"), "mine")
	same(t, os.Symlink(elsewhere, filepath.Join(string(f), "linked")), nil)
	for name, cause := range map[string]string{"edited": "has been changed", "theirs": "did not make", "theirs/x": "did not make", "linked/x": "did not make"} {
		testenv.WantError(t, f.Check("a", name), cause)
		testenv.WantError(t, update(f, map[string]string{"a": "2", name: "2"}), cause)
	}
	same(t, os.Remove(f.path("linked")), nil)
	same(t, contents(f), map[string]string{"a": "1", "edited": "mine", "theirs": "mine"})
	same(t, contents(Folder(elsewhere)), map[string]string{})
	testenv.WantError(t, Folder(f.path("theirs/out")).Check(), "not a directory")
}

func TestAnUpdateThatWasCutShortCanBeRepeated(t *testing.T) {
	f := Folder(t.TempDir())
	same(t, update(f, map[string]string{"a": "1", "b": "1"}), nil)
	testenv.Must(f.add(Files{"a": []byte("2"), "b": []byte("2")}))
	testenv.WriteFile(t, f.path("b"), "1") // as if its turn had not come
	same(t, update(f, map[string]string{"a": "3", "b": "3"}), nil)
	same(t, contents(f), map[string]string{"a": "3", "b": "3"})
}

func TestARecordRemovesNothingOutsideItsFolder(t *testing.T) {
	parent := Folder(t.TempDir())
	f := Folder(parent.path("out"))
	testenv.WriteFile(t, parent.path("mine"), "1")
	testenv.WriteFile(t, f.path(recordFile), `{"../mine": ["`+checksum([]byte("1"))+`"]}`)
	same(t, update(f, nil), nil)
	same(t, contents(parent)["mine"], "1")
	testenv.WriteFile(t, f.path(recordFile), "<<<<<<< HEAD")
	testenv.WantError(t, f.Check(), "is damaged")
}

func TestEqualFilesAreStoredOnce(t *testing.T) {
	files := Files{}
	first := files.Share("assets", "figure.png", []byte("a"))
	same(t, first, "assets/figure-ca978112ca1b.png")
	same(t, files.Share("assets", "figure.png", []byte("a")), first)
	same(t, files.Share("assets", "figure.png", []byte("b")), "assets/figure-3e23e8160039.png")
	same(t, len(files), 2)
}

func TestAWithdrawnFileThatWasChangedIsNamedUntilItIsGone(t *testing.T) {
	f := Folder(t.TempDir())
	same(t, update(f, map[string]string{"exam.html": "1"}), nil)
	testenv.WriteFile(t, f.path("exam.html"), "1, touched")
	var told lines
	for i := range 3 {
		if i == 2 {
			same(t, os.Remove(f.path("exam.html")), nil)
		}
		same(t, f.Update(Files{}, &told, proceed), nil)
	}
	same(t, strings.Count(strings.Join(told, ""), "exam.html is withdrawn"), 2)
}

func TestAChangeOfLineEndsIsNoChange(t *testing.T) {
	f := Folder(t.TempDir())
	// As an earlier version recorded them.
	testenv.WriteFile(t, f.path(recordFile),
		fmt.Sprintf("{\r\n\"old\": [%q], \"dos\": [%q]}", checksum([]byte("a\n")), checksum([]byte("a\r\n"))))
	testenv.Must(f.add(Files{"page": []byte("a\nb\n"), "mixed": []byte("a\r\nb\n"), "stale": []byte("a\n")}))
	for name, text := range map[string]string{"old": "a\r\n", "dos": "a\r\n", "page": "a\r\nb\r\n", "mixed": "a\r\nb\r\n", "stale": "a\r\n"} {
		testenv.WriteFile(t, f.path(name), text)
	}
	next := map[string]string{"old": "2", "dos": "2", "page": "2", "mixed": "2"}
	same(t, update(f, next), nil)
	same(t, contents(f), next)
}

func TestUpdatesAtOnceTakeTurns(t *testing.T) {
	f := Folder(filepath.Join(t.TempDir(), "out"))
	var builds sync.WaitGroup
	for i := range 12 {
		builds.Go(func() {
			if err := update(f, map[string]string{"index": fmt.Sprint(i), fmt.Sprint("deep/", i): "own"}); err != nil {
				t.Error(err)
			}
		})
	}
	builds.Wait()
	last := contents(f)["index"]
	same(t, contents(f), map[string]string{"index": last, "deep/" + last: "own"})
	same(t, update(f, nil), nil)
	same(t, contents(f), map[string]string{})
}

func TestWhatAKilledUpdateStagedIsRemoved(t *testing.T) {
	f := Folder(t.TempDir())
	same(t, update(f, map[string]string{"index": "1"}), nil)
	testenv.WriteFile(t, f.path(".slicelab-1234567/0"), "a withdrawn page")
	testenv.WriteFile(t, f.path(".slicelab-notes/0"), "mine")
	same(t, update(f, map[string]string{"index": "1"}), nil)
	same(t, contents(f), map[string]string{"index": "1", ".slicelab-notes/0": "mine"})
}
