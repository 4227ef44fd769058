// Package homes knows where slicelab is installed, for set-up and for code that only reads what set-up left.
package homes

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
)

// ForAllUsers is the default home of an installation that all users share.
const ForAllUsers = "/opt/slicelab"

// UserData returns where the programs of the user with that home folder keep their data.
func UserData(goos, user string) string {
	if goos == "darwin" {
		return filepath.Join(user, "Library", "Application Support")
	}
	return cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(user, ".local", "share"))
}

// OfUser returns the default home of that user's own installation.
func OfUser(user string) string { return filepath.Join(UserData(runtime.GOOS, user), "slicelab") }

// Runtimes returns where set-up may have put its files: around the kernel that
// is running, in the home that the user names, or in the default homes.
func Runtimes() (folders []string) {
	if server := os.Getenv("SLICELAB_PICTURE_SERVER"); server != "" {
		return []string{filepath.Dir(filepath.Dir(server))}
	}
	if home := os.Getenv("SLICELAB_HOME"); home != "" {
		return []string{filepath.Join(home, "runtime")}
	}
	if user, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(OfUser(user), "runtime"))
	}
	return append(folders, filepath.Join(ForAllUsers, "runtime"))
}
