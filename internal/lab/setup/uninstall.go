package setup

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Uninstall removes what set-up made, and nothing else.
func (in Installer) Uninstall(ctx context.Context, out io.Writer) error {
	var made []string
	if in.ownsKernelspec() {
		made = append(made, in.Kernelspec)
	}
	if exists(in.Path(marker)) {
		lock, err := in.lock(ctx)
		if err != nil {
			return err
		}
		defer lock.Close()
		made = append(made, in.Root)
	}
	if made == nil {
		fmt.Fprintln(out, "Nothing is installed.")
		return nil
	}
	for _, dir := range made {
		// The marker goes last, so that a removal which is interrupted can be run again.
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Name() != marker {
				err = cmp.Or(err, os.RemoveAll(dir+"/"+entry.Name()))
			}
		}
		if err == nil {
			err = os.RemoveAll(dir)
		}
		if err != nil {
			return err
		}
		fmt.Fprintln(out, "Removed", dir)
	}
	_ = os.Remove(filepath.Dir(in.Root)) // only if nothing else is in it
	return nil
}
