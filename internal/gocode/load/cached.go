package load

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

// leaveModuleCache works round the go command's refusal to overlay a file in the
// module cache: its module is copied, and an overlaid go.mod or go.work points there.
func (o *Overlay) leaveModuleCache(files map[string][]byte) (map[string][]byte, error) {
	moved, copies := map[string][]byte{}, map[string]string{}
	for path, text := range files {
		if mod := o.module.cachedModule(path); mod != nil {
			if copies[mod.Path] == "" {
				copies[mod.Path] = filepath.Join(o.Dir, fmt.Sprint("module", len(copies)))
				if err := copyModule(copies[mod.Path], mod); err != nil {
					return nil, err
				}
			}
			path = copies[mod.Path] + strings.TrimPrefix(path, mod.Dir)
		}
		moved[path] = text
	}
	if len(copies) == 0 {
		return moved, nil
	}
	path, text, err := o.module.replacing(copies)
	moved[path] = text
	return moved, err
}

func (m *Module) cachedModule(path string) *packages.Module {
	for _, f := range m.Files {
		if f.Downloaded && filepath.Dir(f.Path) == filepath.Dir(path) {
			return f.Package.Module
		}
	}
	return nil
}

func copyModule(dir string, mod *packages.Module) error {
	if err := os.CopyFS(dir, os.DirFS(mod.Dir)); err != nil {
		return err
	}
	goMod, err := os.ReadFile(mod.GoMod) // the cache has one even if the module has none
	return cmp.Or(err, os.WriteFile(filepath.Join(dir, "go.mod"), goMod, 0o600))
}

// replacing returns go.work or go.mod with modules replaced by folders.
func (m *Module) replacing(folders map[string]string) (path string, text []byte, err error) {
	path, args := m.env.GOMOD, []string{"mod", "edit", "-print"}
	if m.inWorkspace() {
		path, args[0] = m.env.GOWORK, "work"
	}
	for module, dir := range folders {
		args = append(args, "-replace="+module+"="+dir)
	}
	text, err = m.ask(context.Background(), append(args, path)...)
	return path, text, err
}
