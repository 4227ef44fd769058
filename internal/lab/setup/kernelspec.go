package setup

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"strings"

	"github.com/slicelab/slicelab/internal/render/pinned"
	"github.com/slicelab/slicelab/internal/serve/export/page"
)

//go:embed scripts
var scriptFolder embed.FS

// scripts returns what starts the kernel and stands between it and its tools.
func (h Home) scripts(embedded fs.FS) files {
	all, _ := readAll(embedded) // embedded files can be read
	for name, text := range all {
		all[name] = bytes.ReplaceAll(text, []byte("\r"), nil) // sh cannot run what git checked out with CRLF
	}
	if !exists(h.Path("bin/gopls")) {
		delete(all, "scripts/gopls") // gonb must see that there is none
	}
	return all
}

func (in Installer) kernelspec() files {
	literal := strings.NewReplacer("$", "$$").Replace // Jupyter expands variables in env
	// Plain strings always marshal.
	spec, _ := json.MarshalIndent(map[string]any{
		"argv": []string{in.Path("scripts/kernel"), "--kernel", "{connection_file}", "-go_work=" + in.Path("lib"),
			"-logtostderr=false", "-log_file=/dev/null", "-stderrthreshold=FATAL"},
		"display_name":   "Go (slicelab)",
		"language":       "go",
		"interrupt_mode": "message", // a signal to the kernel's processes can end gopls
		"env": map[string]string{
			"PATH":                    literal(in.Path("scripts")+":"+in.Path("bin")) + ":${PATH}",
			"GOWORK":                  "",
			"SLICELAB_GO":             literal(in.goTool.command()),
			"SLICELAB_PICTURE_SERVER": literal(in.Path("bin/pictureserver")),
		},
	}, "", "  ")
	all := files{"kernel.json": spec, pinned.ECharts.Name(): in.ECharts(), page.ModelFile: in.Model()}
	maps.DeleteFunc(all, func(_ string, data []byte) bool { return data == nil })
	return all
}

func (in Installer) hasKernelspec() bool {
	return in.kernelspec().areIn(in.Kernelspec) && in.scripts(scriptFolder).areIn(in.Root)
}

func (in Installer) writeKernelspec(context.Context) error {
	if err := claim(in.Kernelspec); err != nil {
		return err
	}
	return cmp.Or(os.RemoveAll(in.Kernelspec+"/"+page.ModelFile), // there may be no new one
		in.scripts(scriptFolder).write(in.Root, 0o755), in.kernelspec().write(in.Kernelspec, 0o644))
}

// ownsKernelspec is false for one that starts another home's kernel.
func (h Home) ownsKernelspec() bool {
	var spec struct{ Argv []string }
	_ = json.Unmarshal(read(h.Kernelspec+"/kernel.json"), &spec) // one that is damaged starts no kernel
	return exists(h.Kernelspec+"/"+marker) && (len(spec.Argv) == 0 || strings.HasPrefix(spec.Argv[0], h.Path("")))
}
