package publish

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// MaxFileBytes is the size of the largest file that is published with a notebook.
const MaxFileBytes = 64 << 20

// Why a file is not published.
var (
	ErrMissing  = errors.New("was not found")
	ErrOutside  = errors.New("is outside the notebook's folder")
	ErrNotAFile = errors.New("is not a file")
	ErrTooLarge = fmt.Errorf("is over the limit of %d MiB", MaxFileBytes>>20)
)

var (
	hidden          = regexp.MustCompile(`(?:^|/)\.(?:[^./]|\.[^/])`) // but for . and ..
	queryOrFragment = regexp.MustCompile(`[?#].*`)
)

// Spellings returns the names that a local address may mean: as a browser reads it, and as it was typed.
func Spellings(address string) (names []string) {
	for _, escaped := range []string{queryOrFragment.ReplaceAllString(address, ""), address} {
		if name, err := url.PathUnescape(escaped); err == nil {
			names = append(names, strings.ReplaceAll(name, `\`, "/"), name)
		}
	}
	return append(names, address)
}

// Find returns the spelling of an address that names something in dir, or else the first.
func Find(dir, address string) string {
	for _, name := range Spellings(address) {
		if RealPath(dir, name) != "" {
			return name
		}
	}
	return Spellings(address)[0]
}

// Read returns a file that may be published, and whether it is outside dir.
// It judges by the name, and by where that really leads.
func Read(dir, name string) (data []byte, outside bool, err error) {
	path := RealPath(dir, name)
	within, _ := filepath.Rel(RealPath(dir, "."), path) // without it, every file is outside
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, false, ErrMissing
	case hidden.MatchString(within) || !filepath.IsAbs(name) && hidden.MatchString(name):
		return nil, false, errors.New("is hidden, or in a hidden folder")
	case !info.Mode().IsRegular():
		return nil, false, ErrNotAFile
	case info.Size() > MaxFileBytes:
		return nil, false, ErrTooLarge
	}
	if data, err = os.ReadFile(path); err != nil {
		err = fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	return data, !filepath.IsLocal(within), err
}

// RealPath returns the absolute path of a name in dir with every link followed, or "" if nothing is there.
func RealPath(dir, name string) string {
	here, _ := os.Getwd() // without it, only an absolute path is found
	for _, parent := range []string{dir, here} {
		if !filepath.IsAbs(name) {
			name = parent + "/" + name // Join would take a ".." before the link that it follows
		}
	}
	path, _ := filepath.EvalSymlinks(name)
	return path
}
