package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
)

// Doctor reports on each part, changes nothing, and fails if any needs fixing.
func (in Installer) Doctor(ctx context.Context, out io.Writer) error {
	parts, err := in.parts(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "go          %s in %s\nhome        %s\nkernelspec  %s\n",
		in.goTool.version, in.goTool.root, in.Root, in.Kernelspec)
	if j, err := in.Jupyter(); err == nil {
		fmt.Fprintln(out, "jupyter    ", j.Lab[0])
	}
	fmt.Fprintln(out)
	for _, p := range parts {
		if fault := in.fault(p); fault == "" {
			fmt.Fprintln(out, "ok   ", p.title)
		} else {
			fmt.Fprintln(out, "FIX  ", p.title, fault)
			err = errors.New("the lab is not ready: run slicelab install to fix it")
		}
	}
	if isForeign(in.Kernelspec) {
		return errors.New("the kernelspec belongs to another kernel named slicelab: " +
			"move it away, or set JUPYTER_DATA_DIR")
	}
	return err
}
