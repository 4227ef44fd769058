package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Doctor reports on each part, changes nothing, and fails if any needs mending.
func (in Installer) Doctor(ctx context.Context, out io.Writer) error {
	goTool, err := findGo(ctx)
	if err != nil {
		return err
	}
	parts, err := in.parts(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "go          %s in %s\nhome        %s\nkernelspec  %s\n", goTool.version, goTool.root, in.Root, in.Kernelspec)
	if j, err := in.Jupyter(); err == nil {
		fmt.Fprintf(out, "jupyter     %s\n", strings.Join(j.Lab, " "))
	}
	fmt.Fprintln(out)
	var faults int
	for _, p := range parts {
		fault := in.diagnose(p)
		if fault == "" {
			fmt.Fprintf(out, "ok    %s\n", p.title)
			continue
		}
		faults++
		fmt.Fprintf(out, "MEND  %s %s\n", p.title, fault)
	}
	if faults > 0 {
		return errors.New("the lab is not ready: run slicelab install to mend it")
	}
	return nil
}

func (in Installer) diagnose(p part) string {
	switch stamp := in.stamp(p); {
	case in.current(p):
		return ""
	case p.name == "kernelspec" && exists(in.Kernelspec) && !exists(filepath.Join(in.Kernelspec, marker)):
		return "belongs to another kernel named slicelab: move it away, or set JUPYTER_DATA_DIR"
	case strings.HasPrefix(stamp, failedPrefix):
		return fmt.Sprintf("%s (so %s)", stamp, p.without)
	case stamp == "":
		return "is not installed"
	case stamp != "made from "+p.from:
		return "is out of date"
	}
	return "is missing or damaged"
}

// Uninstall removes what set-up made, and nothing else.
func (h Home) Uninstall(ctx context.Context, out io.Writer) error {
	var made []string
	if h.ownsKernelspec() {
		made = append(made, h.Kernelspec)
	}
	if exists(h.Path(marker)) {
		lock, err := h.lock(ctx, out)
		if err != nil {
			return err
		}
		defer lock.Close()
		made = append(made, h.Root)
	}
	if made == nil {
		fmt.Fprintln(out, "Nothing is installed.")
		return nil
	}
	for _, dir := range made {
		if err := release(dir); err != nil {
			return err
		}
		fmt.Fprintln(out, "Removed", dir)
	}
	_ = os.Remove(filepath.Dir(h.Root)) // only if nothing else is in it
	return nil
}

// release removes a claimed folder, its marker last, so that a removal which is
// interrupted can be run again.
func release(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if err == nil && entry.Name() != marker {
			err = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(dir)
}
