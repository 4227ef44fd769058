package run

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Reached returns the user's files that have been written, made or removed since
// the copy was made, relative to a folder. It cannot tell who did it.
func (c *Copy) Reached(relativeTo string) (names []string) {
	if c == nil {
		return nil
	}
	for _, path := range c.users.changes(c.look(c.top)) {
		// Jupyter saves by itself.
		if name, err := filepath.Rel(relativeTo, path); err == nil && !isOwnOutput(path) &&
			filepath.Ext(path) != ".ipynb" {
			names = append(names, filepath.ToSlash(name))
		}
	}
	return names
}

// isOwnOutput reports whether this program's output is redirected to a file.
func isOwnOutput(path string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(f *os.File) bool {
		own, err := f.Stat()
		return err == nil && os.SameFile(info, own)
	})
}

// snapshot holds enough of each file, by its folder and name, to tell that it has changed.
type snapshot map[string]map[string]stamp

type stamp struct {
	size     int64
	mode     fs.FileMode
	modified time.Time
}

// To look at a file costs so much less than to copy it that the watch reaches this many times as far.
const watchedPerCopied = 10

// look takes a snapshot: of the working folders first, then from the top down.
func (c *Copy) look(top string) snapshot {
	s, left := snapshot{}, c.budget.Files*watchedPerCopied
	queue := []string{top}
	if top == c.top {
		queue = slices.Concat(c.dirs, queue)
	}
	for ; len(queue) > 0 && left > 0; queue = queue[1:] {
		dir := queue[0]
		if s[dir] != nil {
			continue
		}
		entries, _ := os.ReadDir(dir) // what cannot be read cannot be watched
		s[dir], left = map[string]stamp{}, left-len(entries)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			switch info, err := entry.Info(); {
			case err != nil || c.isForeign(path, entry.IsDir()):
			case entry.IsDir():
				s[dir][entry.Name()], queue = stamp{mode: info.Mode()}, append(queue, path)
			default:
				s[dir][entry.Name()] = stamp{info.Size(), info.Mode(), info.ModTime()}
			}
		}
	}
	return s
}

// changes compares the folders that both snapshots hold. A new or removed folder counts as one change.
func (s snapshot) changes(later snapshot) (paths []string) {
	for dir, before := range s {
		after, known := later[dir]
		for _, names := range []map[string]stamp{before, after} {
			for name := range names {
				if known && before[name] != after[name] {
					paths = append(paths, filepath.Join(dir, name))
				}
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
