package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// Doctor reports on each part, changes nothing, and fails if any needs mending.
func (in Installer) Doctor(ctx context.Context, out io.Writer) error {
	goTool, err := in.findGo(ctx)
	if err != nil {
		return err
	}
	parts, err := in.parts(goTool)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "go          %s in %s\nhome        %s\nkernelspec  %s\n", goTool.version, goTool.root, in.Root, in.Kernelspec)
	if j, err := in.Jupyter(); err == nil {
		fmt.Fprintf(out, "jupyter     %s\n", j.Lab[0])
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
	case stamp != p.madeStamp():
		return "is out of date"
	}
	return "is missing or damaged"
}
