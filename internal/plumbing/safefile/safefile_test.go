//go:build unix

package safefile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/slicelab/slicelab/internal/plumbing/safefile"
	"github.com/slicelab/slicelab/internal/testenv"
)

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", filepath.Base(path), got, err, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOpenStreamIsWrittenWhereItStands(t *testing.T) {
	for name, flag := range map[string]int{">>": os.O_APPEND, ">": os.O_TRUNC} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			log := testenv.Must(os.OpenFile(filepath.Join(dir, "log"), os.O_WRONLY|os.O_CREATE|flag, 0o644))
			defer log.Close()
			stream, link := fmt.Sprint("/dev/fd/", log.Fd()), filepath.Join(dir, "stdout")
			must(t, os.Symlink(stream, link))
			fmt.Fprint(log, "before ")
			must(t, safefile.Write(stream, []byte("one "), 0o644))
			must(t, testenv.Must(safefile.Reserve(link)).Write([]byte("two ")))
			fmt.Fprint(log, "after")
			holds(t, log.Name(), "before one two after")
		})
	}
}

func TestReadOnlyFileIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kept")
	must(t, os.WriteFile(path, []byte("mine"), 0o444))
	testenv.WantError(t, safefile.Write(path, nil, 0o644), "kept: it is read-only")
	_, err := safefile.Reserve(path)
	testenv.WantError(t, err, "kept: it is read-only")
	holds(t, path, "mine")
}

func TestLinkModeAndOwnerAreKept(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("target", "link"))
	must(t, safefile.Write("link", []byte("first"), 0o600))
	_ = os.Chown("target", 1234, 1234) // as root; otherwise the owner stays this user
	before := testenv.Must(os.Stat("target"))
	must(t, safefile.Write("link", []byte("second"), 0o644))
	holds(t, "target", "second")
	after := testenv.Must(os.Stat("target"))
	if owner := after.Sys().(*syscall.Stat_t).Uid; after.Mode() != 0o600 ||
		owner != before.Sys().(*syscall.Stat_t).Uid {
		t.Errorf("mode %v, owner %d", after.Mode(), owner)
	}
}

func TestEditMadeMeanwhileStays(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFile(t, "nb.run1.ipynb", "an earlier result")
	created := testenv.Must(safefile.Reserve("nb.ipynb"))
	testenv.WriteFile(t, "nb.ipynb", "draft")
	testenv.WantError(t, created.Write([]byte("result")), "the result is in nb.run2.ipynb")

	edited := testenv.Must(safefile.Reserve("nb.ipynb"))
	testenv.WriteFile(t, "nb.ipynb", "edits")
	testenv.WantError(t, edited.Write([]byte("next")), "the result is in nb.run3.ipynb")
	for path, want := range map[string]string{"nb.ipynb": "edits", "nb.run1.ipynb": "an earlier result", "nb.run2.ipynb": "result", "nb.run3.ipynb": "next"} {
		holds(t, path, want)
	}

	savedAgain := testenv.Must(safefile.Reserve("nb.ipynb"))
	testenv.WriteFile(t, "nb.ipynb", "edits")
	must(t, savedAgain.Write([]byte("last")))
	holds(t, "nb.ipynb", "last")
}
