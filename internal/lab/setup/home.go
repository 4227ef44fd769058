// Package setup installs, checks and removes what the lab needs.
package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/lab/homes"
	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

const (
	// marker is the file that says a folder is slicelab's to fill and to remove.
	marker = "made-by-slicelab"
	// record is the file in which an installation keeps its own [Home].
	record = "home.json"
)

// Home is where an installation lives.
type Home struct {
	// Root is one folder within SLICELAB_HOME, which may hold a user's files too.
	Root       string
	Kernelspec string
	AllUsers   bool // an administrator made it, and others only read it
	inside     bool // the running command is this installation's own copy
}

// Locate returns the home that the running command is part of, or else the one
// that the environment names.
func Locate() (Home, error) {
	user, err := os.UserHomeDir()
	if err != nil && (os.Getenv("SLICELAB_HOME") == "" || os.Getenv("JUPYTER_DATA_DIR") == "") {
		return Home{}, fmt.Errorf("%w: set SLICELAB_HOME and JUPYTER_DATA_DIR", err)
	}
	return locate(homes.OfUser(user), jupyterFolder(runtime.GOOS, user))
}

// LocateForAllUsers is [Locate] for an installation that all users share.
func LocateForAllUsers() (Home, error) {
	h, err := locate(homes.ForAllUsers, "/usr/local/share/jupyter")
	if err == nil && runtime.GOOS != "linux" {
		err = errors.New("an installation for all users needs Linux")
	}
	h.AllUsers = true
	return h, err
}

func locate(base, jupyterData string) (h Home, err error) {
	if runtime.GOOS == "windows" {
		return Home{}, errors.New("gonb does not run on Windows: use WSL or Docker")
	}
	if command, err := os.Executable(); err == nil {
		if h, ok := recorded(filepath.Dir(filepath.Dir(command))); ok {
			h.inside = true
			return h, nil
		}
	}
	if h.Root, err = filepath.Abs(filepath.Join(cmp.Or(os.Getenv("SLICELAB_HOME"), base), "runtime")); err != nil {
		return Home{}, err
	}
	// gonb splits its library path at commas, and PATH is split at colons.
	if strings.ContainsAny(h.Root, ",:") {
		return Home{}, fmt.Errorf("%s has a comma or a colon in it: set SLICELAB_HOME to a path without", h.Root)
	}
	if shared, ok := recorded(h.Root); ok && shared.AllUsers {
		return shared, nil
	}
	h.Kernelspec, err = filepath.Abs(filepath.Join(cmp.Or(os.Getenv("JUPYTER_DATA_DIR"), jupyterData), "kernels", "slicelab"))
	return h, err
}

// jupyterFolder returns where Jupyter keeps a user's data by default.
func jupyterFolder(goos, user string) string {
	data := homes.UserData(goos, user)
	if goos != "darwin" {
		return filepath.Join(data, "jupyter")
	}
	value, set := os.LookupEnv("JUPYTER_PLATFORM_DIRS")
	if set && !slices.Contains([]string{"no", "n", "false", "off", "0", "0.0"}, strings.ToLower(value)) { // Jupyter's own rule
		return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), data), "Jupyter")
	}
	return filepath.Join(user, "Library", "Jupyter")
}

// JupyterRuntime returns the folder in which this user's servers are listed.
func JupyterRuntime() (string, error) {
	user, _ := os.UserHomeDir() // Locate has asked for JUPYTER_DATA_DIR if there is none
	jupyterData := jupyterFolder(runtime.GOOS, user)
	return filepath.Abs(cmp.Or(os.Getenv("JUPYTER_RUNTIME_DIR"), filepath.Join(cmp.Or(os.Getenv("JUPYTER_DATA_DIR"), jupyterData), "runtime")))
}

// recorded returns the home that root says it is. A copy of a home is not that home.
func recorded(root string) (h Home, ok bool) {
	text, err := os.ReadFile(filepath.Join(root, record))
	if err != nil || json.Unmarshal(text, &h) != nil {
		return Home{}, false
	}
	here, _ := os.Stat(root)
	there, _ := os.Stat(h.Root)
	return h, os.SameFile(here, there)
}

func (h Home) writeRecord() error {
	text, err := json.Marshal(h)
	if err != nil {
		return err
	}
	return safefile.Write(h.Path(record), text, 0o644)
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
