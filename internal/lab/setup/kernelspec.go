package setup

import (
	"context"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/slicelab/slicelab/internal/echarts"
	"github.com/slicelab/slicelab/internal/gotool"
	"github.com/slicelab/slicelab/kernelext/trace"
)

var (
	//go:embed go.sh
	goScript []byte
	goShim   = files{"go": goScript}
)

type kernelJSON struct {
	Argv        []string          `json:"argv"`
	DisplayName string            `json:"display_name"`
	Language    string            `json:"language"`
	Env         map[string]string `json:"env"`
}

func (goTool toolchain) command() string { return filepath.Join(goTool.root, "bin", "go") }

func (h Home) kernelspec(goTool toolchain) files {
	literal := strings.NewReplacer("$", "$$").Replace // Jupyter expands variables in env
	// Plain strings always marshal.
	spec, _ := json.MarshalIndent(kernelJSON{
		Argv: []string{h.Path("bin", "gonb"), "--kernel", "{connection_file}", "-go_work=" + h.Path("lib"),
			"-logtostderr=false", "-log_file=" + os.DevNull, "-stderrthreshold=FATAL"},
		DisplayName: "Go (slicelab)",
		Language:    "go",
		Env: map[string]string{
			"PATH":                    literal(h.Path("bin")) + ":${PATH}",
			"GOWORK":                  "",
			"SLICELAB_GO":             literal(goTool.command()),
			"SLICELAB_PICTURE_SERVER": literal(h.Path("bin", "pictureserver")),
		},
	}, "", "  ")
	all := files{"kernel.json": spec}
	if script := h.ECharts(); script != nil {
		all[echarts.File] = script
	}
	return all
}

func (h Home) writeKernelspec(goTool toolchain) error {
	if err := claim(h.Kernelspec); err != nil {
		return err
	}
	if err := goShim.write(h.Path("bin"), 0o755); err != nil {
		return err
	}
	return h.kernelspec(goTool).write(h.Kernelspec, 0o644)
}

// ownsKernelspec is false for one that starts another home's kernel.
func (h Home) ownsKernelspec() bool {
	var spec kernelJSON
	text, err := os.ReadFile(filepath.Join(h.Kernelspec, "kernel.json"))
	foreign := err == nil && json.Unmarshal(text, &spec) == nil && len(spec.Argv) > 0 && spec.Argv[0] != h.Path("bin", "gonb")
	return exists(filepath.Join(h.Kernelspec, marker)) && !foreign
}

const warmCell = `package main

import (
	_ "flag"
	_ "testing"

	_ "github.com/janpfeifer/gonb/gonbui"
	"github.com/slicelab/slicelab/kernelext"
	_ "github.com/slicelab/slicelab/kernelext/figure"
)

func main() { kernelext.SizeClasses() }
`

// warm builds a cell the way gonb will, which also caches all that the go
// command would later need the network for.
func (h Home) warm(ctx context.Context, dir string) error {
	if err := (files{"main.go": []byte(warmCell)}).write(dir, 0o644); err != nil {
		return err
	}
	for _, args := range [][]string{{"mod", "init", "cell"}, {"work", "init", ".", h.Path("lib")}, {"build", "-tags=slicelab_cell"}} {
		if _, err := gotool.Output(ctx, dir, []string{"GOWORK=" + filepath.Join(dir, "go.work")}, args...); err != nil {
			return err
		}
	}
	_, err := trace.Run(ctx, "fmt.Println([]int{1})", trace.Options{})
	return err
}
