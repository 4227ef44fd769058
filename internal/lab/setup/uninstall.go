package setup

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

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
