package run

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// filler makes the folders of a copy real, one at a time. What is in a real
// folder and is not copied becomes a link at the end.
type filler struct {
	*Copy
	left   Budget
	listed map[string][]fs.DirEntry // the real folders
}

func (c *Copy) fill() error {
	f := filler{Copy: c, left: c.budget, listed: map[string][]fs.DirEntry{}}
	var testdata []string
	for _, dir := range c.dirs {
		if info, err := os.Lstat(filepath.Join(dir, "testdata")); err == nil && info.IsDir() {
			testdata = append(testdata, filepath.Join(dir, "testdata"))
		}
	}
	f.left.Files /= 2
	err := f.copyBelow(testdata)
	f.left.Files = max(f.left.Files, 0) + c.budget.Files/2
	for ring := slices.Clone(c.dirs); len(ring) > 0; { // each ring is the parents of the last
		err = errors.Join(err, f.copyBelow(ring))
		ring = slices.DeleteFunc(ring, func(dir string) bool { return dir == c.top || !isWithin(dir, c.top) })
		for i, dir := range ring {
			ring[i] = filepath.Dir(dir)
		}
	}
	for _, dir := range c.dirs {
		for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			f.list(filepath.Dir(dir))
		}
	}
	for dir, entries := range f.listed {
		if len(entries) <= crowded || isWithin(dir, c.top) || slices.Contains(c.dirs, dir) {
			for _, entry := range entries {
				path := filepath.Join(dir, entry.Name())
				_ = os.Symlink(path, c.Path(path)) // it fails for what was copied
			}
		}
	}
	c.fresh = c.look(c.Prefix)
	return err
}

// A folder above the tree with more entries than this, such as /tmp, gets no links.
const crowded = 500

// list returns a folder's entries, the first time that it is asked.
func (f *filler) list(dir string) []fs.DirEntry {
	if _, done := f.listed[dir]; done {
		return nil
	}
	f.listed[dir], _ = os.ReadDir(dir) // what the user cannot read, the program cannot
	return f.listed[dir]
}

// copyBelow copies some folders and those below them, the shallowest first.
func (f *filler) copyBelow(dirs []string) error {
	for queue := slices.Clone(dirs); len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		if !slices.Contains(dirs, dir) && !f.affords(dir) {
			continue
		}
		if err := os.MkdirAll(f.Path(dir), 0o755); err != nil {
			return err
		}
		for _, entry := range f.list(dir) {
			path := filepath.Join(dir, entry.Name())
			if f.left.Files--; entry.IsDir() && !f.isForeign(path, true) {
				queue = append(queue, path)
			} else if err := f.copyFile(path, entry); err != nil {
				return err
			}
		}
	}
	return nil
}

// affords reports whether a folder leaves half of the budget for others.
func (f *filler) affords(dir string) bool {
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(max(f.left.Files/2, 1))
	return len(names) < f.left.Files/2
}

func (f *filler) copyFile(path string, entry fs.DirEntry) error {
	if target, err := os.Readlink(path); err == nil {
		if final, err := filepath.EvalSymlinks(target); err == nil && filepath.IsAbs(target) && isWithin(final, f.top) {
			target = f.Path(final)
		}
		return os.Symlink(target, f.Path(path))
	}
	info, err := entry.Info()
	// Half, to leave room for small files.
	if err != nil || !info.Mode().IsRegular() || f.left.Files < 0 || info.Size() > f.left.Bytes/2 {
		return nil //nolint:nilerr // a link will do
	}
	from, err := os.Open(path)
	if err != nil {
		return nil //nolint:nilerr // a link fails in the same way
	}
	defer from.Close()
	to, err := os.OpenFile(f.Path(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	f.left.Bytes -= info.Size()
	return cmp.Or(err, to.Chmod(info.Mode().Perm()), to.Close(), os.Chtimes(to.Name(), info.ModTime(), info.ModTime()))
}
