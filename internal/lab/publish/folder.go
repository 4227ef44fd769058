package publish

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

const (
	recordFile = ".slicelab-files.json" // lists the files that slicelab wrote in a folder
	staging    = ".slicelab-"           // with a number, the folder that holds new files until all are written
)

// record has the checksums that each of those files may have: the old and the
// new while it is replaced, so that an update that was cut short can be repeated.
type record map[string][]string

// sumOf is blind to line ends, which git may change in a clone.
func sumOf(data []byte) string { return checksum(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))) }

// holds reports whether a file is as slicelab wrote it. An older record has the checksums of the exact bytes.
func (r record) holds(name string, data []byte) bool {
	return data != nil && (slices.Contains(r[name], sumOf(data)) || slices.Contains(r[name], checksum(data)))
}

// Folder is a folder in which slicelab replaces and removes only what it wrote
// and nobody has changed since. It need not exist yet.
type Folder string

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }

// read returns a file's contents: nil for a link, or anything else that slicelab never writes.
func (f Folder) read(name string) (data []byte, exists bool) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(f.path(dir)); err == nil && !info.IsDir() {
			return nil, true
		}
	}
	info, err := os.Lstat(f.path(name))
	if err == nil && info.Mode().IsRegular() {
		data, _ = os.ReadFile(f.path(name))
	}
	return data, err == nil
}

// record reads the folder's record. It fails if a file of one of these names may not be replaced.
func (f Folder) record(names []string) (record, error) {
	made := record{}
	if data, exists := f.read(recordFile); exists && (json.Unmarshal(data, &made) != nil || made == nil) {
		return nil, fmt.Errorf("%s is damaged: remove it, with the files that slicelab wrote there", f.path(recordFile))
	}
	for _, name := range names {
		if data, exists := f.read(name); exists && !made.holds(name, data) {
			cause := "is taken by something that slicelab did not make"
			if made[name] != nil {
				cause = "has been changed since slicelab wrote it"
			}
			return nil, fmt.Errorf("%s %s: move it away, or choose another output", f.path(name), cause)
		}
	}
	return made, nil
}

// Check fails now if the files of these names could not be written later.
func (f Folder) Check(names ...string) error {
	// The first part of the path that is missing will have to be made.
	first := f.path(recordFile)
	for _, err := os.Stat(filepath.Dir(first)); errors.Is(err, fs.ErrNotExist); _, err = os.Stat(filepath.Dir(first)) {
		first = filepath.Dir(first)
	}
	_, cannotWrite := safefile.Reserve(first)
	_, taken := f.record(names)
	return cmp.Or(cannotWrite, taken)
}

// Update writes the files, calls then, and removes what an earlier
// update wrote and this one does not. Updates of one folder take turns.
func (f Folder) Update(files Files, log io.Writer, then func() error) error {
	if err := os.MkdirAll(string(f), 0o755); err != nil {
		return err
	}
	lock := flock.New(string(f), flock.SetFlag(os.O_RDONLY)) // a lock file would be published
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	made, err := f.add(files)
	if err == nil {
		err = then()
	}
	if err != nil {
		return err
	}
	return f.prune(files, made, log)
}

// add writes the files that differ, and returns the new record.
func (f Folder) add(files Files) (record, error) {
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		data, _ := f.read(name)
		return data != nil && bytes.Equal(data, files[name])
	})
	made, err := f.record(changed)
	if err != nil {
		return nil, err
	}
	for _, name := range changed {
		made[name] = append(made[name], sumOf(files[name]))
	}
	// Deeper files go first, so that no page is ahead of what it loads.
	slices.SortStableFunc(changed, func(a, b string) int { return len(path.Dir(b)) - len(path.Dir(a)) })
	return made, f.replace(made, changed, files)
}

// replace saves the record and then the named files. It touches none until all are on the disk.
func (f Folder) replace(made record, names []string, files Files) error {
	defer f.removeStaging()
	stage, err := os.MkdirTemp(string(f), staging)
	files[recordFile], _ = json.MarshalIndent(made, "", " ") // strings cannot fail
	defer delete(files, recordFile)
	names = slices.Insert(names, 0, recordFile)
	staged := func(i int) string { return filepath.Join(stage, fmt.Sprint(i)) }
	for i, name := range names {
		if err == nil {
			err = cmp.Or(os.MkdirAll(f.path(path.Dir(name)), 0o755), os.WriteFile(staged(i), files[name], 0o644))
		}
	}
	for i, name := range names {
		if err == nil {
			err = os.Rename(staged(i), f.path(name))
		}
	}
	return err
}

// removeStaging also removes what an update that was killed has left.
func (f Folder) removeStaging() {
	names, _ := fs.Glob(os.DirFS(string(f)), staging+"[0-9]*")
	for _, name := range names {
		_ = os.RemoveAll(f.path(name)) // the next update tries again
	}
}

// prune removes the recorded files that are no longer wanted. One that somebody
// has changed stays, and is named in the log each time until it is gone.
func (f Folder) prune(wanted Files, made record, log io.Writer) error {
	for _, name := range slices.Sorted(maps.Keys(made)) {
		switch data, exists := f.read(name); {
		case wanted[name] != nil:
			made[name] = []string{sumOf(data)}
		case !exists || !filepath.IsLocal(name):
			delete(made, name)
		case !made.holds(name, data):
			fmt.Fprintln(log, "warning:", f.path(name),
				"is withdrawn, but somebody has changed it, so it is still there for readers: delete it")
		default:
			if err := f.remove(name); err != nil {
				return err
			}
			delete(made, name)
		}
	}
	return f.replace(made, nil, Files{})
}

// remove deletes a file, and the folders that this leaves empty.
func (f Folder) remove(name string) error {
	err := os.Remove(f.path(name))
	for dir := path.Dir(name); dir != "." && os.Remove(f.path(dir)) == nil; {
		dir = path.Dir(dir)
	}
	return err
}
