package setup

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/proc"
)

const (
	warmCell = `package main

import (
	_ "flag"
	_ "maps"
	_ "math/rand/v2"
	_ "testing"

	"github.com/slicelab/slicelab/kernelext"
	_ "github.com/slicelab/slicelab/kernelext/figure"
)

func main() { kernelext.SizeClasses() }
`
	// With this outside main.go, the go script builds the cell both without gonbui and with it.
	warmGonbui = "package main\n\nimport \"github.com/janpfeifer/gonb/gonbui\"\n\nfunc init() { gonbui.Sync() }\n"
	warmTrace  = "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println([]int{1}) }\n"
)

// warm builds a cell the way gonb will, and traces a program. That also caches
// all that the go command would later need the network for.
func (h Home) warm(ctx context.Context, goTool toolchain, dir string) error {
	if err := (files{"main.go": []byte(warmCell), "ui.go": []byte(warmGonbui), "traced/main.go": []byte(warmTrace)}).write(dir, 0o644); err != nil {
		return err
	}
	run := func(env []string, program string, args ...string) error {
		cmd := proc.Command(ctx, program, args...)
		cmd.Dir, cmd.Env = dir, slices.Concat(os.Environ(), env, []string{"GOCACHE=" + goTool.cache})
		_, err := proc.Output(cmd)
		return err
	}
	asGonb := []string{"SLICELAB_FOR_CELL=1", "SLICELAB_GO=" + goTool.command(), "GOFLAGS=" + goTool.flags, "GONB_TMP_DIR=" + dir, "GOWORK=" + filepath.Join(dir, "go.work")}
	for _, args := range [][]string{{"mod", "init", "cell"}, {"work", "init", ".", h.Path("lib")}, {"build", "-o", "cell"}} {
		if err := run(asGonb, h.Path("scripts", "go"), args...); err != nil {
			return err
		}
	}
	return run([]string{"GOWORK=off", "GOFLAGS=" + goTool.flags}, h.Path("bin", "slicelab"), "trace", filepath.Join("traced", "main.go"))
}
