package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
	"github.com/slicelab/slicelab/internal/testenv"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-test.") {
		main()
		return
	}
	m.Run()
}

func TestACellIsBuiltAsTheGoCommandWould(t *testing.T) {
	runtime, self := filepath.Join(t.TempDir(), "run time"), testenv.Must(os.Executable())
	goroot := strings.TrimSpace(string(testenv.Must(gotool.Output(t.Context(), "", nil, "env", "GOROOT"))))
	// The go command of this root says when it is asked.
	goCommand := filepath.Join(runtime, "go", "bin", "go")
	testenv.WriteFile(t, goCommand, "#!/bin/sh\nprintf 'asked; '\nexec '"+goroot+"/bin/go' \"$@\"\n")
	if os.Chmod(goCommand, 0o700) != nil ||
		os.Symlink(filepath.Join(goroot, "src"), filepath.Join(runtime, "go", "src")) != nil {
		t.Fatal("no go command")
	}
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "")
	testenv.WriteFile(t, "overlay.json", `{"Replace": {"extra.go": "extra.txt"}}`)
	testenv.WriteFile(t, filepath.Join(runtime, "lib", "go.mod"), "module lib\n")
	testenv.WriteFile(t, "go.mod", "module cell\ngo 1.26\n")
	testenv.WriteFile(t, "go.work", "go 1.26\nuse (\n\t.\n\t\""+runtime+"/lib\"\n)\n")
	const local = `import "cell/local"; func main() { print(local.N) }`
	for i, c := range []struct{ code, file, text, env, flag, want string }{
		{code: "func main() { print(1) }", want: "asked; 1"},
		{code: "func main() { print(2) }", want: "2"},
		{code: "func main() { print(2) }", want: "2"},
		{code: "func main() { print(x) }", want: "asked; # cell\n./main.go:2:21: undefined: x\n"},
		{code: "func main() { print(2) }", want: "2"},
		{code: "func main() { print(1) }", env: "other", want: "asked; 1"},
		{code: `import "math/bits"; func main() { print(bits.Len(4)) }`, want: "asked; 3"},
		{code: local, file: "local/local.go", text: "package local\nconst N = 4", want: "asked; 4"},
		{code: local, file: "local/local.go", text: "package local\nconst N = 5", want: "asked; 5"},
		{code: "func main() { print(n) }", flag: "-overlay=overlay.json", file: "extra.txt", text: "package main\nconst n = 8", want: "asked; 8"},
		{code: "func main() { print(n) }", flag: "-overlay=overlay.json", file: "extra.txt", text: "package main\nconst n = 9", want: "asked; 9"},
		{code: "func main() { print(7) }", file: "other.go", text: "package main\nfunc init() { print(6) }", want: "asked; 67"},
	} {
		t.Setenv("SETTING", c.env)
		t.Setenv("GOFLAGS", "-gcflags=-dwarf=false '-ldflags=-s' -tags=a,b -buildvcs=false "+c.flag)
		if testenv.WriteFile(t, "main.go", "package main\n"+c.code); c.file != "" {
			testenv.WriteFile(t, c.file, c.text)
		}
		got, err := exec.Command(self, runtime, goCommand, "build", "-o", "cell").CombinedOutput()
		if err == nil {
			got = append(got, testenv.Must(exec.Command("./cell").CombinedOutput())...)
		}
		if string(got) != c.want {
			t.Errorf("cell %d gave %q, want %q", i, got, c.want)
		}
	}
}

func TestOnlyFlagsThatNameNoFileAreRepeated(t *testing.T) {
	for flags, want := range map[string]bool{
		"": true, "-gcflags=-dwarf=false '-ldflags=-s -T=0x1000' -tags=slicelab_cell,x -trimpath -p=2 ": true,
		"-race -overlay=a.json": false, "--modfile=a.mod": false, "-pgo=cpu.pprof": false, "-toolexec=wrap": false,
		"-pkgdir=lib": false, "-gcflags=@flags.txt": false, "-ldflags=-s '-ldflags=-s -extld=./cc'": false,
	} {
		if got := plainFlags.MatchString(flags); got != want {
			t.Errorf("GOFLAGS=%s is repeated: %t", flags, got)
		}
	}
}
