package site

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/proc"
	"github.com/slicelab/slicelab/internal/lab/publish"
)

// zipFolder packs the files in a folder that may be published, and logs what it holds and lacks.
func (s *Site) zipFolder(nb *publish.Notebook, folder string) ([]byte, error) {
	own, err := os.Stat(nb.Path)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	archive, size := zip.NewWriter(&packed), 0
	fmt.Fprintf(nb.Log, "files/%s.zip\n", folder)
	err = fs.WalkDir(os.DirFS(s.dir), folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == folder {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		data, refusal := s.zippedFile(name, info.Mode(), own.Mode())
		switch size += len(data); {
		case size > publish.MaxFileBytes:
			return publish.ErrTooLarge
		case errors.Is(refusal, publish.ErrNotAFile) && entry.IsDir():
			return nil
		case refusal != nil:
			fmt.Fprintf(nb.Log, "  lacks %s, which %v\n", name, refusal)
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		fmt.Fprintln(nb.Log, "  holds", name)
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		header.SetMode(0o644 | info.Mode()&0o111)
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
	if err = cmp.Or(err, archive.Close()); err == nil && size == 0 {
		err = errors.New("is a folder with nothing that may be published")
	}
	return packed.Bytes(), err
}

var backup = regexp.MustCompile(`(?i)(?:~|/#[^/]*#|/~\$[^/]*|\.(?:bak|backup|old|orig|rej|save|sw[op]|tmp))$`)

// zippedFile is stricter than [Site.linkedFile], because the author has not named this file.
func (s *Site) zippedFile(name string, mode, notebookMode fs.FileMode) ([]byte, error) {
	const readByOthers = 0o044
	switch {
	case mode&fs.ModeSymlink != 0:
		return nil, errors.New("is a symbolic link")
	case backup.MatchString(name):
		return nil, errors.New("is an editor's backup")
	case notebookMode&^mode&readByOthers != 0:
		return nil, errors.New("fewer users may read than the notebook")
	case s.fromRemoved[name]:
		return nil, errors.New("a removed cell wrote")
	}
	data, err := s.linkedFile(name)
	return data, cmp.Or(s.ignoredByGit(name), err)
}

// ignoredByGit asks in the file's own folder, which may belong to another repository than the notebook does.
func (s *Site) ignoredByGit(name string) error {
	git := exec.Command("git", "-C", s.realPath(path.Dir(name)), "check-ignore", "./"+path.Base(name))
	git.Env = append(os.Environ(), "LC_ALL=C")
	_, err := proc.Output(git)
	switch {
	case err == nil:
		return errors.New("git ignores")
	case git.ProcessState.ExitCode() > 1 && !strings.Contains(err.Error(), "not a git repository"):
		return fmt.Errorf("git may ignore (%w)", err)
	}
	return nil
}

// BeforeCell must be called before each cell runs, so that the site knows which files removed cells write.
func (s *Site) BeforeCell(removed bool) {
	if !removed && s.before == nil {
		return
	}
	now := map[string]string{}
	// An error does no harm here: what cannot be listed is not published.
	_ = fs.WalkDir(os.DirFS(s.dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if info, err := os.Lstat(s.dir + "/" + name); err == nil && !info.IsDir() {
			now[name] = fmt.Sprint(info.Size(), info.ModTime())
			s.fromRemoved[name] = s.fromRemoved[name] || s.before != nil && s.before[name] != now[name]
		}
		return nil
	})
	if s.before = nil; removed {
		s.before = now
	}
}
