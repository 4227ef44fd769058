// Package setup installs, checks and removes what the lab needs.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// marker is the file that says a folder is slicelab's to fill and to remove.
const marker = "made-by-slicelab"

// Home is where an installation lives.
type Home struct {
	// Root is one folder within SLICELAB_HOME, which may hold a user's files too.
	Root       string
	Kernelspec string
}

// Locate returns the home that the environment names.
func Locate() (Home, error) {
	if runtime.GOOS == "windows" {
		return Home{}, errors.New("gonb does not run on Windows: use WSL or Docker")
	}
	base, jupyter := os.Getenv("SLICELAB_HOME"), os.Getenv("JUPYTER_DATA_DIR")
	user, err := os.UserHomeDir()
	if err != nil && (base == "" || jupyter == "") {
		return Home{}, fmt.Errorf("%w: set SLICELAB_HOME and JUPYTER_DATA_DIR", err)
	}
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(user, ".local", "share"))
	jupyterData := filepath.Join(data, "jupyter")
	if runtime.GOOS == "darwin" {
		data, jupyterData = filepath.Join(user, "Library", "Application Support"), filepath.Join(user, "Library", "Jupyter")
	}
	var h Home
	if h.Root, err = filepath.Abs(filepath.Join(cmp.Or(base, filepath.Join(data, "slicelab")), "runtime")); err != nil {
		return Home{}, err
	}
	// gonb splits its library path at commas, and PATH is split at colons.
	if strings.ContainsAny(h.Root, ",:") {
		return Home{}, fmt.Errorf("%s has a comma or a colon in it: set SLICELAB_HOME to a path without", h.Root)
	}
	h.Kernelspec, err = filepath.Abs(filepath.Join(cmp.Or(jupyter, jupyterData), "kernels", "slicelab"))
	return h, err
}

// Path returns a place within the home.
func (h Home) Path(parts ...string) string { return filepath.Join(h.Root, filepath.Join(parts...)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// claim makes dir slicelab's, unless it holds somebody else's files.
func claim(dir string) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 && !exists(filepath.Join(dir, marker)) {
		return fmt.Errorf("%s exists and slicelab did not make it: move it away, or choose another place", dir)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, marker), nil, 0o644)
}
