package setup

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// openToAll fails if other users cannot reach one of the paths, which need not exist yet.
func openToAll(paths ...string) error {
	for _, path := range paths {
		resolved, _ := filepath.EvalSymlinks(path)
		for dir := cmp.Or(resolved, path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if info, err := os.Stat(dir); err == nil && info.Mode()&0o001 == 0 {
				return fmt.Errorf("other users cannot reach %s, because %s is closed to them", path, dir)
			}
		}
	}
	return nil
}

// fetchModules fills a module cache within the home, from the administrator's own if it can.
func (in Installer) fetchModules(ctx context.Context) error {
	out, err := in.inLibrary(ctx, nil, "env", "GOMODCACHE", "GOPROXY")
	if err != nil {
		return err
	}
	cache, proxy, _ := strings.Cut(out, "\n")
	env := []string{"GOMODCACHE=" + in.Path("modules"), "GOPROXY=file://" + cache + "/cache/download," + proxy}
	_, err = in.inLibrary(ctx, env, "list", "-modcacherw", "-deps",
		"./kernelext/...", "./sim/...", "github.com/janpfeifer/gonb/gonbui")
	return err
}

// shareCache prepares the build cache for the kernel script, which gives each user links to it.
func (in Installer) shareCache() error {
	// The go command removes entries that look unused, and a user cannot mark these as used.
	future := time.Now().AddDate(50, 0, 0)
	return cmp.Or(
		os.RemoveAll(in.goTool.cache+"/trim.txt"), // each user keeps their own
		filepath.WalkDir(in.goTool.cache, func(path string, _ fs.DirEntry, err error) error {
			return cmp.Or(err, os.Chtimes(path, future, future))
		}),
		files{"edition": []byte(rand.Text() + "\n")}.write(in.Root, 0o644))
}
