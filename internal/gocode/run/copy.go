package run

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Copy is a temporary stand-in for a user's tree, so that what altered code
// writes does not land there. A path in it is Prefix and then the original path.
//
// The files nearest to the working folders are copied, as far as a budget goes.
// The others, and all that is around the tree, are links, so everything can be
// read. A program can still write through a link or to an absolute path: see [Copy.Reached].
type Copy struct {
	Prefix string
	top    string   // of the user's tree
	dirs   []string // the working folders
	budget Budget
	shared bool // top is no project's folder, but one such as the home folder
	users  snapshot
	fresh  snapshot // of the copy
}

// Budget is the most that is copied.
type Budget struct {
	Files int
	Bytes int64
}

// The budgets: for the tests of a module, and for a program whose result is awaited at once.
var (
	ForTests   = Budget{10_000, 512 << 20}
	ForProgram = Budget{2_000, 64 << 20}
)

// Each working folder adds this many files to the budget.
const filesPerFolder = 50

// NewCopy copies the tree that root is in, for runs in dirs. The paths are absolute and hold no link.
func NewCopy(root string, dirs []string, budget Budget) (*Copy, error) {
	temp, err := os.MkdirTemp("", "slicelab-")
	if err != nil {
		return nil, err
	}
	budget.Files += filesPerFolder * len(dirs)
	c := &Copy{top: topOf(root), dirs: dirs, budget: budget}
	home, _ := os.UserHomeDir()
	c.shared = isWithin(home, c.top) || filepath.Dir(temp) == c.top
	if c.Prefix, err = filepath.EvalSymlinks(temp); err == nil { // as os.Getwd would give it
		c.users = c.look(c.top)
		err = c.fill()
	}
	if err != nil {
		removeAll(temp)
		return nil, err
	}
	return c, nil
}

// topOf returns the repository or workspace around a folder, or else the folder.
func topOf(root string) string {
	home, _ := os.UserHomeDir()
	top := root
	for dir := root; dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if _, err := os.Lstat(filepath.Join(dir, "go.work")); err == nil {
			top = dir
		}
	}
	return top
}

// Path returns the copy's version of a path. A nil Copy is the tree itself.
func (c *Copy) Path(original string) string {
	if c == nil {
		return original
	}
	return filepath.Join(c.Prefix, original[len(filepath.VolumeName(original)):])
}

// Original turns the copy's paths in a text into the user's.
func (c *Copy) Original(text string) string {
	if c == nil {
		return text
	}
	return strings.ReplaceAll(text, c.Prefix, "")
}

// Reset undoes what has been written in the copy.
func (c *Copy) Reset() error {
	if c == nil || len(c.fresh.changes(c.look(c.Prefix))) == 0 {
		return nil
	}
	removeAll(c.Prefix)
	return cmp.Or(os.Mkdir(c.Prefix, 0o700), c.fill())
}

// Close removes the copy.
func (c *Copy) Close() {
	if c != nil {
		removeAll(c.Prefix)
	}
}

// isForeign reports whether something in the tree is not the project's. It is neither copied nor watched.
func (c *Copy) isForeign(path string, isDir bool) bool {
	name, temp := filepath.Base(path), filepath.Dir(c.Prefix)
	if isDir {
		return name == ".git" || name == "node_modules" || name == ".ipynb_checkpoints" ||
			path == temp || path == os.Getenv("GOCACHE") || c.shared && filepath.Dir(path) == c.top
	}
	return filepath.Dir(path) == temp && strings.HasPrefix(name, "slicelab-")
}

func isWithin(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
