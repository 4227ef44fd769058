package setup

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/slicelab/slicelab/internal/lab/course"
	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/plumbing/safefile"
	"github.com/slicelab/slicelab/internal/render/pinned"
)

const gopls = "golang.org/x/tools/gopls@v0.23.0"

func (in Installer) parts(goTool toolchain) ([]part, error) {
	library, err := readLibrary(in.Sources)
	if err != nil {
		return nil, err
	}
	lessons, err := fs.ReadFile(in.Sources, course.Archive)
	if err != nil {
		return nil, err
	}
	sources, modules := library.digest()+goTool.version, files{"go.mod": library["go.mod"]}.digest()+goTool.version
	return []part{
		{name: "library", title: "the library", from: sources,
			intact: func() bool { return library.equal(in.Path("lib")) },
			make:   func(context.Context, string) error { return library.replace(in.Path("lib")) }},
		{name: "kernel", title: "gonb and goimports", from: modules, commands: []string{"gonb", "goimports"},
			make: in.goInstall(goTool, "github.com/janpfeifer/gonb", "golang.org/x/tools/cmd/goimports")},
		{name: "pictureserver", title: "the picture server", from: sources, commands: []string{"pictureserver", "keepimports", "quickbuild"},
			make: in.goInstall(goTool, "./internal/cmd/pictureserver", "./internal/lab/setup/keepimports", "./internal/lab/setup/quickbuild")},
		{name: "command", title: "the command, for cells", from: sources + files{"": lessons}.digest() + runtime.Version(),
			commands: []string{"slicelab"}, make: in.copyCommand},
		{name: "gopls", title: "gopls", from: gopls + goTool.version, commands: []string{"gopls"},
			make: in.goInstall(goTool, gopls), without: "cells have no completion"},
		in.pinned("echarts", "ECharts", "charts stay still pictures", pinned.ECharts),
		in.pinned("reveal", "reveal.js", "there are no slides", pinned.Reveal, pinned.RevealStyle, pinned.RevealNotes),
		in.pinned("temml", "Temml", "pages show TeX as it was typed", pinned.Temml, pinned.TemmlStyle, pinned.TemmlFont),
		{name: "model", title: "the model for browsers", from: sources, intact: func() bool { return in.Model() != nil },
			make: in.buildModel, without: "outputs have no controls"},
		{name: "jupyter", title: "JupyterLab", from: jupyter.OnPath(),
			intact: func() bool { _, err := in.Jupyter(); return err == nil },
			make:   func(ctx context.Context, _ string) error { return jupyter.Choose(ctx, in.Path("jupyter")) }},
		{name: "kernelspec", title: "the kernelspec", from: in.Kernelspec + sources,
			intact: func() bool { return in.kernelspec(goTool).equal(in.Kernelspec) && in.scripts().equal(in.Root) },
			make:   func(context.Context, string) error { return in.writeKernelspec(goTool) }},
		{name: "cache", title: "the build cache", from: sources + goTool.cache + goTool.flags, intact: func() bool { return exists(goTool.cache) },
			make: func(ctx context.Context, scratch string) error {
				if in.AllUsers {
					return in.warmForAll(ctx, goTool, scratch)
				}
				return in.warm(ctx, goTool, scratch)
			}},
	}, nil
}

// copyCommand keeps the running command, which go run would throw away.
func (h Home) copyCommand(context.Context, string) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return safefile.Write(h.Path("bin", "slicelab"), program, 0o755)
}

// ECharts returns the installed script, or nil if it is missing or damaged.
func (h Home) ECharts() []byte { return pinned.ECharts.Read(h.Root) }

// Jupyter returns the Jupyter that set-up chose.
func (h Home) Jupyter() (jupyter.Jupyter, error) {
	j, err := jupyter.Chosen(h.Path("jupyter"))
	j.Data = filepath.Dir(filepath.Dir(h.Kernelspec))
	return j, err
}
