package trace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

// RunFile is [Run] for a file, in the module that it lies in, and with the other
// files of its package if it needs them. For a folder it follows the whole main
// package, and the module's own packages that it calls. With [Options.TestFlags]
// it follows tests of the package instead. The code runs in a copy of its folder.
func RunFile(ctx context.Context, path string, o Options) (Result, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Result{}, err
	}
	c, err := o.config()
	if err != nil {
		return Result{}, err
	}
	if c.Test == nil && load.IsTestFile(path) {
		return Result{}, fmt.Errorf("%s holds tests: name the one to trace, as in -- -run TestX", path)
	}
	if info.IsDir() || info.Mode().IsRegular() { // a pipe is in no module
		if c.WorkDir, err = folderOf(path, info.IsDir()); err != nil {
			return Result{}, err
		}
		c.Dir, c.File = c.WorkDir, filepath.Join(c.WorkDir, filepath.Base(path))
	}
	if info.IsDir() || c.Test != nil {
		return runFolder(ctx, c, o)
	}
	text, err := readSource(path)
	if err != nil {
		return Result{}, err
	}
	return runSource(ctx, text, c, o)
}

func folderOf(path string, isDir bool) (dir string, err error) {
	if dir, err = filepath.Abs(path); err != nil {
		return "", err
	}
	if !isDir {
		dir = filepath.Dir(dir)
	}
	return filepath.EvalSymlinks(dir)
}

func readSource(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, MaxSource+1))
	if len(text) > MaxSource {
		return "", fmt.Errorf("%s is over the limit of %d bytes: in a module, trace its folder", path, MaxSource)
	}
	return string(text), err
}

// runFolder takes a folder that is in no module for its file with func main, and that file's siblings.
func runFolder(ctx context.Context, c program.Config, o Options) (Result, error) {
	r, err := runLoaded(ctx, o, func(ctx context.Context) (*program.Program, error) {
		return program.LoadPackage(ctx, c)
	})
	if !errors.Is(err, load.ErrNoModule) || c.Test != nil {
		return r, err
	}
	mains, _ := c.MainFiles(ctx)
	if len(mains) != 1 {
		return Result{}, fmt.Errorf("%s is in no module, and %d of its files have a func main: name the file to trace",
			c.Dir, len(mains))
	}
	return RunFile(ctx, mains[0], o)
}
