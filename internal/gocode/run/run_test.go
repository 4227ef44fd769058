package run

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/testenv"
)

func shell(script string) Program {
	return Program{Binary: "/bin/sh", Args: []string{"-c", script}, Dir: "/"}
}

func TestEachLimitEndsARun(t *testing.T) {
	for want, c := range map[Limit]struct {
		script string
		limits Limits
	}{
		OverTime:   {"sleep 600", Limits{Time: time.Millisecond}},
		OverOutput: {"echo too much; sleep 600", Limits{Output: 3}},
		OverMemory: {"sleep 600", Limits{Memory: 1}},
		OverInput:  {"cat; sleep 600", Limits{}},
	} {
		p := shell(c.script)
		if p.Limits = c.limits; want == OverInput {
			p.Input = NewInput(strings.NewReader("too much"), 3)
		}
		if r := testenv.Must(p.Run(t.Context())); r.Stopped != want || r.Exit != -1 {
			t.Errorf("%s: %+v", want, r)
		}
	}
}

func TestMemoryIsSeenWithoutProc(t *testing.T) {
	if got := residentByPS(os.Getpid()); got < 1<<20 {
		t.Errorf("this process holds %d bytes", got)
	}
}

func TestTheCopyTakesWritesAndNamesThoseThatPassIt(t *testing.T) {
	files := "-- m/pkg/near.txt --\nold\n-- m/pkg/testdata/deep/golden.txt --\nold\n-- m/up.txt --\nold\n" +
		"-- around.txt --\nold\n" +
		"-- m/big.bin --\n" + strings.Repeat("x", 1000) + "\n"
	for i := range 100 {
		files += fmt.Sprintf("-- m/pkg/assets/%d --\nold\n", i)
	}
	root := filepath.Join(testenv.Must(filepath.EvalSymlinks(testenv.Unpack(t, txtar.Parse([]byte(files))))), "m")
	dir := filepath.Join(root, "pkg")
	if err := os.Symlink(filepath.Join(root, "up.txt"), filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	c := testenv.Must(NewCopy(root, []string{dir}, Budget{Bytes: 1000}))
	in := func(script string) string {
		p := shell(script)
		p.Dir, p.Copy = dir, c
		r := testenv.Must(p.Run(t.Context()))
		return c.Original(r.Stdout + r.Stderr)
	}
	const readAll = "cat near.txt testdata/deep/golden.txt ../up.txt link ../../around.txt assets/7; ls; echo $PWD"
	before := in(readAll)
	if want := strings.Repeat("old\n", 6) + "assets\nlink\nnear.txt\ntestdata\n" + dir + "\n"; before != want {
		t.Errorf("read %q, want %q", before, want)
	}
	if out := in("for f in near.txt testdata/deep/golden.txt link made; do echo new > $f; done; chmod 500 testdata; " +
		"cat ../up.txt"); out != "new\n" ||
		c.Reached(root) != nil {
		t.Errorf("printed %q, reached %q", out, c.Reached(root))
	}
	if err := c.Reset(); err != nil || in(readAll) != before {
		t.Errorf("after a reset: %v, %q", err, in(readAll))
	}
	in("echo new > ../big.bin; rm assets/1; touch " + filepath.Join(root, "autosaved.ipynb ") + filepath.Join(root,
		"absolute"))
	if diff := cmp.Diff([]string{"absolute", "big.bin", "pkg/assets/1"}, c.Reached(root)); diff != "" {
		t.Error(diff)
	}
	if c.Close(); len(testenv.Must(os.ReadDir(filepath.Join(dir, "assets")))) != 99 ||
		len(testenv.Must(filepath.Glob(c.Prefix))) > 0 {
		t.Error("Close must remove the copy, and nothing else")
	}
}

// BenchmarkCopy makes, watches and removes the copy of a module of 50,000 files, for the tests of one package.
func BenchmarkCopy(b *testing.B) {
	root := testenv.Must(filepath.EvalSymlinks(b.TempDir()))
	for i := range 50_000 {
		testenv.WriteFile(b, filepath.Join(root, fmt.Sprint(i/2000, "/", i/20, "/", i)), strings.Repeat("x", 4096))
	}
	for name, budget := range map[string]Budget{"tests": ForTests, "program": ForProgram} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c := testenv.Must(NewCopy(root, []string{filepath.Join(root, "0", "0")}, budget))
				c.Reached(root)
				c.Close()
			}
		})
	}
}

func TestEachRunGetsTheSameInputThoughItNeverEnds(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	go fmt.Fprintln(w, "one")
	p := shell("head -n 1")
	p.Input = NewInput(r, 100)
	for range 3 {
		if got := testenv.Must(p.Run(t.Context())).Stdout; got != "one\n" {
			t.Errorf("read %q", got)
		}
	}
}
