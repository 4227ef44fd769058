package setup

import (
	"context"
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

// openToAll fails if other users cannot reach one of the paths, which need not exist yet.
func openToAll(paths ...string) error {
	for _, path := range paths {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
		for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if info, err := os.Stat(dir); err == nil && info.Mode().Perm()&0o001 == 0 {
				return fmt.Errorf("other users cannot reach %s, because %s is closed to them", path, dir)
			}
		}
	}
	return nil
}

// warmForAll fills a module cache and a build cache within the home. The kernel
// script gives each user links to them.
func (h Home) warmForAll(ctx context.Context, goTool toolchain, scratch string) error {
	if err := h.fetchModules(ctx, goTool); err != nil {
		return err
	}
	if err := h.warm(ctx, goTool, scratch); err != nil {
		return err
	}
	if err := preserve(goTool.cache); err != nil {
		return err
	}
	return safefile.Write(h.Path("edition"), []byte(rand.Text()+"\n"), 0o644)
}

// fetchModules gets the modules of all that a cell may import, from the administrator's own cache if it can.
func (h Home) fetchModules(ctx context.Context, goTool toolchain) error {
	out, err := h.inLibrary(ctx, goTool, nil, "env", "GOMODCACHE", "GOPROXY")
	if err != nil {
		return err
	}
	cache, proxy, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	env := []string{"GOMODCACHE=" + h.Path("modules"), "GOPROXY=file://" + cache + "/cache/download," + proxy}
	_, err = h.inLibrary(ctx, goTool, env, "list", "-modcacherw", "-deps", "./kernelext/...", "./sim/...", "github.com/janpfeifer/gonb/gonbui")
	return err
}

// preserve dates a build cache in the future. The go command removes entries
// that look unused, and a user cannot mark these as used.
func preserve(cache string) error {
	if err := os.RemoveAll(filepath.Join(cache, "trim.txt")); err != nil { // each user keeps their own
		return err
	}
	future := time.Now().AddDate(50, 0, 0)
	return filepath.WalkDir(cache, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.Chtimes(path, future, future)
	})
}
