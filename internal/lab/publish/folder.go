package publish

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

// recordFile lists the files that slicelab wrote in a folder.
const recordFile = ".slicelab-files.json"

// record has the checksums that each of those files may have: the old and the
// new while it is replaced, so that an update that was cut short can be repeated.
type record map[string][]string

// Folder is a folder in which slicelab replaces and removes only what it wrote
// and nobody has changed since. It need not exist yet.
type Folder string

func (f Folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

func (f Folder) record() (record, error) {
	made := record{}
	data, err := os.ReadFile(f.path(recordFile))
	if errors.Is(err, fs.ErrNotExist) {
		return made, nil
	}
	if err != nil {
		return nil, err
	}
	if json.Unmarshal(data, &made) != nil || made == nil {
		return nil, fmt.Errorf("%s is damaged: remove it, with the files that slicelab wrote there", f.path(recordFile))
	}
	return made, nil
}

func (f Folder) save(made record) error {
	data, err := json.MarshalIndent(made, "", " ")
	if err != nil {
		return err
	}
	return safefile.Write(f.path(recordFile), data, 0o644)
}

// read returns a file's contents: nil for a link, or anything else that slicelab never writes.
func (f Folder) read(name string) (data []byte, exists bool) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(f.path(dir)); err == nil && !info.IsDir() {
			return nil, true
		}
	}
	info, err := os.Lstat(f.path(name))
	if err != nil || !info.Mode().IsRegular() {
		return nil, err == nil
	}
	data, _ = os.ReadFile(f.path(name))
	return data, true
}

// sumOf is blind to line ends, which git may change in a clone.
func sumOf(data []byte) string { return checksum(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))) }

// holds reports whether a file is as slicelab wrote it. An older record has the checksums of the exact bytes.
func (r record) holds(name string, data []byte) bool {
	return data != nil && (slices.Contains(r[name], sumOf(data)) || slices.Contains(r[name], checksum(data)))
}

func (f Folder) mayWrite(name string, made record) error {
	data, exists := f.read(name)
	switch {
	case !exists || made.holds(name, data):
		return nil
	case made[name] != nil:
		return fmt.Errorf("%s has been changed since slicelab wrote it: move it away, or choose another output", f.path(name))
	}
	return fmt.Errorf("%s is taken by something that slicelab did not make: move it away, or choose another output", f.path(name))
}

// Check fails now if the files of these names could not be written later.
func (f Folder) Check(names ...string) error {
	nearest := filepath.Clean(string(f))
	info, err := os.Stat(nearest)
	for ; err != nil && nearest != filepath.Dir(nearest); info, err = os.Stat(nearest) {
		nearest = filepath.Dir(nearest)
	}
	if err != nil || !info.IsDir() {
		return fmt.Errorf("cannot write in %s: %s is not a folder", f, nearest)
	}
	probe, err := os.MkdirTemp(nearest, ".slicelab-")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", f, errors.Unwrap(err))
	}
	made, err := f.record()
	err = errors.Join(err, os.Remove(probe))
	for i := 0; err == nil && i < len(names); i++ {
		err = f.mayWrite(names[i], made)
	}
	return err
}

// Add writes the files. It touches none until all are on the disk and may take their places.
func (f Folder) Add(files Files) error {
	made, err := f.record()
	if err != nil {
		return err
	}
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if data, _ := f.read(name); data != nil && bytes.Equal(data, files[name]) {
			continue
		}
		if err := f.mayWrite(name, made); err != nil {
			return err
		}
		changed, made[name] = append(changed, name), append(made[name], sumOf(files[name]))
	}
	if changed == nil {
		return nil
	}
	return f.replace(changed, files, made)
}

func (f Folder) replace(names []string, files Files, made record) error {
	if err := os.MkdirAll(string(f), 0o755); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(string(f), ".slicelab-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	staged := func(i int) string { return filepath.Join(stage, fmt.Sprint(i)) }
	// Deeper files go first, so that no page is ahead of what it loads.
	slices.SortStableFunc(names, func(a, b string) int { return len(path.Dir(b)) - len(path.Dir(a)) })
	for i, name := range names {
		if err := errors.Join(os.MkdirAll(f.path(path.Dir(name)), 0o755), os.WriteFile(staged(i), files[name], 0o644)); err != nil {
			return err
		}
	}
	err = f.save(made)
	for i := 0; err == nil && i < len(names); i++ {
		err = os.Rename(staged(i), f.path(names[i]))
	}
	return err
}

// Prune removes what slicelab wrote earlier and is not among the files. One that
// somebody has changed stays, and warn is told of it each time, until it is gone.
func (f Folder) Prune(files Files, warn func(line string)) error {
	made, err := f.record()
	if err != nil || len(made) == 0 {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(made)) {
		if data, wanted := files[name]; wanted {
			made[name] = []string{sumOf(data)}
			continue
		}
		if data, exists := f.read(name); exists && filepath.IsLocal(name) {
			if !made.holds(name, data) {
				warn(f.path(name) + " is withdrawn, but somebody has changed it, so it is still there for readers: delete it")
				continue
			}
			if err := f.remove(name); err != nil {
				return err
			}
		}
		delete(made, name)
	}
	return f.save(made)
}

func (f Folder) remove(name string) error {
	err := os.Remove(f.path(name))
	for dir := path.Dir(name); dir != "." && os.Remove(f.path(dir)) == nil; { // only an empty folder goes
		dir = path.Dir(dir)
	}
	return err
}
