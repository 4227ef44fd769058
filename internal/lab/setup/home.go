// Package setup installs, checks and removes what the lab needs.
package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/slicelab/slicelab/internal/lab/homes"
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
	Root           string
	Kernelspec     string
	AllUsers       bool   // an administrator made it, and others only read it
	JupyterRuntime string `json:"-"` // the folder in which this user's servers are listed
}

// Locate returns the installer of the home that the running command is part of, or
// else of the one that the environment names. sources is the module, as embedded in the command.
func Locate(allUsers bool, sources fs.FS, progress io.Writer) (in Installer, err error) {
	user, noUser := os.UserHomeDir()
	base, jupyterData := homes.OfUser(user), jupyterFolder(runtime.GOOS, user)
	if allUsers {
		base, jupyterData = homes.ForAllUsers, "/usr/local/share/jupyter"
	} else if noUser != nil {
		base, jupyterData = "", ""
	}
	base, jupyterData = folderIn("SLICELAB_HOME", base), folderIn("JUPYTER_DATA_DIR", jupyterData)
	switch {
	case runtime.GOOS == "windows":
		err = errors.New("gonb does not run on Windows: use WSL or Docker")
	case allUsers && runtime.GOOS != "linux":
		err = errors.New("an installation for all users needs Linux")
	case base == "" || jupyterData == "":
		err = errors.New("there is no home folder: set SLICELAB_HOME and JUPYTER_DATA_DIR")
	case strings.ContainsAny(base, ",:"): // gonb splits its library path at commas, and PATH is split at colons
		err = fmt.Errorf("%s has a comma or a colon in it: set SLICELAB_HOME to a path without", base)
	}
	in.sources, in.progress = sources, progress
	in.Root, in.Kernelspec = base+"/runtime", jupyterData+"/kernels/slicelab"
	command, _ := os.Executable()
	if own, ok := recorded(filepath.Dir(filepath.Dir(command))); ok {
		in.Home, in.inside = own, true
	} else if shared, ok := recorded(in.Root); ok && shared.AllUsers {
		in.Home = shared
	}
	in.AllUsers, in.JupyterRuntime = in.AllUsers || allUsers, folderIn("JUPYTER_RUNTIME_DIR", jupyterData+"/runtime")
	return in, err
}

// folderIn returns the absolute path in an environment variable, or the default if that is empty.
func folderIn(variable, byDefault string) string {
	if os.Getenv(variable) == "" {
		return byDefault
	}
	path, _ := filepath.Abs(os.Getenv(variable)) // without a current folder, it is as if there were no default
	return path
}

var jupyterSaysNo = regexp.MustCompile(`^(?i:no|n|false|off|0|0\.0)$`)

// jupyterFolder returns where Jupyter keeps a user's data by default.
func jupyterFolder(goos, user string) string {
	data := homes.UserData(goos, user)
	if goos != "darwin" {
		return data + "/jupyter"
	}
	if value, set := os.LookupEnv("JUPYTER_PLATFORM_DIRS"); set && !jupyterSaysNo.MatchString(value) {
		return cmp.Or(os.Getenv("XDG_DATA_HOME"), data) + "/Jupyter"
	}
	return user + "/Library/Jupyter"
}

// recorded returns the home that root says it is. A copy of a home is not that home.
func recorded(root string) (h Home, ok bool) {
	err := json.Unmarshal(read(root+"/"+record), &h)
	here, _ := os.Stat(root)
	there, _ := os.Stat(h.Root)
	return h, err == nil && os.SameFile(here, there)
}

// Path returns a place within the home.
func (h Home) Path(name string) string { return h.Root + "/" + name }

// claim makes dir slicelab's, unless it holds somebody else's files.
func claim(dir string) error {
	if isForeign(dir) {
		return fmt.Errorf("%s exists and slicelab did not make it: move it away, or choose another place", dir)
	}
	// A temporary file that an interrupted write left here would make the folder look foreign.
	return cmp.Or(os.MkdirAll(dir, 0o755), os.WriteFile(dir+"/"+marker, nil, 0o644))
}

func isForeign(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) > 0 && !exists(dir+"/"+marker)
}
