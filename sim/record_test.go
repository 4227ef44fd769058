package sim_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

func rowsByRelease(path string) map[sim.Release][]string {
	rows := map[sim.Release][]string{}
	for line := range strings.Lines(unpack(path)) {
		release := testenv.Must(sim.ParseRelease(strings.Fields(line)[0]))
		rows[release] = append(rows[release], line)
	}
	return rows
}

func TestEveryReleaseIsRecorded(t *testing.T) {
	rows := rowsByRelease("testdata/appends.tsv.gz")
	for r := sim.Oldest; r <= sim.Newest; r++ {
		if rows[r] == nil && r != 14 { // no toolchain of 1.14 was at hand
			t.Errorf("Go %v has no rows: run internal/record/record.sh GOROOT", r)
		}
	}
}

func TestRecordingKeepsOtherReleases(t *testing.T) {
	dir, running := t.TempDir(), testenv.Toolchains(t)[0]
	for _, sub := range []string{"internal", "testdata"} {
		if err := os.CopyFS(filepath.Join(dir, sub), os.DirFS(sub)); err != nil {
			t.Fatal(err)
		}
	}
	script, table := filepath.Join(dir, "internal/record/record.sh"), filepath.Join(dir, "testdata/appends.tsv.gz")
	before := unpack(table)
	for _, roots := range [][]string{{}, {running.Root, dir}} {
		if exec.Command("bash", append([]string{script}, roots...)...).Run() == nil || unpack(table) != before {
			t.Fatalf("with %q it must fail, and change nothing", roots)
		}
	}
	if out, err := exec.Command("bash", script, running.Root).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	now := rowsByRelease(table)
	for r, rows := range rowsByRelease("testdata/appends.tsv.gz") {
		if len(now[r]) != len(rows) || r != running.Release && strings.Join(now[r], "") != strings.Join(rows, "") {
			t.Errorf("Go %v had %d rows, and now has %d or other ones", r, len(rows), len(now[r]))
		}
	}
}
