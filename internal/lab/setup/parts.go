package setup

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/slicelab/slicelab/internal/lab/course"
	"github.com/slicelab/slicelab/internal/lab/jupyter"
	"github.com/slicelab/slicelab/internal/lab/wasmscript"
	"github.com/slicelab/slicelab/internal/render/pinned"
	"github.com/slicelab/slicelab/internal/serve/export/page"
)

const gopls = "golang.org/x/tools/gopls@v0.23.0"

// parts finds the go command, and lists what set-up makes with it, in order.
func (in *Installer) parts(ctx context.Context) (_ []part, err error) {
	if in.goTool, err = findGo(ctx); err != nil {
		return nil, err
	}
	if in.AllUsers {
		in.goTool.cache = in.Path("cache")
	}
	library, err := readAll(in.sources)
	lib, goVersion := in.Path("lib"), in.goTool.version
	everything := library.digest() + runtime.Version()
	delete(library, course.Archive)
	sources, modules := library.digest()+goVersion, files{"": library["go.mod"]}.digest()+goVersion
	return []part{
		{name: "library", title: "the library", from: sources,
			intact: func() bool { return library.areIn(lib) },
			make:   func(context.Context) error { return cmp.Or(os.RemoveAll(lib), library.write(lib, 0o644)) }},
		in.commands(part{name: "kernel", title: "gonb and goimports", from: modules},
			"github.com/janpfeifer/gonb", "golang.org/x/tools/cmd/goimports"),
		in.commands(part{name: "pictureserver", title: "the picture server", from: sources},
			"./internal/cmd/pictureserver", "./internal/lab/setup/keepimports", "./internal/lab/setup/quickbuild"),
		{name: "command", title: "the command, for cells", from: everything,
			intact: func() bool { return exists(in.Path("bin/slicelab")) }, make: in.copyCommand},
		in.commands(part{name: "gopls", title: "gopls", from: gopls + goVersion,
			without: "cells have no completion"}, gopls),
		in.pinned("echarts", "ECharts", "charts stay still pictures", pinned.ECharts),
		in.pinned("reveal", "reveal.js", "there are no slides", pinned.Reveal, pinned.RevealStyle, pinned.RevealNotes),
		in.pinned("temml", "Temml", "pages show TeX as it was typed",
			pinned.Temml, pinned.TemmlStyle, pinned.TemmlFont),
		{name: "model", title: "the model for browsers", from: sources, without: "outputs have no controls",
			intact: func() bool { return in.Model() != nil }, make: in.buildModel},
		{name: "jupyter", title: "JupyterLab", from: jupyter.OnPath(),
			intact: func() bool { _, err := in.Jupyter(); return err == nil },
			make:   func(ctx context.Context) error { return jupyter.Choose(ctx, in.Path("jupyter")) }},
		{name: "kernelspec", title: "the kernelspec", from: in.Kernelspec + sources,
			intact: in.hasKernelspec, make: in.writeKernelspec},
		{name: "cache", title: "the build cache", from: sources + in.goTool.cache + in.goTool.flags,
			intact: func() bool { return exists(in.goTool.cache) }, make: in.warm},
	}, err
}

// copyCommand keeps the running command, which go run would throw away.
func (h Home) copyCommand(context.Context) error {
	path, _ := os.Executable()
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return files{"bin/slicelab": program}.write(h.Root, 0o755)
}

// checksumLine ends the model's script, so that damage to it is noticed.
func checksumLine(script []byte) []byte { return fmt.Appendf(nil, "// %x\n", sha256.Sum256(script)) }

func (h Home) buildModel(ctx context.Context) error {
	if err := os.RemoveAll(h.Path(page.ModelFile)); err != nil { // an older model must not outlive a failure
		return err
	}
	script, err := wasmscript.Build(ctx, h.Path("lib"), h.scratch())
	if err != nil {
		return err
	}
	return files{page.ModelFile: append(script, checksumLine(script)...)}.write(h.Root, 0o644)
}

// Model returns the script that brings the model to a browser, or nil if it is missing or damaged.
func (h Home) Model() []byte {
	script := read(h.Path(page.ModelFile))
	end := len(script) - len(checksumLine(nil))
	if end < 0 || !bytes.HasSuffix(script, checksumLine(script[:end])) {
		return nil
	}
	return script
}

// ECharts returns the installed script, or nil if it is missing or damaged.
func (h Home) ECharts() []byte { return pinned.ECharts.Read(h.Root) }

// Jupyter returns the Jupyter that set-up chose.
func (h Home) Jupyter() (jupyter.Jupyter, error) {
	j, err := jupyter.Chosen(h.Path("jupyter"))
	j.Data = filepath.Dir(filepath.Dir(h.Kernelspec))
	return j, err
}
