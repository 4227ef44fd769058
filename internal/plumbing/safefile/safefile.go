// Package safefile writes files whole or not at all.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/google/renameio/v2/maybe"
)

// Write replaces the file at path, or the one that it links to, and keeps its
// mode and owner. It refuses a file that is read-only. A device or an open
// stream such as /dev/stdout is written where it stands.
func Write(path string, data []byte, perm fs.FileMode) error {
	return cannotWrite(path, write(follow(path), data, perm))
}

func write(path string, data []byte, perm fs.FileMode) error {
	if fd, ok := descriptor(path); ok {
		return writeDescriptor(fd, data)
	}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return maybe.WriteFile(path, data, perm)
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return os.WriteFile(path, data, perm)
	}
	if err := mayReplace(path, old); err != nil {
		return err
	}
	defer keepOwner(path, old)
	return maybe.WriteFile(path, data, perm)
}

// mayReplace asks what a rename does not: whether the file itself may be written.
func mayReplace(path string, info fs.FileInfo) error {
	if info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only")
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = file.Close() // any other failure, such as a program that is running, does not stop a rename
	return nil
}

// follow returns what path links to, which need not exist. It stops at an open
// stream, whose link leads to a file that the caller did not name.
func follow(path string) string {
	const mostLinks = 40
	for range mostLinks {
		dir, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			path = filepath.Join(resolved, name)
		}
		target, err := os.Readlink(path)
		if _, open := descriptor(path); open || err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + string(filepath.Separator) + target
		}
		path = target
	}
	return path
}

var descriptorPath = regexp.MustCompile(`^/(?:dev|proc/` + strconv.Itoa(os.Getpid()) + `(?:/task/\d+)?)/fd/(\d+)$`)

func descriptor(path string) (fd int, ok bool) {
	match := descriptorPath.FindStringSubmatch(path)
	if match == nil {
		return 0, false
	}
	fd, err := strconv.Atoi(match[1])
	return fd, err == nil
}

// cannotWrite names path in an error, and not a temporary file.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
