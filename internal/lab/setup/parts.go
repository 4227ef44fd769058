package setup

import (
	"cmp"
	"context"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/echarts"
	"github.com/slicelab/slicelab/internal/gotool"
	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/safefile"
)

const (
	oldestGo = "go1.26"
	gopls    = "golang.org/x/tools/gopls@v0.23.0"
)

// toolchain is the go command that cells will be built with.
type toolchain struct{ version, root, cache string }

func findGo(ctx context.Context) (toolchain, error) {
	out, err := gotool.Output(ctx, "", nil, "env", "GOVERSION", "GOROOT", "GOCACHE")
	values := strings.Split(string(out), "\n")
	if err != nil || len(values) < 3 {
		return toolchain{}, fmt.Errorf("the go command is needed: install Go 1.26 or later from https://go.dev/dl (%w)", err)
	}
	if version.IsValid(values[0]) && version.Compare(values[0], oldestGo) < 0 {
		return toolchain{}, fmt.Errorf("the go on PATH is %s: install Go 1.26 or later from https://go.dev/dl", values[0])
	}
	return toolchain{values[0], values[1], values[2]}, nil
}

func (in Installer) parts(goTool toolchain) ([]part, error) {
	library, err := readLibrary(in.Sources)
	if err != nil {
		return nil, err
	}
	sources, modules := library.digest()+goTool.version, files{"go.mod": library["go.mod"]}.digest()+goTool.version
	built := func(names ...string) func() bool {
		return func() bool {
			return !slices.ContainsFunc(names, func(name string) bool { return !exists(in.Path("bin", name)) })
		}
	}
	return []part{
		{name: "library", title: "the library", from: sources,
			intact: func() bool { return library.equal(in.Path("lib")) },
			make:   func(context.Context, string) error { return library.replace(in.Path("lib")) }},
		{name: "kernel", title: "gonb and goimports", from: modules, intact: built("gonb", "goimports"),
			make: in.goInstall("github.com/janpfeifer/gonb", "golang.org/x/tools/cmd/goimports")},
		{name: "pictureserver", title: "the picture server", from: sources, intact: built("pictureserver"),
			make: in.goInstall("./internal/cmd/pictureserver")},
		{name: "gopls", title: "gopls", from: gopls + goTool.version, intact: built("gopls"),
			make: in.goInstall(gopls), without: "cells have no completion"},
		{name: "echarts", title: "ECharts", from: echarts.Integrity, intact: func() bool { return in.ECharts() != nil },
			make: in.getECharts, without: "charts stay still pictures"},
		{name: "jupyter", title: "JupyterLab", from: jupyter.OnPath(),
			intact: func() bool { _, err := in.Jupyter(); return err == nil },
			make:   func(ctx context.Context, _ string) error { return jupyter.Choose(ctx, in.Path("jupyter")) }},
		{name: "kernelspec", title: "the kernelspec", from: in.Kernelspec,
			intact: func() bool { return in.kernelspec(goTool).equal(in.Kernelspec) && goShim.equal(in.Path("bin")) },
			make:   func(context.Context, string) error { return in.writeKernelspec(goTool) }},
		{name: "cache", title: "the build cache", from: sources + goTool.cache, intact: func() bool { return exists(goTool.cache) },
			make: in.warm},
	}, nil
}

// goInstall builds commands aside and then moves them in, so that a kernel that
// is running never meets half a binary.
func (in Installer) goInstall(packages ...string) func(context.Context, string) error {
	return func(ctx context.Context, scratch string) error {
		env := []string{"GOBIN=" + scratch, "GOWORK=off", "GOOS=", "GOARCH="}
		if _, err := gotool.Output(ctx, in.Path("lib"), env, append([]string{"install"}, packages...)...); err != nil {
			return err
		}
		commands, err := os.ReadDir(scratch)
		for _, command := range commands {
			if err == nil {
				err = os.Rename(filepath.Join(scratch, command.Name()), in.Path("bin", command.Name()))
			}
		}
		return err
	}
}

// ECharts returns the installed script, or nil if it is missing or damaged.
func (h Home) ECharts() []byte {
	script, err := os.ReadFile(h.Path(echarts.File))
	if err != nil || !echarts.Intact(script) {
		return nil
	}
	return script
}

func (in Installer) getECharts(ctx context.Context, scratch string) error {
	script, err := fetchECharts(ctx, scratch, cmp.Or(os.Getenv("SLICELAB_ECHARTS_URL"), echarts.CDN))
	if err != nil {
		return err
	}
	return safefile.Write(in.Path(echarts.File), script, 0o644)
}

// Jupyter returns the Jupyter that set-up chose.
func (h Home) Jupyter() (jupyter.Jupyter, error) { return jupyter.Chosen(h.Path("jupyter")) }
