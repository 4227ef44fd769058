package safefile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Destination is where slow work will be written, as it was when the work began.
type Destination struct {
	path   string
	before string
}

// Reserve notes what path holds. It fails now if a write would fail later.
func Reserve(path string) (Destination, error) {
	return Destination{path, fingerprint(path)}, cannotWrite(path, writable(follow(path)))
}

// Write replaces the file, unless somebody has saved it since it was reserved.
// Then, or if it cannot be replaced, data goes to a new file that the error names.
func (d Destination) Write(data []byte) error {
	err := fmt.Errorf("%s was changed in the meantime, and is left as it is", d.path)
	if now := fingerprint(d.path); now == d.before || now == "" {
		if err = Write(d.path, data, 0o644); err == nil {
			return nil
		}
	}
	other, otherErr := d.writeBeside(data)
	if otherErr != nil {
		return err
	}
	return fmt.Errorf("%w: the result is in %s", err, other)
}

func (d Destination) writeBeside(data []byte) (string, error) {
	perm := fs.FileMode(0o644)
	if info, err := os.Stat(d.path); err == nil {
		perm = info.Mode().Perm() | 0o200 // as private as the original
	}
	ext := filepath.Ext(d.path)
	for n := 1; ; n++ {
		path := fmt.Sprintf("%s.run%d%s", strings.TrimSuffix(d.path, ext), n, ext)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = file.Write(data)
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(path) // half a result is of no use
		}
		return path, err
	}
}

// fingerprint is empty where there is no file whose contents could be lost.
func fingerprint(path string) string {
	path = follow(path)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return err.Error()
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return err.Error()
	}
	return string(sum.Sum(nil))
}

func writable(path string) error {
	if _, open := descriptor(path); open {
		return nil
	}
	if info, err := os.Stat(path); err == nil {
		if info.IsDir() {
			return errors.New("it is a folder")
		}
		if !info.Mode().IsRegular() {
			return nil
		}
		if err := mayReplace(path, info); err != nil {
			return err
		}
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".slicelab-")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
