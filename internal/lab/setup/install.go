package setup

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/slicelab/slicelab/internal/safefile"
)

// Installer sets up a home.
type Installer struct {
	Home
	Sources  fs.FS // the module, as embedded in the command
	Progress io.Writer
	// Retry asks again for optional parts that could not be had before.
	Retry bool
}

// part is one thing that set-up makes. It is current if it is intact and its
// stamp, which is written last, holds what it should be made from.
type part struct {
	name, title string
	from        string
	intact      func() bool
	make        func(ctx context.Context, scratch string) error
	without     string // what is lost if it cannot be had; empty if it is required
}

const failedPrefix = "failed: "

func (h Home) stamp(p part) string {
	text, _ := os.ReadFile(h.Path("stamps", p.name)) // no stamp is an empty one
	return string(text)
}

func (p part) madeStamp() string { return "made from " + p.from }

func (h Home) current(p part) bool { return h.stamp(p) == p.madeStamp() && p.intact() }

// Install makes each part that is missing, damaged or out of date. Several may
// run at once, and one may be killed at any point.
func (in Installer) Install(ctx context.Context) error {
	goTool, err := findGo(ctx)
	if err != nil {
		return err
	}
	parts, err := in.parts(goTool)
	if err != nil {
		return err
	}
	if err := claim(in.Root); err != nil {
		return err
	}
	lock, err := in.lock(ctx, in.Progress)
	if err != nil {
		return err
	}
	defer lock.Close()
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
