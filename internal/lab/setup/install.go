package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/slicelab/slicelab/internal/gocode/proc"
	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

// Installer sets up a home.
type Installer struct {
	Home
	Sources  fs.FS // the module, as embedded in the command
	Progress io.Writer
	// Retry says that set-up was asked for by name. It then tries again for optional
	// parts that could not be had, and may change an installation for all users.
	Retry bool
}

// part is one thing that set-up makes. It is current if it is intact and its
// stamp, which is written last, holds what it should be made from.
type part struct {
	name, title string
	from        string
	commands    []string    // what it puts in bin
	intact      func() bool // nil if its commands are all there is to it
	make        func(ctx context.Context, scratch string) error
	without     string // what is lost if it cannot be had; empty if it is required
}

const failedPrefix = "failed: "

func (h Home) stamp(p part) string {
	text, _ := os.ReadFile(h.Path("stamps", p.name)) // no stamp is an empty one
	return string(text)
}

func (p part) madeStamp() string { return "made from " + p.from }

func (h Home) current(p part) bool {
	missing := func(command string) bool { return !exists(h.Path("bin", command)) }
	return h.stamp(p) == p.madeStamp() && !slices.ContainsFunc(p.commands, missing) && (p.intact == nil || p.intact())
}

// Install makes each part that is missing, damaged or out of date. Several may
// run at once, and one may be killed at any point.
func (in Installer) Install(ctx context.Context) error {
	if !in.Retry && (in.AllUsers || in.inside) {
		return nil // kernels are running on it, maybe with another PATH or as another user
	}
	goTool, err := in.findGo(ctx)
	if err != nil {
		return err
	}
	parts, err := in.parts(goTool)
	if err != nil {
		return err
	}
	if in.AllUsers {
		proc.Umask(0o022)
		if err := openToAll(goTool.command(), in.Root, in.Kernelspec); err != nil {
			return err
		}
	}
	if err := claim(in.Root); err != nil {
		return err
	}
	lock, err := in.lock(ctx, in.Progress)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := in.writeRecord(); err != nil {
		return err
	}
	if err := in.buildAll(ctx, parts); err != nil {
		return err
	}
	return in.removeStale(parts)
}

func (in Installer) buildAll(ctx context.Context, parts []part) error {
	for i, p := range parts {
		switch {
		case in.current(p):
		case strings.HasPrefix(in.stamp(p), failedPrefix) && !in.Retry:
			fmt.Fprintf(in.Progress, "%s is missing, so %s. To try again: slicelab install\n", p.title, p.without)
		default:
			if err := in.build(ctx, p, fmt.Sprintf("[%d/%d] %s", i+1, len(parts), p.title)); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeStale removes the commands and stamps that only an earlier version had.
func (h Home) removeStale(parts []part) error {
	wanted := map[string][]string{}
	for _, p := range parts {
		wanted["bin"], wanted["stamps"] = append(wanted["bin"], p.commands...), append(wanted["stamps"], p.name)
	}
	var err error
	for dir, names := range wanted {
		entries, _ := os.ReadDir(h.Path(dir)) // what cannot be listed does no harm
		for _, entry := range entries {
			if !slices.Contains(names, entry.Name()) {
				err = errors.Join(err, os.RemoveAll(h.Path(dir, entry.Name())))
			}
		}
	}
	return err
}

func (h Home) lock(ctx context.Context, progress io.Writer) (*flock.Flock, error) {
	lock := flock.New(h.Path("lock"))
	if got, err := lock.TryLock(); got || err != nil {
		return lock, err
	}
	fmt.Fprintln(progress, "Waiting for another slicelab to finish its set-up.")
	_, err := lock.TryLockContext(ctx, 200*time.Millisecond)
	return lock, err
}

func (in Installer) build(ctx context.Context, p part, title string) error {
	stamp, scratch := in.Path("stamps", p.name), in.Path("scratch")
	for _, stale := range []string{stamp, scratch} {
		if err := os.RemoveAll(stale); err != nil {
			return err
		}
	}
	for _, dir := range []string{scratch, in.Path("stamps"), in.Path("bin")} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
	}
	defer os.RemoveAll(scratch)
	outcome := p.madeStamp()
	switch err := in.showing(title, func() error { return p.make(ctx, scratch) }); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && p.without == "":
		return fmt.Errorf("cannot set up %s: %w", p.title, err)
	case err != nil:
		outcome = failedPrefix + strings.Join(strings.Fields(err.Error()), " ")
		fmt.Fprintf(in.Progress, "%s %s\nGoing on without it: %s.\n", p.title, outcome, p.without)
	}
	return safefile.Write(stamp, []byte(outcome), 0o644)
}

// showing names the work on a line of its own, with a spinner on a terminal.
func (in Installer) showing(title string, work func() error) error {
	if file, ok := in.Progress.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		spinner := progressbar.NewOptions(-1, progressbar.OptionSetWriter(file), progressbar.OptionSetDescription(title),
			progressbar.OptionSpinnerType(14), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
		defer func() {
			_ = spinner.Finish() // a terminal that cannot be written to needs no tidying
			fmt.Fprintln(file, title)
		}()
	} else {
		fmt.Fprintln(in.Progress, title)
	}
	return work()
}
