package setup

import (
	"context"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
)

const oldestGo = "go1.26"

// toolchain is the go command that cells will be built with.
type toolchain struct{ version, root, cache, flags string }

func (goTool toolchain) command() string { return filepath.Join(goTool.root, "bin", "go") }

func (h Home) findGo(ctx context.Context) (toolchain, error) {
	out, err := gotool.Output(ctx, "", nil, "env", "GOVERSION", "GOROOT", "GOCACHE", "GOFLAGS")
	values := strings.Split(string(out), "\n")
	if err != nil || len(values) < 4 {
		return toolchain{}, fmt.Errorf("the go command is needed: install Go 1.26 or later from https://go.dev/dl (%w)", err)
	}
	if version.IsValid(values[0]) && version.Compare(values[0], oldestGo) < 0 {
		return toolchain{}, fmt.Errorf("the go on PATH is %s: install Go 1.26 or later from https://go.dev/dl", values[0])
	}
	goTool := toolchain{values[0], values[1], values[2], withoutMod(values[3])}
	if h.AllUsers {
		goTool.cache = h.Path("cache")
	}
	return goTool, nil
}

// withoutMod drops the flags that are meant for the user's own modules. The
// result is never empty, which would bring back those of go env -w.
func withoutMod(flags string) string {
	return " " + strings.Join(slices.DeleteFunc(strings.Fields(flags), func(flag string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		return name == "mod" || name == "modfile"
	}), " ")
}

// inLibrary runs the go command on the installed library, for this machine unless env says otherwise.
func (h Home) inLibrary(ctx context.Context, goTool toolchain, env []string, args ...string) ([]byte, error) {
	return gotool.Output(ctx, h.Path("lib"), append([]string{"GOWORK=off", "GOOS=", "GOARCH=", "GOFLAGS=" + goTool.flags}, env...), args...)
}

// goInstall builds commands aside and then moves them in, so that a kernel that
// is running never meets half a binary.
func (h Home) goInstall(goTool toolchain, packages ...string) func(context.Context, string) error {
	return func(ctx context.Context, scratch string) error {
		if _, err := h.inLibrary(ctx, goTool, []string{"GOBIN=" + scratch}, append([]string{"install"}, packages...)...); err != nil {
			return err
		}
		commands, err := os.ReadDir(scratch)
		for _, command := range commands {
			if err == nil {
				err = os.Rename(filepath.Join(scratch, command.Name()), h.Path("bin", command.Name()))
			}
		}
		return err
	}
}
