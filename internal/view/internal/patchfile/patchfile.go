// Package patchfile checks where a patch is to go, and says how to apply it.
package patchfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

// Reserve refuses before the long work what would fail or do harm after it. The inputs are files that the work reads.
func Reserve(path string, inputs ...string) (safefile.Destination, error) {
	existing, _ := os.Stat(path)
	if strings.Contains(path, "...") || existing != nil && existing.IsDir() {
		return safefile.Destination{}, fmt.Errorf(
			"%s names packages, but the patch needs a file, such as changes.patch",
			path,
		)
	}
	isInput := slices.ContainsFunc(inputs, func(input string) bool {
		info, _ := os.Stat(input)
		return os.SameFile(existing, info)
	})
	if isInput || slices.Contains([]string{".go", ".mod", ".sum", ".work"}, strings.ToLower(filepath.Ext(path))) {
		return safefile.Destination{}, fmt.Errorf(
			"%s is no place for the patch: name a file of its own, such as changes.patch",
			path,
		)
	}
	return safefile.Reserve(path)
}

// Command returns the shell command that applies a patch whose paths start at root.
// It is for the working folder: the user's, or the notebook's.
func Command(root, path string) string {
	here, _ := os.Getwd() // without it, the command names the whole path
	return edit.Command(here, root, path)
}
