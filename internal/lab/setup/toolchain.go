package setup

import (
	"cmp"
	"context"
	"fmt"
	"go/version"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
)

const oldestGo, getGo = "go1.26", "install Go 1.26 or later from https://go.dev/dl"

// toolchain is the go command that cells will be built with.
type toolchain struct{ version, root, cache, flags string }

func (goTool toolchain) command() string { return goTool.root + "/bin/go" }

// moduleFlag is meant for the user's own modules.
var moduleFlag = regexp.MustCompile(` --?mod(?:file)?=\S*`)

func findGo(ctx context.Context) (toolchain, error) {
	out, err := gotool.Output(ctx, "", nil, "env", "GOVERSION", "GOROOT", "GOCACHE", "GOFLAGS")
	values := strings.Split(string(out), "\n")
	switch {
	case len(values) < 4:
		return toolchain{}, fmt.Errorf("the go command is needed: %s (%w)", getGo, err)
	case version.IsValid(values[0]) && version.Compare(values[0], oldestGo) < 0:
		return toolchain{}, fmt.Errorf("the go on PATH is %s: %s", values[0], getGo)
	}
	// The flags are never empty, which would bring back those of go env -w.
	return toolchain{values[0], values[1], values[2], moduleFlag.ReplaceAllString(" "+values[3], " ")}, nil
}

// inLibrary runs the go command on the installed library, for this machine unless env says otherwise.
func (in Installer) inLibrary(ctx context.Context, env []string, args ...string) (string, error) {
	env = append([]string{"GOWORK=off", "GOOS=", "GOARCH=", "GOFLAGS=" + in.goTool.flags}, env...)
	out, err := gotool.Output(ctx, in.Path("lib"), env, args...)
	return strings.TrimSpace(string(out)), err
}

// commands completes a part that puts the commands of some packages in bin. It builds
// them aside and then moves them in, so that a kernel that is running never meets half a binary.
func (in Installer) commands(p part, packages ...string) part {
	var names []string
	for _, pkg := range packages {
		name, _, _ := strings.Cut(path.Base(pkg), "@")
		names = append(names, name)
	}
	missing := func(name string) bool { return !exists(in.Path("bin/" + name)) }
	p.intact = func() bool { return !slices.ContainsFunc(names, missing) }
	p.make = func(ctx context.Context) error {
		_, err := in.inLibrary(ctx, []string{"GOBIN=" + in.scratch()}, append([]string{"install"}, packages...)...)
		for _, name := range names {
			err = cmp.Or(err, os.MkdirAll(in.Path("bin"), 0o755),
				os.Rename(in.scratch()+"/"+name, in.Path("bin/"+name)))
		}
		return err
	}
	return p
}
