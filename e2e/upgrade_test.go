//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

const firstRelease = "a2945ca"

func TestSlowUpgrade(t *testing.T) {
	slowTest(t)
	t.Parallel()
	in, source := fresh(t), t.TempDir()
	old := in
	old.binary = filepath.Join(source, "slicelab")
	shell(t, "..", `git archive `+firstRelease+` | tar -x -C "$TO"; cd "$TO"; go build -o slicelab .`, "TO="+source)
	old.expect(t, 0, "install")
	saved := writeNotebook(t, filepath.Join(t.TempDir(), "saved.ipynb"), importHelpers,
		"%%\nkernelext.Explain[int](512, 512, 1)",
		"%%\ns := make([]int, 3, 8)\nkernelext.Inspect(s)\nfmt.Printf(\"%p %v\\n\", s, s)")
	old.expect(t, 0, "run", saved, "-o", saved)

	in.expect(t, 0, "check", saved)
	in.expect(t, 0, "doctor")
	in.expect(t, 0, "uninstall")
	if left := shell(t, in.home, "find . -name 'runtime' -o -name kernel.json"); left != "" {
		t.Errorf("left after uninstall:\n%s", left)
	}
}

func TestSlowNewerGoOnPath(t *testing.T) {
	slowTest(t)
	t.Parallel()
	for _, toolchain := range testenv.Toolchains(t) {
		if toolchain.Release > sim.Host().Go {
			// With no proxy, set-up goes on without gopls, which would take minutes to build.
			in := shared.with("PATH="+filepath.Join(toolchain.Root, "bin")+":"+os.Getenv("PATH"),
				"GOFLAGS=-mod=mod -buildvcs=false", "GOPROXY=off")
			in.home = t.TempDir()
			k := in.serve(t, t.TempDir()).startKernel(t, "slicelab")
			contains(
				t,
				k.run("ok", importHelpers+"\n%%\nkernelext.Trace(`fmt.Println(slices.Max([]int{42}))`)").text,
				"42",
				"Go "+toolchain.Release.String(),
			)
			return
		}
	}
	testenv.Missing(t, "list a Go that is newer than this one in SLICELAB_TOOLCHAINS")
}
