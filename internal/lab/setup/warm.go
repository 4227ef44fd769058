package setup

import (
	"context"
	"os"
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
func (in Installer) warm(ctx context.Context) error {
	dir := in.scratch()
	err := files{"main.go": []byte(warmCell), "ui.go": []byte(warmGonbui),
		"traced/main.go": []byte(warmTrace)}.write(dir, 0o644)
	if err == nil && in.AllUsers {
		err = in.fetchModules(ctx)
	}
	own := append(os.Environ(), "GOCACHE="+in.goTool.cache, "GOFLAGS="+in.goTool.flags, "GOWORK=off")
	asGonb := append(slices.Clip(own), "SLICELAB_FOR_CELL=1", "SLICELAB_GO="+in.goTool.command(),
		"GONB_TMP_DIR="+dir, "GOWORK="+dir+"/go.work")
	run := func(env []string, program string, args ...string) {
		if err == nil {
			cmd := proc.Command(ctx, in.Path(program), args...)
			cmd.Dir, cmd.Env = dir, env
			_, err = proc.Output(cmd)
		}
	}
	run(asGonb, "scripts/go", "mod", "init", "cell")
	run(asGonb, "scripts/go", "work", "init", ".", in.Path("lib"))
	run(asGonb, "scripts/go", "build", "-o", "cell")
	run(own, "bin/slicelab", "trace", "traced/main.go")
	if err == nil && in.AllUsers {
		err = in.shareCache()
	}
	return err
}
