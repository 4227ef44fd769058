//go:build unix

package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func shell(t *testing.T, dir, script string, env ...string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// checkout copies what the build needs into a new folder.
func checkout(t *testing.T) string {
	dir := t.TempDir()
	shell(t, "..", `cp -R go.mod go.sum main.go internal sim kernelext notebooks "$TO"`, "TO="+dir)
	return dir
}

func (in installation) killDuring(t *testing.T, part string) {
	t.Helper()
	cmd := in.command("install")
	progress := bufio.NewScanner(testenv.Must(cmd.StderrPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	reached := false
	for !reached && progress.Scan() {
		reached = strings.Contains(progress.Text(), part)
	}
	if err := cmd.Process.Kill(); err != nil || !reached {
		t.Fatalf("set-up never got to %s: %v", part, err)
	}
	_ = cmd.Wait() // it was killed
}

func TestSlowLifeOfAnInstallation(t *testing.T) {
	slowTest(t)
	t.Parallel()
	in := fresh(t)
	mine := []string{in.path("notes.txt"), in.path("jupyter", "kernels", "gonb", "kernel.json")}
	for _, path := range mine {
		testenv.WriteFile(t, path, "mine")
	}
	contains(t, in.expect(t, 1, "doctor"), "the library is not installed", "slicelab install")

	// The kernelspec is written too quickly to aim at; damage to it comes below.
	for _, part := range []string{"the library", "gonb", "the picture server", "gopls", "ECharts", "the model", "JupyterLab", "the build cache"} {
		in.killDuring(t, part)
	}
	other := in.command("install")
	if err := other.Start(); err != nil {
		t.Fatal(err)
	}
	in.expect(t, 0, "install")
	if err := other.Wait(); err != nil {
		t.Errorf("the set-up that ran at the same time: %v", err)
	}
	contains(t, in.expect(t, 0, "doctor"), "jupyter-lab")
	if again := in.expect(t, 0, "install"); strings.Contains(again, "[") {
		t.Errorf("the second set-up did work:\n%s", again)
	}

	testenv.WriteFile(t, in.path("runtime", "echarts.min.js"), "cut sh")
	testenv.WriteFile(t, in.path("runtime", "slicelab-model.js"), "cut sh")
	testenv.WriteFile(t, in.path("runtime", "lib", "sim", "append.go"), "")
	testenv.WriteFile(t, in.path("jupyter", "kernels", "slicelab", "kernel.json"), "{")
	contains(t, in.expect(t, 1, "doctor"), "ECharts is missing or damaged", "browsers is missing or damaged",
		"the library is missing or damaged", "the kernelspec is missing or damaged")
	in.expect(t, 0, "install")
	in.expect(t, 0, "doctor")
	contains(t, read(in.path("jupyter", "kernels", "slicelab", "slicelab-model.js")), "offerModel")

	t.Run("a newer binary, with its checkout gone", func(t *testing.T) {
		source, newer := checkout(t), in
		newer.binary = filepath.Join(t.TempDir(), "slicelab")
		shell(t, source, `printf 'package kernelext\nconst Newer = "newer library"\n' >kernelext/newer.go
			cd notebooks; touch "what's this?.ipynb" go.mod stray.go; rm 01-*; cd ..
			go build -o "$TO" .; rm -r ./*`, "TO="+newer.binary)
		contains(t, newer.expect(t, 1, "doctor"), "the library is out of date")
		dir := t.TempDir()
		testenv.WriteFile(t, filepath.Join(dir, "06-header.ipynb"), "my edits")
		k := newer.serve(t, dir).startKernel(t, "slicelab")
		contains(t, k.run("ok", importHelpers+"\n%%\nfmt.Println(kernelext.Newer)").text, "newer library")
		contains(t, read(filepath.Join(dir, "06-header.ipynb")), "my edits")
		newer.expect(t, 0, "run", filepath.Join(dir, "01-tour.ipynb"), "-o", filepath.Join(dir, "tour.html"))
	})

	in.expect(t, 0, "uninstall")
	for _, made := range []string{in.path("runtime"), in.path("jupyter", "kernels", "slicelab")} {
		if _, err := os.Stat(made); err == nil {
			t.Errorf("%s is left", made)
		}
	}
	for _, path := range mine {
		contains(t, read(path), "mine")
	}
}

func TestSlowInstalledFromAClone(t *testing.T) {
	slowTest(t)
	t.Parallel()
	in, bin, dir := shared, t.TempDir(), t.TempDir()
	shell(
		t,
		checkout(t),
		`git init -q .; git add .; git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm all
		git clone -q "file://$PWD" clone; (cd clone; go install .); rm -rf clone ./*`,
		"GOBIN="+bin,
	)
	in.binary = filepath.Join(bin, "slicelab")
	in.serve(t, dir)
	in.expect(t, 0, "run", filepath.Join(dir, "01-tour.ipynb"), "-o", filepath.Join(dir, "out.ipynb"))
}

func TestImportedByAnotherModule(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "main.go"), "package main\n"+importHelpers+`
import "github.com/slicelab/slicelab/sim"
func main() {
	g, _ := sim.Target{Go: 26, Arch: "amd64"}.Append(sim.Elem{Size: 8}, 512, 512, 1)
	kernelext.Show(g)
	kernelext.Trace("fmt.Println(40 + 2)")
}`)
	contains(
		t,
		shell(
			t,
			dir,
			`go mod init other; go mod edit -require github.com/slicelab/slicelab@v0.0.0 -replace "github.com/slicelab/slicelab=$FROM"; go get; go run .`,
			"FROM="+testenv.Must(filepath.Abs("..")),
		),
		"cap 848",
		"42",
	)
}
