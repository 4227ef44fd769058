package setup

import (
	"embed"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/slicelab/slicelab/internal/render/pinned"
	"github.com/slicelab/slicelab/internal/serve/export/page"
)

//go:embed scripts
var scriptFolder embed.FS

// scripts returns what starts the kernel and stands between it and its tools.
func (h Home) scripts() files {
	all, _ := readLibrary(scriptFolder) // embedded files can be read
	if !exists(h.Path("bin", "gopls")) {
		delete(all, "scripts/gopls") // gonb must see that there is none
	}
	return all
}

type kernelJSON struct {
	Argv        []string          `json:"argv"`
	DisplayName string            `json:"display_name"`
	Language    string            `json:"language"`
	Interrupt   string            `json:"interrupt_mode"`
	Env         map[string]string `json:"env"`
}

func (h Home) kernelspec(goTool toolchain) files {
	literal := strings.NewReplacer("$", "$$").Replace // Jupyter expands variables in env
	// Plain strings always marshal.
	spec, _ := json.MarshalIndent(kernelJSON{
		Argv: []string{h.Path("scripts", "kernel"), "--kernel", "{connection_file}", "-go_work=" + h.Path("lib"),
			"-logtostderr=false", "-log_file=" + os.DevNull, "-stderrthreshold=FATAL"},
		DisplayName: "Go (slicelab)",
		Language:    "go",
		Interrupt:   "message", // a signal to the kernel's processes can end gopls
		Env: map[string]string{
			"PATH":                    literal(h.Path("scripts")+":"+h.Path("bin")) + ":${PATH}",
			"GOWORK":                  "",
			"SLICELAB_GO":             literal(goTool.command()),
			"SLICELAB_PICTURE_SERVER": literal(h.Path("bin", "pictureserver")),
		},
	}, "", "  ")
	all := files{"kernel.json": spec}
	if script := h.ECharts(); script != nil {
		all[pinned.ECharts.Name()] = script
	}
	if script := h.Model(); script != nil {
		all[page.ModelFile] = script
	}
	return all
}

func (h Home) writeKernelspec(goTool toolchain) error {
	if err := claim(h.Kernelspec); err != nil {
		return err
	}
	if err := h.scripts().write(h.Root, 0o755); err != nil {
		return err
	}
	if err := os.RemoveAll(filepath.Join(h.Kernelspec, page.ModelFile)); err != nil { // there may be no new one
		return err
	}
	return h.kernelspec(goTool).write(h.Kernelspec, 0o644)
}

// ownsKernelspec is false for one that starts another home's kernel.
func (h Home) ownsKernelspec() bool {
	var spec kernelJSON
	text, err := os.ReadFile(filepath.Join(h.Kernelspec, "kernel.json"))
	foreign := err == nil && json.Unmarshal(text, &spec) == nil && len(spec.Argv) > 0 && filepath.Dir(filepath.Dir(spec.Argv[0])) != h.Root
	return exists(filepath.Join(h.Kernelspec, marker)) && !foreign
}
